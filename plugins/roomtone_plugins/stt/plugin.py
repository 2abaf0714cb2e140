import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from roomtone import (
    Audio,
    Host,
    ModelSource,
    Providers,
    Recogniser,
    RoomtoneError,
    Settings,
    hookimpl,
    open_worker,
)
from roomtone_plugins.stt.recogniser import WhisperRecogniser

_ORIGINAL_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
BRIEF_SPIN = {"GOMP_SPINCOUNT": "20000"}
"""Threads that sleep between the decoder's many small steps lose a tenth of its time."""
_ENGINE = "roomtone_plugins.stt.engine:Whisper"
_CONVERTER = "roomtone_plugins.stt.convert:convert"


class SttSettings(Settings):
    provider: str = "whisper"
    """Which engine recognises speech."""
    model: str = "openai/whisper-base"
    """A size such as `small`, a Hugging Face repository, or a folder."""


def _source(model: str) -> ModelSource | Path:
    """A folder that is ready to load, or what to make one from."""
    folder = Path(model).expanduser()
    if (folder / "model.bin").is_file() and (folder / "tokenizer.json").is_file():
        return folder
    if all((folder / file).is_file() for file in _ORIGINAL_FILES):
        return ModelSource(folder.resolve(), _ORIGINAL_FILES, _CONVERTER)
    if re.fullmatch(r"(tiny|base|small|medium|large)[\w.-]*", model, re.IGNORECASE):
        model = f"openai/whisper-{model.lower()}"
    if Path(model).expanduser().is_dir() or not re.fullmatch(r"\w[\w.-]*/[\w.-]+", model):
        raise RoomtoneError(
            f"stt.model is not a size, a repository or a Whisper folder: {model}. A folder needs "
            "tokenizer.json and either model.bin or model.safetensors with its two config files."
        )
    return ModelSource(model, _ORIGINAL_FILES, _CONVERTER)


@hookimpl
def register_settings() -> type[Settings]:
    return SttSettings


@hookimpl
def register_recogniser(host: Host) -> Providers[Recogniser]:
    model = host.settings(SttSettings).model

    @asynccontextmanager
    async def whisper() -> AsyncIterator[Recogniser]:
        source = _source(model)
        folder = source if isinstance(source, Path) else await host.fetch_model(source)
        # Only the base model is known to stay accurate in so short a window.
        shortest_window = 5 if "base" in Path(model).name.lower() else 15
        async with open_worker(_ENGINE, folder, shortest_window, env=BRIEF_SPIN) as worker:
            yield WhisperRecogniser(worker)

    return {"whisper": whisper}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    settings = host.settings(SttSettings)

    async def recogniser() -> str:
        source = _source(settings.model)
        if isinstance(source, ModelSource) and not host.has_model(source):
            return f"{settings.model} will be downloaded on the first run"
        await (await host.recogniser()).transcribe(Audio.silence(1), None)
        return f"{settings.model} runs"

    return {"recogniser": recogniser} if settings.provider == "whisper" else {}
