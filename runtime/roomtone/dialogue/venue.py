"""The rules of a conversation that depend on where it is held, such as in a call."""

from dataclasses import dataclass

from roomtone.tools.confirmation import Approver


@dataclass(frozen=True, kw_only=True)
class Venue:
    public: bool = False
    """Others hear the answers, and nothing proves who is asking.

    Plugins' context, such as memory, is left out. Every call that acts or reads private data needs
    `approve`, and is refused without it.
    """
    approve: Approver | None = None
    """Gets the owner's word from outside the conversation, in place of a spoken confirmation."""
    holding_words: str = ""
    """Said once, in place of the working sound, when an answer is slow to start."""
    apology: str = "Sorry, I couldn't answer that."
    rank: int = 0
    """Among a channel's conversations, a request cuts short a reply of its own rank or a lower one.

    It waits for a higher one to finish, for 20 seconds at most.
    """
