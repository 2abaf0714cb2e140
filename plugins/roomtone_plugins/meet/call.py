"""One call, from starting the browser to the last line of its record."""

import json
import logging
import time
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import trio

from roomtone import Card, Host, Showing, describe, events, is_loopback, root_cause, write_privately
from roomtone_plugins.meet import browser, face
from roomtone_plugins.meet.chrome import Chrome
from roomtone_plugins.meet.events import CallChanged
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.links import in_english
from roomtone_plugins.meet.minutes import Minutes
from roomtone_plugins.meet.names import identity
from roomtone_plugins.meet.navigator import EnterName, Navigator, Phase
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.records import Record
from roomtone_plugins.meet.session import CallSession
from roomtone_plugins.meet.tab import Tab
from roomtone_plugins.meet.view import Control, View

log = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.2
PARTING_SECONDS = 10
IN_THE_LOBBY = "It is waiting to be let in."
OWN_ACCOUNT = (
    "The browser is signed in as you, so it will join under your name. "
    "It is better signed in to an account of its own."
)


class Call:
    def __init__(
        self, host: Host, record: Record, chrome: Chrome, landmarks: Landmarks, evidence: Path
    ) -> None:
        """`evidence` is the folder for what it saw, should it fail."""
        self.record = record
        record.state = Phase.JOINING
        self.leaving = trio.Event()
        self.over = trio.Event()
        self.session: CallSession | None = None
        """None until it is first let in."""
        self._host = host
        self._chrome = chrome
        self._landmarks = landmarks
        self._evidence = evidence
        self._minutes = Minutes(host, record)
        self._showing: Showing | None = None
        self._view = View()
        self._own_name = ""
        self._is_own_account = False

    async def run(self, show: bool) -> None:
        """Never raises: whatever goes wrong is the call's outcome."""
        ending = CallOverError(Outcome.LEFT)
        card = Card("call", "Google Meet", choices=("Leave",))
        room = self._host.room(self.record.room)
        try:
            with room.hold(), self._host.show(card) as self._showing:
                self._report(Phase.JOINING, "It is joining the call.")
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._await_leave_button, self._showing)
                    nursery.start_soon(self._await_leaving)
                    nursery.start_soon(self._minutes.keep_saving)
                    await self._use_browser(show)
        except Exception as error:
            ending = _as_ending(error)
        finally:
            await self._finish(ending)

    async def _await_leave_button(self, showing: Showing) -> None:
        await showing.choice()
        self.leaving.set()

    async def _await_leaving(self) -> None:
        await self.leaving.wait()
        raise CallOverError(Outcome.LEFT)

    async def _use_browser(self, show: bool) -> None:
        link, pictures = self.record.url, await face.pictures(self._host)
        async with browser.open_tab(
            self._chrome, self._landmarks, pictures, offline=is_loopback(link), show=show
        ) as tab:
            try:
                await tab.go(in_english(link))
                await self._navigate(tab)
            except Exception as error:
                if _outcome_of(root_cause(error)).is_failure:
                    await self._keep_evidence(tab)
                raise
            finally:
                await self._hang_up(tab)

    async def _navigate(self, tab: Tab) -> None:
        navigator = Navigator(self._landmarks, self.record.name, trio.current_time())
        while navigator.phase is not Phase.IN_CALL:
            await self._look(tab, navigator)
        report = partial(self._report, Phase.IN_CALL)
        async with trio.open_nursery() as nursery:
            self.session = CallSession(
                self._host, tab, self._landmarks, self._minutes, self.leaving, report, nursery
            )
            nursery.start_soon(self.session.run)
            while True:
                await self._look(tab, navigator)

    async def _look(self, tab: Tab, navigator: Navigator) -> None:
        await trio.sleep(LOOK_EVERY_SECONDS)
        self._view = view = await tab.look()
        session = self.session
        if not session:
            self._learn_own_name(view)
        elif navigator.phase is Phase.IN_CALL:
            await session.see(view, self._own_name)
        else:
            session.wait()
        is_replying = bool(session and session.is_replying)
        match navigator.steer(view, trio.current_time(), is_replying=is_replying):
            case EnterName():
                await tab.enter_name(self.record.name)
            case Control() as control:
                await tab.press(control)
        if navigator.phase is Phase.WAITING:
            self._report(Phase.WAITING, IN_THE_LOBBY)

    def _learn_own_name(self, view: View) -> None:
        owner = self.record.owner
        self._own_name = view.name or view.account or self._own_name
        if not self._own_name and view.name is None and view.control(self._landmarks.same_account):
            self._own_name = owner
        if identity(self._own_name) == identity(owner) and not self._is_own_account:
            self._is_own_account = True
            self._report(Phase.JOINING, OWN_ACCOUNT)

    async def _hang_up(self, tab: Tab) -> None:
        """Press "Leave call", or its tile would linger for the others."""
        with trio.move_on_after(PARTING_SECONDS, shield=True), suppress(CallOverError):
            tab.flush()
            if control := self._view.control(self._landmarks.leave, self._landmarks.never):
                await tab.press(control)
                await trio.sleep(LOOK_EVERY_SECONDS)

    async def _keep_evidence(self, tab: Tab) -> None:
        seen = json.dumps(asdict(replace(self._view, rows=None)), indent=2, ensure_ascii=False)
        with trio.move_on_after(PARTING_SECONDS, shield=True), suppress(CallOverError, OSError):
            await trio.to_thread.run_sync(write_privately, self._evidence / "labels.json", seen)
            picture = await tab.screenshot()
            await trio.to_thread.run_sync(
                write_privately, self._evidence / "screenshot.png", picture
            )

    async def _finish(self, ending: CallOverError) -> None:
        record, self._showing = self.record, None
        record.admitted, record.nearest_to_owner = [], ""
        record.ended, record.outcome, record.text = time.time(), ending.outcome, str(ending)
        if self._evidence.exists():
            record.text += f" What it saw is in {self._evidence}"
        with trio.CancelScope(shield=True):
            await self._minutes.save()
        if record.state == Phase.IN_CALL and ending.outcome.is_failure:
            self._host.emit(events.Notice(f"It has dropped out of the call. {ending}"))
        self.over.set()
        self._report("over", record.text)

    def _report(self, state: str, text: str) -> None:
        if (self.record.state, self.record.text) == (state, text):
            return
        self.record.state, self.record.text = state, text
        if self._showing:
            room = self._host.room(self.record.room).title or "room"
            held = f"Speech in the {room} is ignored. {text}"  # The BOX-3 shows only the start.
            self._showing.card = replace(self._showing.card, text=held)
        self._host.emit(CallChanged(self.record.id, state, text, self.record.outcome or ""))


def _outcome_of(cause: BaseException) -> Outcome:
    return cause.outcome if isinstance(cause, CallOverError) else Outcome.INTERRUPTED


def _as_ending(error: Exception) -> CallOverError:
    if isinstance(cause := root_cause(error), CallOverError):
        return cause
    log.error("The call failed", exc_info=error)
    return CallOverError(Outcome.INTERRUPTED, describe(error))
