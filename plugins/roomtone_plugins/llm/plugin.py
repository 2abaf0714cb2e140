from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from functools import partial

from pydantic import Field, field_validator

from roomtone import Host, Model, Providers, RoomtoneError, Settings, SetupStep, hookimpl

OPENAI_URL = "https://api.openai.com/v1"
HOSTED_CONTEXT = 32_000
OWN_SERVER_CONTEXT = 4096
"""What Ollama and llama.cpp default to. Ollama drops what is over without a word."""
LARGEST_CONTEXT = 100_000
"""No spoken turn needs more, and a hosted model charges for all that it is sent."""
_KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}


class LlmSettings(Settings):
    provider: str = "local"
    """`local` (embedded), `openai` (any compatible server), `anthropic`, or `none`."""
    model: str = ""
    """The server's name for the model. With `local`, a GGUF file; empty suits the machine."""
    base_url: str = ""
    """The server, such as http://127.0.0.1:11434/v1 for Ollama. Empty means the provider's own."""
    key_file: str = ""
    """An owner-only file that holds the key. Otherwise OPENAI_API_KEY or ANTHROPIC_API_KEY."""
    context_tokens: int = Field(0, ge=0)
    """How much the model can read at once. With 0, the server is asked."""
    reasoning_effort: str = ""
    """Such as `low` or `high`, for a thinking model. Empty means as little as the server allows."""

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

        return embedded.serve(host, settings.model, settings.context_tokens)

    @asynccontextmanager
    async def openai() -> AsyncIterator[Model]:
        from roomtone import read_key
        from roomtone_plugins.llm import abilities
        from roomtone_plugins.llm.chat import EFFORTS, ChatModel, connect
        from roomtone_plugins.llm.watching import watched

        url, name = settings.base_url or OPENAI_URL, settings.model or "default"
        is_openai = url.startswith(OPENAI_URL)
        assumed = HOSTED_CONTEXT if url.lower().startswith("https:") else OWN_SERVER_CONTEXT

        async def learn() -> RoomtoneError | None:
            known = model.abilities
            told = known if is_openai else await abilities.ask(server, url, name, known)
            context = settings.context_tokens or min(told.context_tokens, LARGEST_CONTEXT)
            model.abilities = replace(told, context_tokens=context)
            return told.failure

        async with connect(url, read_key("OPENAI_API_KEY", settings.key_file)) as server:
            model = ChatModel(
                server,
                name,
                abilities.Abilities(assumed),
                limit_option="max_completion_tokens" if is_openai else "max_tokens",
                efforts=[settings.reasoning_effort] if settings.reasoning_effort else EFFORTS,
            )
            async with watched(host, model, learn) as ready:
                yield ready

    @asynccontextmanager
    async def anthropic() -> AsyncIterator[Model]:
        from roomtone import read_key
        from roomtone_plugins.llm.anthropic import BASE_URL, DEFAULT_MODEL, AnthropicModel, connect
        from roomtone_plugins.llm.watching import watched

        key = read_key("ANTHROPIC_API_KEY", settings.key_file)
        async with connect(settings.base_url or BASE_URL, key) as server:
            model = AnthropicModel(server, settings.model or DEFAULT_MODEL)
            model.context_tokens = settings.context_tokens or model.context_tokens
            async with watched(host, model) as ready:
                yield ready

    return {"local": local, "openai": openai, "anthropic": anthropic}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    settings = host.settings(LlmSettings)

    async def language_model() -> str:
        from roomtone_plugins.llm import embedded

        if settings.provider == "local" and not embedded.at_hand(host, settings.model):
            return f"{settings.model or embedded.suitable()[0]} will be downloaded on the first run"
        return await _try_model(host)

    return {} if settings.provider == "none" else {"language model": language_model}


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    settings = host.settings(LlmSettings)
    variable = _KEY_VARIABLES.get(settings.provider)

    async def providers() -> dict[str, str]:
        return {
            "On this machine": "local",
            "An OpenAI-compatible server, such as Ollama": "openai",
            "Anthropic": "anthropic",
            "Nowhere: use only the skills": "none",
        }

    async def embedded_models() -> dict[str, str]:
        from roomtone_plugins.llm import embedded

        return embedded.choices()

    provider = SetupStep(
        key="provider",
        question="Where does the language model run? A server is sent what no skill can answer.",
        section="Model",
        label="Where it runs",
        hint="The language model answers what no skill can. A server is sent those requests.",
        choices=providers,
    )
    address = SetupStep(
        key="base_url",
        question="What is the server's address? With none, the provider's own is used.",
        label="Address",
        hint="Such as http://127.0.0.1:11434/v1 for Ollama. Leave it empty for the provider's own.",
    )
    key = SetupStep(
        key="key_file",
        question=f"Which file holds the key, if it needs one? With none, {variable} is used.",
        sent_to=[f"{settings.provider} {settings.base_url}"] if variable else [],
        variables=[variable] if variable else [],
    )
    named = SetupStep(
        key="model",
        question="What does the server call the model?",
        hint="The server's name for it.",
        before_trial="Asking it a question.",
        trial=partial(_try_model, host),
    )
    local = replace(
        named,
        question="Which language model? A larger one knows more, and answers later.",
        hint="A larger one knows more, and answers later.",
        choices=embedded_models,
        before_trial="Starting it. The first time, that means a download.",
    )
    if variable:
        return [provider, address, key, named]
    return [provider, key, local] if settings.provider == "local" else [provider, key]


async def _try_model(host: Host) -> str:
    from roomtone_plugins.llm.trial import try_a_turn

    model = await host.model()
    called = await try_a_turn(model, await host.settled_tools())
    ability = "calls tools" if called else "called no tool when it should have"
    return f"{model.name} answers, and {ability}. Its context is {model.context_tokens:,} tokens"
