"""One person's conversation in a call, whose tools wait for the owner's word outside it."""

import trio

from roomtone import Approval, Card, ChannelHandle, Host, Venue
from roomtone_plugins.meet.people import Role, Roster

APPROVAL_SECONDS = 60
ONCE, FOR_THIS_CALL, NO = "Once", "For this call", "No"
HOLDING_WORDS = "On it."
APOLOGY = "I'll have to get back to you on that."
WAITING = "I'm waiting for approval outside the call."


class Asker:
    """The owner, an admitted guest, or all other guests together, who get no approval."""

    def __init__(
        self, host: Host, channel: ChannelHandle, roster: Roster, name: str | None, role: Role
    ) -> None:
        venue = Venue(
            public=True,
            approve=self._approve if name else None,
            holding_words=HOLDING_WORDS,
            apology=APOLOGY,
            rank=role,
        )
        self.conversation = channel.open_conversation(venue)
        self._host = host
        self._roster = roster
        self._name = name or ""
        self._one_card = trio.StrictFIFOLock()
        self._trusted_since: float | None = None
        self._has_said_waiting = False

    async def ask(self, request: str, overheard: str) -> None:
        self._has_said_waiting = False
        await self.conversation.ask(request, guest=not self._name, overheard=overheard)

    @property
    def _is_trusted(self) -> bool:
        """A yes for the whole call lapses if a namesake turns up."""
        since = self._trusted_since
        return since is not None and not self._roster.is_ambiguous(self._name, since)

    async def _approve(self, approval: Approval) -> bool:
        async with self._one_card:
            if self._is_trusted and not approval.risky:
                return True
            choices = (ONCE, NO) if approval.risky else (ONCE, FOR_THIS_CALL, NO)
            title = f"{self._name} asks, in the call"
            card = Card("approval", title, f"Shall I {approval.action}?", choices=choices)
            choice = NO
            with self._host.show(card) as showing, trio.move_on_after(APPROVAL_SECONDS):
                if not self._has_said_waiting:
                    self._has_said_waiting = True
                    await self.conversation.say(WAITING)
                choice = await showing.choice()
            if choice == FOR_THIS_CALL:
                self._trusted_since = trio.current_time()
            return choice != NO
