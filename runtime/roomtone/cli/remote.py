"""`roomtone stop`, `mute`, `unmute` and `status`."""

from contextlib import closing
from dataclasses import asdict

from roomtone.api import client
from roomtone.cli.invocation import Invocation
from roomtone.errors import NotRunningError
from roomtone.storage.instance import Address, Instance


def _running(invocation: Invocation) -> Address:
    if address := Instance(invocation.paths).find():
        return address
    raise NotRunningError


async def stop(invocation: Invocation) -> None:
    async with client.connect(_running(invocation)) as assistant:
        await assistant.stop("command")
    invocation.report("stopped", "Stopped.", by="command")


async def mute(invocation: Invocation, muted: bool, room: str) -> None:
    if address := Instance(invocation.paths).find():
        async with client.connect(address) as assistant:
            await assistant.mute(muted, room)
            problems = (await assistant.status()).problems.items()
            later = next((why for part, why in problems if part.split()[-1] == "mute"), "")
    else:
        from roomtone.app import Mode
        from roomtone.cli.startup import make_app

        with make_app(invocation, Mode.COMMAND) as app, closing(app.store):
            for each in app.rooms_named(room):
                await each.save_mute(muted)
        later = "Roomtone is not running, and will start that way."
    done = "Muted." if muted else "Unmuted."
    invocation.report("mute", f"{done} {later}".strip(), muted=muted)


async def status(invocation: Invocation) -> None:
    async with client.connect(_running(invocation)) as assistant:
        now = await assistant.status()
    lines = [f"{now.name.title()}: {now.state.replace('_', ' ')}"]
    for channel, room in now.rooms.items():
        lines.append(f"  {room.title or channel}: {room.state.replace('_', ' ')}")
    lines += [f"  {part}: {problem}" for part, problem in now.problems.items()]
    lines += [f"  downloading {name}: {share or 0:.0%}" for name, share in now.downloads.items()]
    lines += [f"  {card.title} {card.text}".rstrip() for card in now.cards.values()]
    invocation.report("status", "\n".join(lines), **asdict(now))
