"""Takes a device through the stages of its voice pipeline, in step with its room.

The room decides everything: when a request has ended, and whether another may follow. A device
either listens or plays, and opens its microphone only for its wake word or after it has played.
"""

from enum import Enum, auto

import trio

from roomtone import Changes, RoomHandle, RoomtoneError
from roomtone_plugins.satellite.clip import Clip
from roomtone_plugins.satellite.link import Link

GRACE_SECONDS = 1.0
"""A room looks idle for a moment between a request and its turn, and again after the reply."""
THINKING_SECONDS = 0.8
"""The microphone stays open this long into a turn, for the rest of a request cut at a pause."""
STARVED_SECONDS = 1.0
"""A device holds a short sound back until its stream ends, and gives up on one that stalls."""
EARLY_SECONDS = 1.0
"""Some devices report the end of a sound almost this long before it comes."""
RESUME_SECONDS = 3
ANSWER_SECONDS = 8

_BUSY = {"thinking", "speaking"}


class Stage(Enum):
    ASLEEP = auto()
    """Its own wake word leads to LISTENING, and a clip to PLAYING."""
    WATCHING = auto()
    """It streams, and shows nothing. The room's attention leads to LISTENING."""
    LISTENING = auto()
    """A slow turn leads to THINKING, a clip to PLAYING, and an idle room to the end of the run."""
    THINKING = auto()
    """Only a clip leads on."""
    PLAYING = auto()
    """The end leads to RESUMING if the device is to listen again, and otherwise to ASLEEP."""
    RESUMING = auto()
    """It should be about to listen. If it does not, someone has stopped it."""


