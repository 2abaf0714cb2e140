"""One supervised engine for each job, chosen by the `provider` setting of that job's table."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from roomtone import protocols
from roomtone.bus import EventBus
from roomtone.errors import MisuseError
from roomtone.plugins import Plugins
from roomtone.settings import EngineSettings, Settings
from roomtone.supervision import Engine


class Engines:
    def __init__(
        self,
        plugins: Plugins,
        host_for: Callable[[str], object],
        settings: Mapping[str, Settings],
        bus: EventBus,
    ) -> None:
        def choose(table: str, hook: str) -> Engine[Any]:
            offers = plugins.call(hook, host_for, dict).values()
            providers = {name.lower(): opener for offer in offers for name, opener in offer.items()}
            section = settings[table]
            assert isinstance(section, EngineSettings)
            wanted = section.provider
            if not wanted and table not in plugins.failures:  # Nothing stands in for one unasked.
                wanted = next(iter(providers), "")
            if wanted not in {*providers, "", "none"} and table not in plugins.absent:
                choices = ", ".join([*providers, "none"])
                raise MisuseError(f"{table}.provider cannot be {wanted!r}. Choose from: {choices}.")
            return Engine(table, providers.get(wanted), bus)

        self.audio: Engine[protocols.AudioDevice] = choose("audio", "register_audio")
        self.canceller: Engine[protocols.EchoCanceller] = choose("echo", "register_echo_canceller")
        self.detector: Engine[protocols.VoiceDetector] = choose("vad", "register_voice_detector")
        self.recogniser: Engine[protocols.Recogniser] = choose("stt", "register_recogniser")
        self.responder: Engine[protocols.Responder] = choose("brain", "register_responder")
        self.model: Engine[protocols.Model] = choose("llm", "register_model")
        self.voice: Engine[protocols.Voice] = choose("tts", "register_voice")

    def __iter__(self) -> Iterator[Engine[Any]]:
        return iter(vars(self).values())
