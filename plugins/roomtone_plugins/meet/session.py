"""From admission on: each look at the page becomes a roster, remarks, and what it has to say."""

import math
from collections.abc import Callable

import trio

from roomtone import Host
from roomtone_plugins.meet.audio_fallback import AudioFallback
from roomtone_plugins.meet.captions import Captions
from roomtone_plugins.meet.events import CallNotice
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.minutes import Minutes
from roomtone_plugins.meet.names import identity, nearest, shown_name, spoken_name
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.participant import Participant
from roomtone_plugins.meet.records import Kind
from roomtone_plugins.meet.roster import Roster
from roomtone_plugins.meet.settings import MeetSettings
from roomtone_plugins.meet.speaker import CallSpeaker
from roomtone_plugins.meet.tab import Tab
from roomtone_plugins.meet.view import View

INTRODUCE_AFTER_SECONDS = 1.5
"""The tiles appear before the sound gets through."""
EXPLAIN_EVERY_SECONDS = 300
BY_CAPTIONS = "It is in the call."
BY_AUDIO = "It is in the call, but gets no captions. It listens instead, and everyone is a guest."
NO_CAPTIONS = "I'm not getting captions, so I can't tell who is speaking. I'm still listening."


class CallSession:
    def __init__(
        self,
        host: Host,
        tab: Tab,
        landmarks: Landmarks,
        minutes: Minutes,
        leaving: trio.Event,
        report: Callable[[str], None],
        nursery: trio.Nursery,
    ) -> None:
        self._host = host
        self._tab = tab
        self._minutes = minutes
        self._report = report
        self._own_names = [identity(name) for name in (*landmarks.you, minutes.record.name)]
        self._roster = Roster(self._own_names, trio.current_time())
        self._captions = Captions()
        self._speaker = CallSpeaker(tab, minutes.record)
        self._fallback = AudioFallback(host, tab, self._captions, minutes.record)
        self.participant = Participant(host, self._speaker, minutes, self._roster, leaving, nursery)
        self._company = trio.Event()
        self._explained_at = -math.inf
        self._was_by_audio = self._was_thinking = False

    @property
    def is_replying(self) -> bool:
        return self.participant.floor.channel.floor is not None

    async def run(self) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._introduce)
                nursery.start_soon(self._fallback.run, self.participant.hear)
                if self._host.settings(MeetSettings).speak_in_room:
                    nursery.start_soon(self._speaker.repeat_in_room, self._host)
                await self.participant.run()
        finally:
            with trio.CancelScope(shield=True):
                for unsettled in self._captions.read(None, math.inf):
                    name = shown_name(unsettled.speaker)
                    await self._minutes.add(Kind.TALK, name, unsettled.text, unsettled.began)

    def wait(self) -> None:
        """It has been sent back to the waiting room, where nobody hears it and it hears nobody."""
        self.participant.floor.stop()
        self._roster.wait(trio.current_time())
        self._fallback.watch_captions(present=True)

    async def see(self, view: View, own_name: str) -> None:
        now, roster = trio.current_time(), self._roster
        roster.see(view.tiles, own_name, now)
        self._minutes.add_participants(roster.others)
        if roster.others or not view.tiles:
            self._company.set()
        its_own = {*self._own_names, identity(own_name)} - {identity(self._minutes.record.owner)}
        rows = view.rows and [row for row in view.rows if identity(row.speaker) not in its_own]
        for remark in self._captions.read(rows, now):
            await self.participant.hear(remark)
        self.participant.overhear(self._captions.paused(now))
        self._check_captions(present=view.rows is not None)
        hearing = BY_AUDIO if self._was_by_audio else BY_CAPTIONS
        self._report(f"{hearing} {self._check_for_owner()}".strip())
        await self.participant.floor.advance()
        if (thinking := self.is_replying) != self._was_thinking:
            self._tab.show_thinking(thinking)
            self._was_thinking = thinking
        if roster.is_deserted(now, max(self._captions.changed_at, self._fallback.voice_at)):
            raise CallOverError(Outcome.ALONE)

    async def _introduce(self) -> None:
        await self._company.wait()
        await trio.sleep(INTRODUCE_AFTER_SECONDS)
        record = self._minutes.record
        owner = spoken_name(record.owner) or record.owner
        self.participant.floor.announce(
            f"Hello, I'm {record.name}, {owner}'s assistant. I'm taking notes."
        )

    def _check_for_owner(self) -> str:
        """A warning, for as long as there are people in the call but none has been the owner."""
        record, others = self._minutes.record, self._roster.others
        if not others or self._roster.has_seen(record.owner):
            record.nearest_to_owner = ""
            return ""
        warning = f"Nobody here is called {record.owner}, so everyone is a guest."
        if near := nearest(record.owner, others):
            warning += f" The nearest name is {near}."
            if near != record.nearest_to_owner:
                self._host.emit(CallNotice(warning))
        record.nearest_to_owner = near
        return warning

    def _check_captions(self, *, present: bool) -> None:
        self._fallback.watch_captions(present=present)
        if (by_audio := self._fallback.by_audio) == self._was_by_audio:
            return
        self._was_by_audio = by_audio
        if by_audio and trio.current_time() - self._explained_at > EXPLAIN_EVERY_SECONDS:
            self._explained_at = trio.current_time()
            self.participant.floor.announce(NO_CAPTIONS)
