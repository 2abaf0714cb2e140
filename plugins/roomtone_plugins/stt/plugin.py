import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import psutil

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
_DECODER = "roomtone_plugins.stt.decoder:Decoder"
_CONVERTER = "roomtone_plugins.stt.convert:convert"

LARGER_MODEL = "openai/whisper-small.en"
LEAST_BYTES, LEAST_CORES = 3_500_000_000, 2
"""A machine with less does without the larger model."""


class SttSettings(Settings):
    provider: str = "whisper"
    """Which engine recognises speech."""
    model: str = "openai/whisper-base.en"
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


def _has_second_opinion(model: str) -> bool:
    """Whoever names a folder may want no download, and a large model needs no larger."""
    is_small = re.fullmatch(r"(?:openai/whisper-)?(?:tiny|base)(?:\.en)?", model, re.IGNORECASE)
    has_room = psutil.virtual_memory().total >= LEAST_BYTES and (os.cpu_count() or 1) >= LEAST_CORES
    return bool(is_small) and has_room


@asynccontextmanager
async def _whisper(host: Host, model: str) -> AsyncIterator[Recogniser]:
    source = _source(model)
    folder = source if isinstance(source, Path) else await host.fetch_model(source)
    # Only these are known to stay accurate in so short a window.
    name = Path(model).name.lower()
    shortest_window = 5 if "base" in name or "small" in name else 15
    async with open_worker(_DECODER, folder, shortest_window, env=BRIEF_SPIN) as worker:
        recogniser = WhisperRecogniser(worker)
        await recogniser.transcribe(Audio.silence(0.1), host.name)  # Readies the spotter.
        yield recogniser


@hookimpl
def register_recogniser(host: Host) -> Providers[Recogniser]:
    return {"whisper": partial(_whisper, host, host.settings(SttSettings).model)}


@hookimpl
def register_second_recogniser(host: Host) -> Providers[Recogniser]:
    is_wanted = _has_second_opinion(host.settings(SttSettings).model)
    return {"whisper": partial(_whisper, host, LARGER_MODEL)} if is_wanted else {}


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
