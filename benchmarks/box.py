"""The face over a link of 50 kB/s: frames a second, how soon a state shows, and processor time.

The kernel, the plugin and the firmware are real. The engines are scripted, and the voice is a
recording of people talking.
"""

import itertools
import tempfile
import time
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import trio

from benchmarks.recordings import parser, trimmed, verdict
from roomtone import Card
from roomtone.events import Event
from roomtone.testing import Assistant, plugin
from roomtone_bridge import THEMES, Link
from roomtone_bridge.connection import Connection
from roomtone_bridge.protocol import Kind
from tests.rigs.board import Board, until

RATE = 50_000
REPLY = "The weather in São Paulo is mild, with a light breeze and some rain after four. " * 20
INVITE = Card("invite", "Pixel", "Shall we pick a new look for your box?", choices=("Join", "No"))


@contextmanager
def deliveries():
    """For each frame that changed the panel: when it was drawn, and when acknowledged."""
    frames, drawn_at = [], 0
    show, deliver = Link.show, Connection.deliver

    def noting_show(link, *picture):
        nonlocal drawn_at
        drawn_at = time.monotonic()
        show(link, *picture)

    async def noting_deliver(connection, orders):
        drawn, lost = drawn_at, await deliver(connection, orders)
        if not lost and any(order.kind is Kind.RECTANGLE for order in orders):
            frames.append((drawn, time.monotonic()))
        return lost

    with (
        patch.object(Link, "show", noting_show),
        patch.object(Connection, "deliver", noting_deliver),
    ):
        yield frames


@asynccontextmanager
async def running(speech, *, with_board):
    with ExitStack() as stack:
        folder, hosts = Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        options = {"helper": plugin(register_tools=lambda host: hosts.append(host))}
        settings = []
        if with_board:
            settings = [f"box.port={stack.enter_context(Board(folder, rate=RATE)).port}"]
            options["real"] = {"box"}
        assistant = Assistant(folder, *settings, **options)
        levels = itertools.cycle(speech)

        async def write(audio):
            assistant.device._outgoing += itertools.islice(levels, round(audio.seconds / 0.032))

        assistant.device.write = write
        async with assistant.running():
            await until(lambda: assistant.named("box") or not with_board)
            await trio.sleep(1)
            yield assistant, hosts[0]


async def share_of_a_core(seconds):
    """Of the thread that runs the assistant. The stand-in for the cable has its own."""
    before = time.thread_time()
    await trio.sleep(seconds)
    return (time.thread_time() - before) / seconds


@asynccontextmanager
async def speaking(assistant):
    assistant.model.will(REPLY)
    assistant.nursery.start_soon(assistant.controls.tell, "Go on.")
    await until(lambda: assistant.state == "speaking")
    yield
    await assistant.controls.stop("benchmark")


async def delays(assistant, host, frames):
    """From each change of state to the acknowledgement of the first frame that was drawn after."""
    changes = []

    async def note():
        with host.subscribe() as events:
            async for event in events:
                if event.event in ("state", "card", "card_gone"):
                    changes.append(time.monotonic() - (Event().t - event.t) - 0.001)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(note)
        await trio.sleep(0.5)
        assistant.model.will([0.6, "It is mild today, with a light breeze and some rain later."])
        await assistant.controls.summon()
        await trio.sleep(0.6)
        await assistant.exchange("Jarvis, how does it look?")
        await assistant.controls.stop("benchmark")
        for muted in (True, False):
            await trio.sleep(0.6)
            await assistant.controls.mute(muted)
        await trio.sleep(0.6)
        with host.show(INVITE):
            await trio.sleep(0.6)
        await trio.sleep(0.6)
        nursery.cancel_scope.cancel()
    return [1000 * (next(shown for drawn, shown in frames if drawn >= at) - at) for at in changes]


async def main(speech, seconds):
    async with running(speech, with_board=False) as (assistant, _):
        bare_idle = await share_of_a_core(seconds)
        async with speaking(assistant):
            bare_speaking = await share_of_a_core(seconds)
    with deliveries() as frames:
        async with running(speech, with_board=True) as (assistant, host):
            idle = await share_of_a_core(seconds) - bare_idle
            verdict("Processor, idle", f"{idle:.1%} more than with no board", "5%", idle < 0.05)
            for theme in THEMES:
                await assistant.typed.ask(f"Use the {theme} theme.")
                late = await delays(assistant, host, frames)
                figure = f"median {np.median(late):.0f} ms, at most {max(late):.0f}, of {len(late)}"
                verdict(f"{theme}: a change of state shows", figure, "150 ms", max(late) <= 150)
                async with speaking(assistant):
                    before = len(frames)
                    load = await share_of_a_core(seconds) - bare_speaking
                    rate = (len(frames) - before) / seconds
                verdict(f"{theme}: speaking", f"{rate:.1f} frames a second", "25", rate >= 25)
                verdict(f"{theme}: processor, speaking", f"{load:.1%} more", "5%", load < 0.05)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=20, help="of each measurement")
    given = arguments.parse_args()
    talk = np.concatenate([trimmed(clip) for clip in given.recordings.clips("commands/*")[:20]])
    blocks = talk[: len(talk) // 512 * 512].reshape(-1, 512)
    trio.run(main, (np.sqrt(np.mean(blocks**2, axis=1)) + 1e-6).tolist(), given.seconds)
