"""Finds or fetches the embedded model, and serves it from a child process."""

import re
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import Any

import trio

from roomtone import (
    Host,
    Message,
    Model,
    ModelRefusedError,
    ModelSource,
    RoomtoneError,
    Tool,
    ToolCall,
    events,
    open_worker,
)
from roomtone_plugins.llm.background import BackgroundQueue
from roomtone_plugins.llm.chat import ChatModel, connect

DEFAULT = "Qwen/Qwen3-0.6B"
FALLBACK = "HuggingFaceTB/SmolLM2-360M-Instruct"

CONTEXT_TOKENS = 4096
_GGUF_BUILDS = {DEFAULT.lower(): "Qwen/Qwen3-0.6B-GGUF/Qwen3-0.6B-Q8_0.gguf"}
_ORIGINAL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_OPTIONS = {
    "chat_template_kwargs": {"enable_thinking": False},
    "return_progress": True,  # Writing progress is how it notices that we have hung up.
    "temperature": 0.3,
    "repeat_penalty": 1.05,
}


def choices(memory_gb: float, cores: int) -> dict[str, str]:
    """Values of `llm.model` that suit this machine, by label."""
    suitable = {"Qwen3-0.6B (0.6 GB)": ""}
    if memory_gb >= 7 and cores >= 4:
        suitable["Qwen3-1.7B (1.8 GB)"] = "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf"
    if memory_gb >= 15 and cores >= 8:
        suitable["Qwen3-4B (2.5 GB)"] = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
    return suitable


def source_of(model: str) -> ModelSource | Path:
    if (file := Path(model).expanduser()).is_file():
        return file
    named = _GGUF_BUILDS.get(model.lower(), model)
    if parts := re.fullmatch(r"(\w[\w.-]*/[\w.-]+)/(.+\.gguf)", named):
        return ModelSource(parts[1], (parts[2],))
    if re.fullmatch(r"\w[\w.-]*/SmolLM2[\w.-]+", named, re.IGNORECASE):
        return ModelSource(named, _ORIGINAL_FILES, "roomtone_plugins.llm.convert:convert")
    raise RoomtoneError(
        f"llm.model is not a GGUF file, OWNER/NAME/FILE.gguf or a SmolLM2 repository: {model}."
    )


def at_hand(host: Host, wanted: str) -> str | None:
    """The model that can start with no network. Once the fallback is here, it stays in use."""
    for model in [wanted] if wanted else [DEFAULT, FALLBACK]:
        source = source_of(model)
        if isinstance(source, Path) or host.has_model(source):
            return model
    return None


async def _obtain(host: Host, wanted: str) -> tuple[str, Path]:
    model = at_hand(host, wanted) or wanted or DEFAULT
    try:
        if isinstance(source := source_of(model), Path):
            return source.name, source
        return model, next((await host.fetch_model(source)).glob("*.gguf"))
    except ModelRefusedError as refusal:
        if wanted:
            raise
        host.emit(
            events.Notice(f"{refusal} Using {FALLBACK}, which can chat but cannot call tools.")
        )
        return await _obtain(host, FALLBACK)


class EmbeddedModel:
    embedded = True
    context_tokens = CONTEXT_TOKENS

    def __init__(self, foreground: Model, background: BackgroundQueue) -> None:
        self.name = foreground.name
        self.calls_tools = foreground.calls_tools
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
async def serve(host: Host, wanted: str) -> AsyncIterator[Model]:
    name, file = await _obtain(host, wanted)
    background = BackgroundQueue(lambda: _start(name, file, in_background=True))
    async with _start(name, file, in_background=False) as model, trio.open_nursery() as nursery:
        nursery.start_soon(background.run)
        yield EmbeddedModel(model, background)
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def _start(name: str, file: Path, *, in_background: bool) -> AsyncIterator[ChatModel]:
    key = secrets.token_urlsafe(24)
    async with open_worker(
        "roomtone_plugins.llm.engine:Server", file, key, CONTEXT_TOKENS, in_background
    ) as worker:
        address = await worker.call("address")
        async with connect(f"{address}/v1", key) as server:
            # Some chat templates silently leave tools out, and the model then invents results.
            properties = await server.json("GET", f"{address}/props")
            calls_tools = bool(properties.get("chat_template_caps", {}).get("supports_tools"))
            yield ChatModel(
                server, name, CONTEXT_TOKENS, calls_tools, embedded=True, options=_OPTIONS
            )
