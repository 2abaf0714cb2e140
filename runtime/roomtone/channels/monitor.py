"""Watches the microphone's signal itself, whatever the stages after it believe."""

from roomtone.audio.pcm import SAMPLE_RATE, Capture, decibels
from roomtone.events import MicLost, MicRecovered
from roomtone.state.bus import EventBus
from roomtone.state.status import ChannelStatus

DIGITAL_SILENCE_SECONDS = 10
"""No real microphone gives exact zeros for this long, though some gate short silences."""
_FLOOR_DB = -60
_FALL_PER_SECOND = 2.0

_SILENT = (
    "The microphone gives only digital silence. If it is muted, unmute it on the device or in the "
    "system's sound settings; if not, give this program permission to use the microphone."
)


class SignalMonitor:
    def __init__(self, status: ChannelStatus, bus: EventBus) -> None:
        self._status = status
        self._bus = bus
        self._silent_for = 0.0
        self._reported = False

    def measure(self, capture: Capture) -> None:
        seconds = len(capture.heard) / SAMPLE_RATE
        loudness = decibels(capture.heard)
        self._status.voice_level = min(1.0, max(0.0, 1 - decibels(capture.played) / _FLOOR_DB))
        falling = self._status.level - _FALL_PER_SECOND * seconds
        self._status.level = min(1.0, max(0.0, falling, 1 - loudness / _FLOOR_DB))
        is_dead = loudness < -115 and not capture.filler
        self._silent_for = self._silent_for + seconds if is_dead else 0.0
        if self._reported and not self._silent_for:
            self._reported = False
            self._bus.emit(MicRecovered("The microphone has a signal again.", self._status.channel))
        elif self._silent_for > DIGITAL_SILENCE_SECONDS and self._status.state == "idle":
            self._reported = True
            self._bus.emit(MicLost(_SILENT, self._status.channel))