class Pipeline:
    def __init__(self, link: Link, room: RoomHandle, origin: str, changes: Changes) -> None:
        self.stage = Stage.ASLEEP
        self.waiting: Clip | None = None
        """It is played when the device is free."""
        self._clip: Clip | None = None
        self._is_ours = False
        """The device has answered as it does only to its one subscriber."""
        self._streams = False
        """It leaves waking to the room, and so begins a run whenever one ends."""
        self.talk_at = self.sounding_until = 0.0
        self._link = link
        self._room = room
        self._origin = origin
        self._changes = changes
        self._stage_at = self._state_at = trio.current_time()
        self._state = ""
        self._resumes = False

    @property
    def is_hearing(self) -> bool:
        return self.stage in {Stage.WATCHING, Stage.LISTENING}

    @property
    def is_free(self) -> bool:
        return self._clip is None and self.stage is not Stage.RESUMING

    def playing(self) -> Clip | None:
        return self._clip

    def play(self, clip: Clip, text: str = "") -> None:
        """Call this when the device `is_free`, or to replace the clip that is playing."""
        self._drop_clip()
        link, url, self._clip = self._link, self._origin + clip.path, clip
        if self.is_hearing:
            self._close_microphone()
        is_reply = self.stage is Stage.THINKING
        # Whether a follow-up is welcome is not known until the reply has been played.
        then_listen = clip.then_listen or (is_reply and clip.closed_at is None)
        self._resumes = then_listen and not (self._streams or self._room.status().muted)
        if is_reply:
            link.event("INTENT_END", continue_conversation=str(int(self._resumes)))
            link.event("TTS_START", text=text or "...")
            link.event("TTS_END", url=url)
            link.event("RUN_END")
        else:
            link.announce(url, text, then_listen=self._resumes)
        self._enter(Stage.PLAYING)

    def withdraw(self, clip: Clip) -> None:
        clip.end()
        if clip is self.waiting:
            self.waiting = None
        elif clip is self._clip:
            self._link.stop_playing()
            self.play(Clip.silent(self._link.format, self._changes))  # Some ignore the command.

    def listen(self) -> None:
        if self.is_free and not (self.is_hearing or self._room.status().muted):
            self.play(Clip.silent(self._link.format, self._changes, then_listen=True))

    def started(self, *, wants_waking: bool) -> None:
        self._is_ours = True
        self._streams |= wants_waking
        if wants_waking and self.stage is Stage.PLAYING:
            return  # It crossed with the clip, and the device will ask again afterwards.
        if not wants_waking and self.stage is not Stage.RESUMING:
            self._drop_clip()
            if self._room.status().state in _BUSY:
                self._room.stop()
            self._room.summon(audibly=False)
        self._link.event("RUN_START")
        self._link.event("WAKE_WORD_START" if wants_waking else "STT_START")
        self._enter(Stage.WATCHING if wants_waking else Stage.LISTENING)

    def aborted(self) -> None:
        if self.is_hearing or self.stage is Stage.THINKING:
            self._link.event("RUN_END")
            self._stopped_at_device()

    def finished(self) -> None:
        self._is_ours = True
        if not (self._clip and self._clip.fetched):
            return  # It speaks of the clip that this one replaced.
        if self._clip.closed_at is None or self._clip.unplayed > EARLY_SECONDS:
            self._resumes = False  # Someone has stopped it, so the next start is a new request.
            self._room.stop()
        else:
            self.sounding_until = self._clip.ends_at
        self._drop_clip()
        self._enter(Stage.RESUMING if self._resumes or self._streams else Stage.ASLEEP)

    def heard(self, request: str) -> None:
        if self.stage is Stage.WATCHING:
            self._show_listening()
        if self.stage is Stage.LISTENING:
            self._link.event("STT_END", text=request)

    def advance(self) -> None:
        """Act on the room's state and on the time. Raises if the device has stopped answering."""
        now, status = trio.current_time(), self._room.status()
        if self.waiting and self.is_free:
            clip, self.waiting = self.waiting, None
            self.play(clip, status.caption)
        state = status.state
        if state != self._state:
            self._state, self._state_at = state, now
        steady = now - max(self._state_at, self._stage_at)
        quiet = min(steady, now - self.talk_at)
        match self.stage:
            case Stage.ASLEEP | Stage.THINKING if state == "listening":
                self.listen()
            case Stage.WATCHING if state == "listening":
                self._show_listening()
            case Stage.LISTENING if state == "thinking" and quiet > THINKING_SECONDS:
                self._close_microphone()
            case Stage.LISTENING if state not in {"listening", *_BUSY}:
                # A new run loses a moment of sound, which must not be the name.
                if state != "idle" or (quiet if self._streams else steady) > GRACE_SECONDS:
                    self._link.event("RUN_END")
                    self._link.settle()
                    self._enter(Stage.RESUMING if self._streams else Stage.ASLEEP)
            case Stage.THINKING if state not in _BUSY:
                self.play(Clip.silent(self._link.format, self._changes))
            case Stage.PLAYING:
                self._watch_clip(now)
            case Stage.RESUMING if now - self._stage_at > RESUME_SECONDS:
                self._stopped_at_device()

    def _watch_clip(self, now: float) -> None:
        clip, name = self._clip, self._link.name
        assert clip
        if clip.fetched:
            if clip.closed_at is None and now > clip.ends_at + STARVED_SECONDS:
                clip.close()
            elif clip.closed_at and now > max(clip.ends_at, clip.closed_at) + ANSWER_SECONDS:
                raise RoomtoneError(f"The satellite at {name} has stopped answering.")
        elif now > self._stage_at + ANSWER_SECONDS:
            raise RoomtoneError(
                f"The satellite at {name} cannot fetch sound from this machine. Have the firewall "
                f"let in connections from {self._link.address}."
                if self._is_ours
                else f"Home Assistant, or another program, holds the satellite at {name}. In Home "
                "Assistant, disable the device's Assist satellite entity."
            )

    def _show_listening(self) -> None:
        self._link.event("WAKE_WORD_END")
        self._link.event("STT_START")
        self._enter(Stage.LISTENING)

    def _close_microphone(self) -> None:
        self._link.event("STT_VAD_END")
        self._link.event("INTENT_START")
        self._link.settle()
        self._enter(Stage.THINKING)

    def _stopped_at_device(self) -> None:
        self._streams = False
        self._room.stop()
        self._enter(Stage.ASLEEP)

    def _drop_clip(self) -> None:
        if self._clip:
            self._clip.end()
        self._clip = None

    def _enter(self, stage: Stage) -> None:
        self.stage, self._stage_at = stage, trio.current_time()
        self._changes.announce()
