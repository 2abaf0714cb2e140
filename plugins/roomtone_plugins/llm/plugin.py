import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from pathlib import Path

import trio
from pydantic import field_validator

from roomtone import Host, Message, Model, Providers, RoomtoneError, Settings, hookimpl


class LlmSettings(Settings):
    provider: str = "local"
    """`local` for the embedded model, `openai` for any compatible server, or `none`."""
    model: str = ""
    """The server's name for the model. With `local`, a GGUF file; empty means Qwen3-0.6B."""
    base_url: str = "https://api.openai.com/v1"
    """With `openai`: the server, such as http://127.0.0.1:11434/v1 for Ollama."""
    key_file: str = ""
    """With `openai`: an owner-only file that holds the key. Otherwise OPENAI_API_KEY is used."""

    @field_validator("base_url")
    @classmethod
    def _is_url(cls, url: str) -> str:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError("it must begin with http:// or https://")
        return url


def _key(settings: LlmSettings) -> str:
    if not settings.key_file:
        return os.environ.get("OPENAI_API_KEY", "").strip()
    file = Path(settings.key_file).expanduser()
    if sys.platform != "win32" and file.stat().st_mode & 0o077:
        raise RoomtoneError(f"Other users can read {file}. Run: chmod 600 {file}")
    return file.read_text(encoding="utf-8-sig").strip()


@hookimpl
def register_settings() -> type[Settings]:
    return LlmSettings


@hookimpl
def register_model(host: Host) -> Providers[Model]:
    settings = host.settings(LlmSettings)

    def local() -> AbstractAsyncContextManager[Model]:
        from roomtone_plugins.llm import embedded

        return embedded.serve(host, settings.model)

    @asynccontextmanager
    async def openai() -> AsyncIterator[Model]:
        from roomtone_plugins.llm.chat import ChatModel, make_client

        if not (key := _key(settings)).isascii() or len(key.split()) > 1:
            raise RoomtoneError("The model server's key must be one word of plain characters.")
        async with await trio.to_thread.run_sync(make_client, settings.base_url, key) as http:
            yield ChatModel(http, settings.model or "default")

    return {"local": local, "openai": openai}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    settings = host.settings(LlmSettings)

    async def language_model() -> str:
        from roomtone_plugins.llm import embedded

        if settings.provider == "local" and not embedded.at_hand(host, settings.model):
            return f"{settings.model or embedded.DEFAULT} will be downloaded on the first run"
        model = await host.model()
        async with aclosing(model.stream([Message("user", "Hello")], (), max_tokens=16)) as answer:
            await anext(answer, None)
        return f"{model.name} answers" + ("" if model.calls_tools else ", but cannot call tools")

    return {} if settings.provider == "none" else {"language model": language_model}
