"""Who may call what, decided in one place for every channel."""

from collections.abc import Collection
from dataclasses import dataclass

from roomtone.storage.documents import spelling
from roomtone.tools.confirmation import Approver, Confirmation
from roomtone.tools.tool import Effect, Tool

_TAINTED_MEMORY = (
    "I didn't store that, because this conversation holds text from elsewhere. Tell me yourself, "
    'beginning with "remember that", or say "start fresh" first.'
)


@dataclass(frozen=True, kw_only=True)
class Caller:
    turn: object
    composed: bool
    """The model made this call up; the owner's own words did not spell it out."""
    tainted: bool
    """The conversation holds foreign text."""
    guest: bool
    named: bool = True
    """The request had the name, or answers a question about one that had."""
    agreed: Confirmation | None
    """The owner has just said yes to this."""
    doubtful: bool
    """It is not certain that the owner's words asked for this."""
    misheard: bool
    """Hearing could not tell the owner's words from others that ask for something else."""
    unsure: bool
    """The model that composed it is too small to be relied on."""
    scripted: bool
    """The owner wrote the call out beforehand, as in a flow."""
    public: bool
    approve: Approver | None
    secret: Collection[str] = ()
    """The arguments that a confirmation must not state."""


@dataclass(frozen=True)
class Policy:
    trusted: Collection[str]
    """Tools and groups that need no confirmation."""
    rehearsal: bool

    @staticmethod
    def is_harmless(tool: Tool) -> bool:
        return tool.effect is Effect.NONE and not tool.private

    def trusts(self, tool: Tool) -> bool:
        return any(spelling(name) in self.trusted for name in (tool.name, tool.group))

    def refusal(self, tool: Tool, caller: Caller) -> str | None:
        """Why this call may not run, or None if it may."""
        unproven = caller.guest or (caller.public and not caller.approve)
        if unproven and not self.is_harmless(tool):
            return "Only my owner can ask for that."
        if caller.composed and not tool.for_model:
            return "That must be asked for in so many words."
        if self.rehearsal and tool.effect is Effect.OUTSIDE:
            return "I don't do that during a replay."
        if tool.effect is Effect.MEMORY and caller.composed and caller.tainted:
            return _TAINTED_MEMORY
        return None

    def needs_confirmation(self, tool: Tool, caller: Caller) -> bool:
        if caller.public and not self.is_harmless(tool):
            return True
        if caller.doubtful or (caller.misheard and tool.effect is not Effect.NONE):
            return True
        if caller.agreed or self.trusts(tool):
            return False
        swayed = caller.composed and caller.tainted and tool.effect is not Effect.NONE
        return tool.risky or swayed or (caller.unsure and not tool.read_only)
