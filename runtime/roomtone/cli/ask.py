"""`roomtone ask`: typed turns, through the running assistant if there is one."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from roomtone.api import client
from roomtone.cli.invocation import Invocation
from roomtone.cli.printing import Printer
from roomtone.errors import RoomtoneError
from roomtone.exchange import checked_request
from roomtone.storage.instance import Address, Instance

Asker = Callable[[str], Awaitable[object]]


async def ask(invocation: Invocation, text: str | None) -> None:
    printer = Printer(invocation, dialogue=False)
    # The running assistant has its own settings, so --set can only mean this process.
    address = None if invocation.overrides else Instance(invocation.paths).find()
    async with _remote(address, printer) if address else _local(invocation, printer) as take_turn:
        if text is not None:
            await take_turn(checked_request(text))
        else:
            while request := await invocation.read_request():
                await take_turn(request)
    if printer.failure:
        raise RoomtoneError(printer.failure)


@asynccontextmanager
async def _remote(address: Address, printer: Printer) -> AsyncIterator[Asker]:
    conversation = secrets.token_hex(8)
    async with client.connect(address) as assistant:

        async def take_turn(text: str) -> None:
            async with assistant.ask(text, conversation) as records:
                async for record in records:
                    printer.show(record)

        yield take_turn


@asynccontextmanager
async def _local(invocation: Invocation, printer: Printer) -> AsyncIterator[Asker]:
    from roomtone.app import Mode
    from roomtone.channels.handles import Conversation
    from roomtone.cli.startup import make_app

    with make_app(invocation, Mode.COMMAND) as app:
        app.bus.observe(lambda event: printer.show(event.record()))
        async with app.running():
            yield Conversation(app.open_channel("typed"), None).ask
