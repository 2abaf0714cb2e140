"""Finds or fetches the embedded model, and serves it from a child process."""

import platform
import re
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import psutil
import trio

from roomtone import (
    Host,
    Message,
    Model,
    ModelRefusedError,
    ModelSource,
    RoomtoneError,
    SizedModel,
    Tool,
    ToolCall,
    events,
    open_worker,
)
from roomtone_plugins.llm import abilities
from roomtone_plugins.llm.background import BackgroundQueue
from roomtone_plugins.llm.chat import ChatModel, connect

CONTEXT_TOKENS = 4096


@dataclass(frozen=True)
class Build:
    name: str
    label: str
    file: str = ""
    """Its GGUF file on the hub. Without one, the original weights are converted here."""
    memory_gb: float = 0
    cores: int = 0
    """What it needs to leave room for hearing, and to answer in a second or two."""


BUILDS = (
    Build("Qwen/Qwen3-4B", "2.5 GB", "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf", 15, 8),
    Build("Qwen/Qwen3-1.7B", "1.8 GB", "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf", 7, 4),
    Build("Qwen/Qwen3-0.6B", "0.6 GB", "Qwen/Qwen3-0.6B-GGUF/Qwen3-0.6B-Q8_0.gguf"),
    Build("HuggingFaceTB/SmolLM2-1.7B-Instruct", "3.4 GB", "", 7, 4),
    Build("HuggingFaceTB/SmolLM2-360M-Instruct", "0.7 GB"),
)
"""The best first. The later ones are for a hub that refuses the earlier."""
_ORIGINAL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_OPTIONS = {
    "chat_template_kwargs": {"enable_thinking": False},
    "return_progress": True,  # Writing progress is how it notices that we have hung up.
    "temperature": 0.3,
    "repeat_penalty": 1.05,
}


def suitable() -> list[str]:
    """The models that this machine can run well, the best first."""
    memory_gb, cores = psutil.virtual_memory().total / 2**30, psutil.cpu_count() or 1
    is_board = platform.system() == "Linux" and platform.machine() == "aarch64"
    cores //= 2 if is_board else 1  # A Raspberry Pi has four, but slow ones.
    return [each.name for each in BUILDS if memory_gb >= each.memory_gb and cores >= each.cores]


def choices() -> dict[str, str]:
    """Values of `llm.model`, by label."""
    offered = [build for build in BUILDS if build.name in suitable()]
    return {
        f"{build.name.partition('/')[2]} ({build.label})": build.name if index else ""
        for index, build in enumerate(offered)
    }


def source_of(model: str) -> ModelSource | Path:
    if (file := Path(model).expanduser()).is_file():
        return file
    named = next((b.file for b in BUILDS if b.name.lower() == model.lower() and b.file), model)
    if parts := re.fullmatch(r"(\w[\w.-]*/[\w.-]+)/(.+\.gguf)", named):
        return ModelSource(parts[1], (parts[2],))
    if re.fullmatch(r"\w[\w.-]*/SmolLM2[\w.-]+", named, re.IGNORECASE):
        return ModelSource(named, _ORIGINAL_FILES, "roomtone_plugins.llm.convert:convert")
    raise RoomtoneError(
        f"llm.model is not a GGUF file, OWNER/NAME/FILE.gguf or a SmolLM2 repository: {model}."
    )


def at_hand(host: Host, wanted: str) -> str | None:
    """The model that can start with no network. A downloaded one is preferred to a better one."""
    for model in [wanted] if wanted else suitable():
        source = source_of(model)
        if isinstance(source, Path) or host.has_model(source):
            return model
    return None


async def _obtain(host: Host, wanted: str) -> tuple[str, Path]:
    *preferred, last = [model] if (model := at_hand(host, wanted) or wanted) else suitable()
    for model, instead in pairwise([*preferred, last]):
        try:
            return await _fetch(host, model)
        except ModelRefusedError as refusal:
            host.emit(events.Notice(f"{refusal} Trying {instead}."))
    return await _fetch(host, last)


async def _fetch(host: Host, model: str) -> tuple[str, Path]:
    if isinstance(source := source_of(model), Path):
        return source.name, source
    return model, next((await host.fetch_model(source)).glob("*.gguf"))


class EmbeddedModel:
    embedded = True

    def __init__(self, foreground: Model, background: BackgroundQueue) -> None:
        self.name = foreground.name
        self.calls_tools = foreground.calls_tools
        self.context_tokens = foreground.context_tokens
        self.billions = foreground.billions if isinstance(foreground, SizedModel) else None
        self._foreground = foreground
        self._background = background

    async def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        with self._background.paused():
            async with aclosing(self._foreground.stream(messages, tools, max_tokens)) as answer:
                async for piece in answer:
                    yield piece

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        return await self._background.do(lambda model: model.compose(messages, max_tokens, schema))


@asynccontextmanager
async def serve(host: Host, wanted: str, context_tokens: int) -> AsyncIterator[Model]:
    start = partial(_start, *await _obtain(host, wanted), context_tokens or CONTEXT_TOKENS)
    background = BackgroundQueue(partial(start, in_background=True))
    async with start(in_background=False) as model, trio.open_nursery() as nursery:
        nursery.start_soon(background.run)
        yield EmbeddedModel(model, background)
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def _start(
    name: str, file: Path, context_tokens: int, *, in_background: bool
) -> AsyncIterator[ChatModel]:
    key = secrets.token_urlsafe(24)
    async with open_worker(
        "roomtone_plugins.llm.engine:Server", file, key, context_tokens, in_background
    ) as worker:
        url = f"{await worker.call('address')}/v1"
        async with connect(url, key) as server:
            told = await abilities.ask(server, url, name, abilities.Abilities(context_tokens))
            yield ChatModel(server, name, told, embedded=True, efforts=[""], options=_OPTIONS)
