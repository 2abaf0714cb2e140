from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager

from pydantic import field_validator

from roomtone import Host, Message, Model, Providers, Settings, SetupStep, hookimpl

OPENAI_URL = "https://api.openai.com/v1"
HOSTED_CONTEXT = 32_000
OWN_SERVER_CONTEXT = 4096
"""What Ollama and llama.cpp default to. Ollama drops what is over without a word."""


class LlmSettings(Settings):
    provider: str = "local"
    """`local` (embedded), `openai` (any compatible server), `anthropic`, or `none`."""
    model: str = ""
    """The server's name for the model. With `local`, a GGUF file; empty means Qwen3-0.6B."""
    base_url: str = ""
    """The server, such as http://127.0.0.1:11434/v1 for Ollama. Empty means the provider's own."""
    key_file: str = ""
    """An owner-only file that holds the key. Otherwise OPENAI_API_KEY or ANTHROPIC_API_KEY."""

    @field_validator("base_url")
    @classmethod
    def _is_url(cls, url: str) -> str:
        if url and not url.lower().startswith(("http://", "https://")):
            raise ValueError("it must begin with http:// or https://")
        return url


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
        from roomtone import read_key
        from roomtone_plugins.llm.chat import ChatModel, connect

        url = settings.base_url or OPENAI_URL
        context = HOSTED_CONTEXT if url.lower().startswith("https:") else OWN_SERVER_CONTEXT
        # OpenAI refuses the old name for some models, and Ollama knows no other.
        limit = "max_completion_tokens" if url.startswith(OPENAI_URL) else "max_tokens"
        async with connect(url, read_key("OPENAI_API_KEY", settings.key_file)) as server:
            yield ChatModel(server, settings.model or "default", context, limit_option=limit)

    @asynccontextmanager
    async def anthropic() -> AsyncIterator[Model]:
        from roomtone import read_key
        from roomtone_plugins.llm.anthropic import BASE_URL, DEFAULT_MODEL, AnthropicModel, connect

        key = read_key("ANTHROPIC_API_KEY", settings.key_file)
        async with connect(settings.base_url or BASE_URL, key) as server:
            yield AnthropicModel(server, settings.model or DEFAULT_MODEL)

    return {"local": local, "openai": openai, "anthropic": anthropic}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    settings = host.settings(LlmSettings)

    async def language_model() -> str:
        from roomtone_plugins.llm import embedded

        if settings.provider == "local" and not embedded.at_hand(host, settings.model):
            return f"{settings.model or embedded.DEFAULT} will be downloaded on the first run"
        return await _try_model(host)

    return {} if settings.provider == "none" else {"language model": language_model}


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def choices() -> dict[str, str]:
        import psutil

        from roomtone_plugins.llm import embedded

        return embedded.choices(psutil.virtual_memory().total / 2**30, psutil.cpu_count() or 1)

    step = SetupStep(
        key="model",
        question="Which language model? A larger one knows more, and answers later.",
        choices=choices,
        before_trial="Starting it. The first time, that means a download.",
        trial=lambda: _try_model(host),
    )
    return [step] if host.settings(LlmSettings).provider == "local" else []


async def _try_model(host: Host) -> str:
    model = await host.model()
    async with aclosing(model.stream([Message("user", "Hello")], (), max_tokens=16)) as answer:
        await anext(answer, None)
    return f"{model.name} answers" + ("" if model.calls_tools else ", but cannot call tools")
