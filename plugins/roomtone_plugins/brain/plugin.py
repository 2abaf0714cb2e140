from collections.abc import Awaitable, Callable
from contextlib import aclosing, nullcontext

import trio
from pydantic import Field

from roomtone import Host, Message, Model, Providers, Responder, Settings, events, hookimpl
from roomtone_plugins.brain.labels import prepare
from roomtone_plugins.brain.prompt import Prompter
from roomtone_plugins.brain.responder import Brain


class BrainSettings(Settings):
    provider: str = "agent"
    """What answers when no intent does, or `none`."""
    persona: str = Field("", max_length=2000)
    """How it should behave, such as "You are dry and a little old-fashioned"."""
    history_turns: int = Field(12, ge=0, le=100)
    """How many earlier turns the model is shown, as far as its context allows."""


def _prompter(host: Host) -> Prompter:
    settings = host.settings(BrainSettings)
    return Prompter(host.name, settings.persona, settings.history_turns)


@hookimpl
def register_settings() -> type[Settings]:
    return BrainSettings


@hookimpl
def register_responder(host: Host) -> Providers[Responder]:
    return {"agent": lambda: nullcontext(Brain(host, _prompter(host)))}


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    async def warm_up() -> None:
        """Learn the examples, and have each new model read its prompts, before they are needed."""
        with host.subscribe() as happenings:
            async for event in happenings:
                if event == events.Health("meaning", "ok") and host.live:
                    await prepare(host.encoder)
                elif event == events.Health("llm", "ok"):
                    model = await host.model()
                    if host.live and model.embedded:
                        await _read_prompt(host, model)
                    await trio.lowlevel.checkpoint()  # A server that is down is reported meanwhile.
                    if "llm" not in host.status().problems:
                        host.emit(events.ModelReady(model.name))

    return {"warm-up": warm_up}


async def _read_prompt(host: Host, model: Model) -> None:
    """With a tool, it reads the prompt for choosing one, and then the prompt for talk."""
    messages = _prompter(host).build(model, [Message("user", "Hello.")])
    for tools in ([tool for tool in host.tools if tool.for_model][:1], []):
        async with aclosing(model.stream(messages, tools, max_tokens=1)) as stream:
            async for _ in stream:
                pass
