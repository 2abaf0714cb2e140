"""One person's conversation in a call, whose tools wait for the owner's word outside it."""

import trio

from roomtone import Approval, Card, Host, Venue
from roomtone_plugins.meet.access import Role
from roomtone_plugins.meet.events import CallNotice
from roomtone_plugins.meet.floor import HOLDING_WORDS, Floor
from roomtone_plugins.meet.roster import Roster

APPROVAL_SECONDS = 60
ONCE, FOR_THIS_CALL, NO = "Once", "For this call", "No"
APOLOGY = "I'll have to get back to you on that."
WAITING = "I'm waiting for approval outside the call."


class Asker:
    """The owner, an admitted guest, or all other guests together, who get no approval."""

    def __init__(
        self, host: Host, floor: Floor, roster: Roster, name: str | None, role: Role
    ) -> None:
        venue = Venue(
            public=True,
            approve=self._approve if name else None,
            holding_words=HOLDING_WORDS,
            apology=APOLOGY,
            rank=role,
        )
        self.conversation = floor.channel.open_conversation(venue)
        self._host = host
        self._floor = floor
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
        """A yes for the whole call lapses if anyone else turns up with the name."""
        since = self._trusted_since
        return since is not None and not self._roster.has_had_stranger(self._name, since)

    async def _approve(self, approval: Approval) -> bool:
        async with self._one_card:
            if self._is_trusted and not approval.risky:
                return True
            choices = (ONCE, NO) if approval.risky else (ONCE, FOR_THIS_CALL, NO)
            title = f"{self._name} asks, in the call"
            card = Card("approval", title, f"Shall I {approval.action}?", choices=choices)
            choice = None
            try:
                choice = await self._choice(card)
            finally:
                if choice is None:
                    lapsed = f"The request to {approval.action} ended with no approval."
                    self._host.emit(CallNotice(f"{lapsed} It was not carried out."))
            if choice == FOR_THIS_CALL:
                self._trusted_since = trio.current_time()
            return choice in {ONCE, FOR_THIS_CALL}

    async def _choice(self, card: Card) -> str | None:
        with (
            self._floor.card_up(),
            self._host.show(card) as showing,
            trio.move_on_after(APPROVAL_SECONDS),
        ):
            if not self._has_said_waiting:
                self._has_said_waiting = True
                await self._floor.aside(self.conversation, WAITING)
            return await showing.choice()
        return None
