from collections.abc import Awaitable, Callable
from contextlib import aclosing, nullcontext

from roomtone import Host, Message, Model, Providers, Responder, Settings, events, hookimpl
from roomtone_plugins.brain import prompt
from roomtone_plugins.brain.responder import Brain


class BrainSettings(Settings):
    provider: str = "agent"
    """What answers when no intent does, or `none`."""


@hookimpl
def register_settings() -> type[Settings]:
    return BrainSettings


@hookimpl
def register_responder(host: Host) -> Providers[Responder]:
    return {"agent": lambda: nullcontext(Brain(host))}


@hookimpl
def register_services(host: Host) -> list[Callable[[], Awaitable[None]]]:
    async def warm_up() -> None:
        """Have each newly started model read the fixed part of the prompt before it is needed."""
        with host.subscribe() as happenings:
            async for event in happenings:
                if event == events.Health("llm", "ok"):
                    model = await host.model()
                    if host.live and model.needs_warming:
                        await _read_prompt(host, model)
                    host.emit(events.ModelReady(model.name))

    return [warm_up]


async def _read_prompt(host: Host, model: Model) -> None:
    tools = host.tools if model.calls_tools else []
    messages = prompt.build(host.name, [Message("user", "Hello.")], tools=bool(tools))
    async with aclosing(model.stream(messages, tools, max_tokens=1)) as stream:
        async for _ in stream:
            pass
