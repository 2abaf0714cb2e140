"""One supervised engine for each job, chosen by the `provider` setting of that job's table."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from roomtone import protocols
from roomtone.channels.microphone import RoomEngines
from roomtone.channels.room_handle import RoomAudio
from roomtone.errors import MisuseError
from roomtone.loading.plugins import Plugins
from roomtone.running.supervision import Engine, Opener
from roomtone.state.bus import EventBus
from roomtone.storage.settings import EngineSettings, Settings


class Engines:
    def __init__(
        self,
        plugins: Plugins,
        host_for: Callable[[str], object],
        settings: Mapping[str, Settings],
        bus: EventBus,
    ) -> None:
        def offers(hook: str) -> dict[str, Any]:
            offered = plugins.call(hook, host_for, dict).values()
            return {name.lower(): opener for offer in offered for name, opener in offer.items()}

        def choose(table: str, providers: dict[str, Any]) -> Any:
            section = settings[table]
            assert isinstance(section, EngineSettings)
            wanted = section.provider
            # If the usual plugin has failed, another must not silently take its place.
            if not wanted and table not in plugins.failures:
                wanted = next(iter(providers), "")
            if wanted not in {*providers, "", "none"} and table not in plugins.absent:
                choices = ", ".join([*providers, "none"])
                raise MisuseError(f"{table}.provider cannot be {wanted!r}. Choose from: {choices}.")
            return providers.get(wanted)

        def engine(table: str, hook: str) -> Engine[Any]:
            return Engine(table, choose(table, offers(hook)), bus)

        def local_and_remote(table: str, job: str) -> tuple[str, Any, Any]:
            """The name and opener of a local provider, and any remote opener that was chosen."""
            local, remote = offers(f"register_{job}"), offers(f"register_remote_{job}")
            chosen = choose(table, local | remote)
            is_remote = chosen in remote.values()
            name = next((name for name in local if is_remote or local[name] is chosen), "")
            return name, local.get(name), chosen if is_remote else None

        self.open_audio = choose("audio", offers("register_audio"))
        self.room_audio: dict[str, RoomAudio] = offers("register_room_audio")
        self._open_canceller = choose("echo", offers("register_echo_canceller"))
        self._open_detector = choose("vad", offers("register_voice_detector"))
        self._bus = bus
        self._rooms: list[RoomEngines] = []
        self.encoder: Engine[protocols.Encoder] = engine("meaning", "register_encoder")
        self.responder: Engine[protocols.Responder] = engine("brain", "register_responder")
        self.model: Engine[protocols.Model] = engine("llm", "register_model")

        name, local, remote = local_and_remote("stt", "recogniser")
        second = offers("register_second_recogniser").get(name)
        self.recogniser = Engine[protocols.Recogniser]("stt", local, bus)
        self.second_recogniser = Engine[protocols.Recogniser]("second stt", second, bus)
        self.remote_recogniser = Engine[protocols.Recogniser]("remote stt", remote, bus)
        _, local, remote = local_and_remote("tts", "voice")
        self.voice = Engine[protocols.Voice]("tts", remote or local, bus)
        self.stand_in_voice = Engine[protocols.Voice]("local tts", remote and local, bus)

    def for_room(self, name: str, audio: Opener[protocols.AudioDevice] | None) -> RoomEngines:
        engines = RoomEngines(
            Engine("audio", audio, self._bus, name),
            Engine("vad", self._open_detector, self._bus, name),
            Engine("echo", self._open_canceller, self._bus, name),
        )
        self._rooms.append(engines)
        return engines

    def __iter__(self) -> Iterator[Engine[Any]]:
        shared = (engine for engine in vars(self).values() if isinstance(engine, Engine))
        return chain(shared, *self._rooms)
