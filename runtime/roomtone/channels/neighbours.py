"""Rooms within earshot of each other: one answers a request, and none answers another's reply.

They go by sound and not by words, so the nearest room never waits for the others' transcripts,
and two people who speak at once in two rooms are both answered.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Protocol

import trio

from roomtone.audio.pcm import Samples
from roomtone.channels.earshot import Earshot, Speech
from roomtone.hearing.commands import Respond
from roomtone.running.changes import Changes
from roomtone.speech.output import OutputQueue
from roomtone.state.status import ChannelStatus

# Through real rooms' responses, two seconds of one voice score 0.5 to 0.8, and of two 0.1 to 0.3.
MAYBE_SAME = 0.25
SAME = 0.38
SURELY_SAME = 0.48
SURPLUS_DB = 5
"""More than this was not played, so someone spoke over it."""
TWO_VOICES_DB = 10
"""One voice is as much louder in one room as it is softer in the other, within this."""
PATIENCE_SECONDS = 4
"""How long a room waits for a nearer one, whose television may never pause."""


@dataclass
class Attempt:
    """One recognition."""

    samples: Samples
    speech_ended: float
    speech: Speech | None
    """For comparing with what other rooms heard, if there are any."""
    seconds: float = 0.0
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)


class Answerer(Protocol):
    """What a room's listener takes over from another room's."""

    def summon(self, *, audibly: bool) -> None: ...

    def answer(self, heard: Respond, attempt: Attempt) -> None: ...


class Neighbourhood:
    def __init__(self) -> None:
        self.rooms: list[Neighbour] = []
        self.changes = Changes()


class Neighbour:
    """One room's dealings with the others. With no others, it costs nothing."""

    def __init__(self, home: Neighbourhood, status: ChannelStatus, output: OutputQueue) -> None:
        self.status = status
        self.output = output
        self.listener: Answerer | None = None
        self.earshot = Earshot()
        self.taken = deque[Speech](maxlen=4)
        self.is_deciding = False
        self.is_waiting = False
        self._home = home
        home.rooms.append(self)

    @property
    def is_alone(self) -> bool:
        return len(self._home.rooms) == 1

    @property
    def another_is_speaking(self) -> bool:
        return any("speaking" in other.status for other in self._others)

    def record(self, samples: Samples) -> None:
        if not self.is_alone:
            self.earshot.record(samples)

    def forget(self) -> None:
        self.earshot.erase()
        self.taken.clear()

    def set_deciding(self, deciding: bool) -> None:
        """It is hearing speech, and may yet take that as a request."""
        if deciding != self.is_deciding:
            self.is_deciding = deciding
            self._home.changes.announce()

    def playback_in(self, speech: Speech) -> tuple[bool, list[str]]:
        """Whether it is nothing but another room's voice, and which of their words it may hold."""
        is_all, words = False, list[str]()
        for other in self._others:
            match = speech.find_in_playback(other.output.lately_played)
            is_all |= match.likeness >= SAME and abs(match.surplus_db) < SURPLUS_DB
            words += other.output.lately_said if match.likeness >= MAYBE_SAME else []
        return is_all, words

    async def wait_for_nearer(self, speech: Speech) -> None:
        """That room's transcript will be the better one, and the recogniser is shared."""
        if (nearer := self._nearest(speech, SAME)) is self or nearer.is_waiting:
            return
        self.is_waiting = True
        try:
            with trio.move_on_after(PATIENCE_SECONDS):
                await self._home.changes.until(lambda: not nearer.is_deciding)
        finally:
            self.is_waiting = False

    def is_taken(self, speech: Speech) -> bool:
        """Another room has answered it, or it was said to the call that holds a nearer room."""
        return "held" in self._nearest(speech, SURELY_SAME).status or any(
            speech.overlaps(theirs) and self._is_one_voice(speech, other, theirs)
            for other in self._others
            for theirs in other.taken
        )

    def take(self, speech: Speech, *, named: bool) -> "Neighbour":
        """The room that is to answer. A nearer one gets it even if it missed the name itself."""
        self.taken.append(speech)
        nearest = self._nearest(speech, SURELY_SAME) if named else self
        return nearest if nearest.listener else self

    @property
    def _others(self) -> list["Neighbour"]:
        return [room for room in self._home.rooms if room is not self]

    def _nearest(self, speech: Speech, least_likeness: float) -> "Neighbour":
        """Loudness alone would favour a sensitive microphone, and loudness above the noise a quiet
        room. Half way between the two, either must differ by twice the lead to mislead it."""
        leads = {self: 0.0}
        for other in self._others:
            if (match := other.earshot.find(speech)).likeness >= least_likeness:
                theirs, ours = other.earshot.floor_db, self.earshot.floor_db
                leads[other] = match.gain_db - ((theirs - ours) / 2 if theirs and ours else 0)
        return max(leads, key=leads.__getitem__)

    def _is_one_voice(self, speech: Speech, other: "Neighbour", theirs: Speech) -> bool:
        there, here = other.earshot.find(speech), self.earshot.find(theirs)
        is_alike = there.likeness + here.likeness >= 2 * SAME
        return is_alike and abs(there.gain_db + here.gain_db) < TWO_VOICES_DB
