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
    SetupStep,
    Voice,
    Worker,
    events,
    hookimpl,
    open_worker,
)
from roomtone_plugins.tts.characters import CharacterVoices
from roomtone_plugins.tts.voices import NAME, VOICES, TtsSettings, advice, is_voice_file

CHARACTER_VOICES = (
    "en_US-john-medium",
    "en_US-kristin-medium",
    "en_US-norman-medium",
    "en_US-ljspeech-medium",
)
"""All trained on public-domain recordings, which most Piper voices are not."""
_CONVERTER = "roomtone_plugins.tts.convert:convert"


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
    if name := NAME.fullmatch(voice):
        language, region, speaker, quality = (part.lower() for part in name.groups())
        locale = f"{language}_{region.upper()}"
        model = f"{language}/{locale}/{speaker}/{quality}/{locale}-{speaker}-{quality}.onnx"
        return ModelSource("rhasspy/piper-voices", (model, f"{model}.json"), _CONVERTER)
    if not is_voice_file(voice):
        raise RoomtoneError(f"tts.voice names no voice: {voice}. {advice()}.")
    file = Path(voice).expanduser()
    return ModelSource(file.absolute().parent, (file.name, f"{file.name}.json"), _CONVERTER)


@hookimpl
def register_settings() -> type[Settings]:
    return TtsSettings


@hookimpl
def register_voice(host: Host) -> Providers[Voice]:
    settings = host.settings(TtsSettings)
    chosen = settings.voice

    @asynccontextmanager
    async def open_voice(name: str) -> AsyncIterator[Voice]:
        model = await host.fetch_model(_source(name))
        async with open_worker(
            "roomtone_plugins.tts.engine:Piper", model, settings.speed
        ) as worker:
            yield PiperVoice(worker)

    @asynccontextmanager
    async def piper() -> AsyncIterator[Voice]:
        async with open_voice(chosen) as main, trio.open_nursery() as nursery:
            cast = CharacterVoices(
                main,
                [name for name in CHARACTER_VOICES if name.lower() != chosen.lower()],
                open_voice,
                is_fetched=lambda name: host.has_model(_source(name)),
                warn=lambda text: host.emit(events.Notice(text)),
            )
            nursery.start_soon(cast.run)
            yield cast
            nursery.cancel_scope.cancel()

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


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def voices() -> dict[str, str]:
        return {f"{name} ({sound})": name for name, sound in VOICES.items()}

    steps = [
        SetupStep(
            key="voice",
            question="Which voice? Each is a download of about 60 MB.",
            section="Voice",
            hint="Each voice is a download of about 60 MB.",
            choices=voices,
            sample="Hello. This is how I sound.",
        ),
        SetupStep(
            key="speed",
            question="How fast shall it speak, from 0.5 to 2?",
            hint="From 0.5, the slowest, to 2. The usual speed is 1.",
            sample="This is how fast I speak.",
        ),
    ]
    return steps if host.settings(TtsSettings).provider == "piper" else []
