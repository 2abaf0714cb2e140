"""What every channel is handed, in place of the app."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from roomtone.audio.pcm import Samples
from roomtone.channels.neighbours import Neighbourhood
from roomtone.dialogue.turn_state import DialogueResources
from roomtone.hearing.judges import Judge
from roomtone.hearing.remote import RemoteTranscriber
from roomtone.hearing.transcriber import SecondTranscriber, Transcriber
from roomtone.speech.synthesis import Synthesiser
from roomtone.state.bus import EventBus
from roomtone.state.status import StatusBoard
from roomtone.storage.settings import QuietHours
from roomtone.storage.switches import Switches


@dataclass(frozen=True, kw_only=True)
class ChannelResources:
    bus: EventBus
    board: StatusBoard
    neighbourhood: Neighbourhood
    switches: Switches
    quiet_hours: QuietHours
    dialogue: DialogueResources
    synthesiser: Synthesiser
    transcriber: Transcriber
    second_transcriber: SecondTranscriber
    room_files: Path
    remote: RemoteTranscriber
    judges: Sequence[Judge]
    keep_audio: Callable[[Samples], None]
    keep_overheard: bool
