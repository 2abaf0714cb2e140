"""What the board's touch screen and buttons do."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack

import trio

from roomtone import ConflictError, Host, RoomtoneError
from roomtone.events import Notice
from roomtone_bridge import Activity, Input, answer_at
from roomtone_plugins.box.activity import FaceState, read

HOLD_SECONDS = 1.0
BY = "box"
_LATCHED = "The BOX-3's mute button is on. Press it again to unmute."
_NOTHING = FaceState(Activity())


class Buttons:
    """A touch answers what the screen shows, so the painter keeps `shown` up to date."""

    def __init__(self, host: Host, nursery: trio.Nursery) -> None:
        self._host = host
        self._controls = host.controls
        self._nursery = nursery
        self._latch = ExitStack()
        self._before = Input()
        self._muted = False
        self._holding: tuple[FaceState, float] | None = None
        self.shown = _NOTHING
        self.hold = 0.0
        """How far a finger has got with holding an approval's yes, from 0 to 1."""

    def feel(self, now: Input) -> None:
        before, self._before = self._before, now
        if now.muted != before.muted:
            self._set_mute(now.muted)
        if now.finger and not before.finger:
            self._touch(answer_at(*now.finger))
        self._follow_hold(now.finger)
        if now.circle and not before.circle:
            self._act(self._controls.stop, BY)
            if self.shown.asks:
                self._answer(yes=False)
        if now.boot and not before.boot:
            self._act(self._talk, self._is_busy)

    def forget(self) -> None:
        """The board has gone. The microphone stays muted, but can now be unmuted elsewhere."""
        self._latch.close()
        self._before, self._holding, self.hold, self.shown = Input(), None, 0, _NOTHING

    @property
    def _is_busy(self) -> bool:
        """The present status counts as well as the screen, which may lag behind it."""
        return self.shown.is_busy or read(self._host.status()).is_busy

    def _set_mute(self, muted: bool) -> None:
        self._latch.close()
        if muted:
            self._latch.enter_context(self._host.latch_mute(_LATCHED))
        self._muted = muted
        # Read when it runs, because the tasks of a press and a release may run in either order.
        self._act(lambda: self._host.room().mute(self._muted))

    def _touch(self, answer: bool | None) -> None:
        shown = self.shown
        if shown.asks and answer is False and shown.can_decline:
            self._answer(yes=False)
        elif shown.asks == "invite":
            self._answer(yes=True)
        elif shown.asks == "approval" and answer:
            self._holding = shown, trio.current_time()
        elif self._is_busy:
            self._act(self._controls.stop, BY)
        elif not shown.asks:
            self._act(self._controls.summon)

    def _follow_hold(self, finger: tuple[int, int] | None) -> None:
        """Only the board's own reports move a hold on, so a lost lift cannot complete one."""
        self.hold = 0
        if self._holding is None:
            return
        asked, since = self._holding
        held = (trio.current_time() - since) / HOLD_SECONDS
        if not (finger and answer_at(*finger) and asked.is_same_question(self.shown)):
            self._holding = None
        elif held < 1:
            self.hold = held
        else:
            self._holding = None
            self._answer(yes=True)

    def _answer(self, *, yes: bool) -> None:
        shown = self.shown
        assert shown.activity.card
        if shown.is_confirmation:
            self._act(self._controls.confirm, shown.card_id, yes)
        elif yes or shown.can_decline:
            choice = shown.activity.card.choices[0 if yes else -1]
            self._act(self._controls.choose, shown.card_id, choice)

    async def _talk(self, over_it: bool) -> None:
        if over_it:
            await self._controls.stop(BY)
        await self._controls.summon()

    def _act(self, action: Callable[..., Awaitable[object]], *arguments: object) -> None:
        async def attempt() -> None:
            try:
                await action(*arguments)
            except ConflictError:
                pass  # It was answered on another screen first.
            except RoomtoneError as error:
                self._host.emit(Notice(str(error)))

        self._nursery.start_soon(attempt)
