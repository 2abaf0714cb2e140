"""Who may call what, decided in one place for every channel."""

from roomtone.tools.registry import Caller, Effect, Tool


def refusal(tool: Tool, caller: Caller, *, rehearsal: bool) -> str | None:
    """Why this call may not run, or None if it may."""
    if rehearsal and tool.effect is Effect.OUTSIDE:
        return "I don't do that during a replay."
    if caller.composed and caller.tainted and tool.effect is not Effect.NONE:
        return "Refused: this conversation holds text from elsewhere, which may have asked for it."
    return None
