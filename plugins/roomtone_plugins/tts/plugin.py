import re
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from roomtone import (
    Audio,
    Host,
    ModelSource,
    Providers,
    RoomtoneError,
    Settings,
    Voice,
    Worker,
    hookimpl,
    open_worker,
)

_CONVERTER = "roomtone_plugins.tts.convert:convert"


class TtsSettings(Settings):
    provider: str = "piper"
    """Which engine speaks, or `none`."""
    voice: str = "en_US-ljspeech-medium"
    """A voice from rhasspy/piper-voices, or an .onnx file with its .onnx.json beside it."""


class PiperVoice:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._lock = trio.Semaphore(1)  # Unlike a Lock, another task may close the generator.

    async def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        async with self._lock:
            piece = await self._worker.call("begin", text)
            while piece:
                yield piece
                piece = await self._worker.call("go_on")


def _source(voice: str) -> ModelSource:
    if name := re.fullmatch(r"([a-z]+)[_-]([a-z]+)-(\w+)-(\w+)", voice, re.IGNORECASE):
        language, region, speaker, quality = (part.lower() for part in name.groups())
        locale = f"{language}_{region.upper()}"
        model = f"{language}/{locale}/{speaker}/{quality}/{locale}-{speaker}-{quality}.onnx"
        return ModelSource("rhasspy/piper-voices", (model, f"{model}.json"), _CONVERTER)
    file = Path(voice).expanduser()
    if not (file.is_file() and Path(f"{file}.json").is_file()):
        raise RoomtoneError(
            "tts.voice is neither a name like en_US-john-medium nor an .onnx file with its "
            f".onnx.json beside it: {voice}."
        )
    return ModelSource(file.absolute().parent, (file.name, f"{file.name}.json"), _CONVERTER)


@hookimpl
def register_settings() -> type[Settings]:
    return TtsSettings


@hookimpl
def register_voice(host: Host) -> Providers[Voice]:
    voice = host.settings(TtsSettings).voice

    @asynccontextmanager
    async def piper() -> AsyncIterator[Voice]:
        model = await host.fetch_model(_source(voice))
        async with open_worker("roomtone_plugins.tts.engine:Piper", model) as worker:
            yield PiperVoice(worker)

    return {"piper": piper}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    settings = host.settings(TtsSettings)

    async def voice() -> str:
        if not host.has_model(_source(settings.voice)):
            return f"{settings.voice} will be fetched on the first run"
        await host.voice()
        return f"{settings.voice} runs"

    return {"voice": voice} if settings.provider == "piper" else {}
