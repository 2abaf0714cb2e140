"""What PulseAudio or PipeWire knows and PortAudio does not: real device names, and routing.

Everything here goes through `pactl`, and finds nothing where that is missing.
"""

import json
import os
import re
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from subprocess import DEVNULL, PIPE
from typing import Any, NamedTuple

import trio

from roomtone import events
from roomtone_plugins.audio.streams import SERVER_BRIDGE, choose

_ROUTING_EVENT = re.compile(rb"'(new|remove)' on (source|sink) |'change' on (server|source-output)")
_ALSA_BRIDGES = {"default", "pulse", "pipewire"}


class Device(NamedTuple):
    name: str
    description: str


class Wanted(NamedTuple):
    """A room's devices, as its settings name them."""

    microphone: str = ""
    speaker: str = ""
    channel: str = events.FIRST_ROOM

    @property
    def table(self) -> str:
        return "audio" if self.channel == events.FIRST_ROOM else f"rooms.{self.channel}"


@dataclass(frozen=True)
class Route:
    """How to open the wanted devices: the names for PortAudio, and the server's behind them."""

    microphone: str
    speaker: str
    table: str
    """The table of the settings that chose them, to name in an error."""
    env: dict[str, str] = field(default_factory=dict)
    names: tuple[list[str], list[str]] = field(default=([], []), compare=False)


async def plan(room: Wanted) -> Route:
    microphone, speaker, table = room.microphone, room.speaker, room.table
    if not (server := await _ask("info")):
        return Route(microphone, speaker, table)
    env: dict[str, str] = {}

    async def resolve(kind: str, wanted: str) -> tuple[str, list[str]]:
        variable = f"PULSE_{kind.upper()}"
        devices = await _ask("list", f"{kind}s") or []
        devices.sort(key=lambda device: device["name"].endswith(".monitor"))
        labels = [str(d[key]) for d in devices for key in ("description", "name")]
        offered = [d["description"] for d in devices if not d["name"].endswith(".monitor")]
        if not wanted or wanted.lower() in _ALSA_BRIDGES:
            env[variable] = os.environ.get(variable) or server[f"default_{kind}_name"] or ""
        elif (index := choose(wanted, labels)) is not None:
            env[variable] = devices[index // 2]["name"]
            return SERVER_BRIDGE, offered
        return wanted, offered

    microphone, sources = await resolve("source", microphone)
    speaker, sinks = await resolve("sink", speaker)
    return Route(microphone, speaker, table, {k: v for k, v in env.items() if v}, (sources, sinks))


async def records_own_speaker(pid: int, route: Route) -> bool:
    """With the microphone gone, the server quietly moves its streams to the speaker's monitor."""
    if "PULSE_SINK" not in route.env:
        return False
    source = await in_use(pid, "source")
    return source is not None and source.name == f"{route.env['PULSE_SINK']}.monitor"


async def in_use(pid: int, kind: str) -> Device | None:
    """The source or sink that a process's stream is really joined to."""
    streams = await _ask("list", "source-outputs" if kind == "source" else "sink-inputs") or []
    ours = {s[kind] for s in streams if s["properties"].get("application.process.id") == str(pid)}
    devices = await _ask("list", f"{kind}s") or []
    return next((Device(d["name"], d["description"]) for d in devices if d["index"] in ours), None)


async def others_playing(pid: int, sink: str) -> frozenset[int]:
    """The streams of other programs that are running on the sink, if our own is not elsewhere."""
    streams = await _ask("list", "sink-inputs") or []
    ours = [s for s in streams if s["properties"].get("application.process.id") == str(pid)]
    if not (others := [s for s in streams if s not in ours and not s["corked"]]):
        return frozenset()
    index = next((d["index"] for d in await _ask("list", "sinks") or [] if d["name"] == sink), None)
    is_shared = all(stream["sink"] == index for stream in ours)
    return frozenset(s["index"] for s in others if is_shared and s["sink"] == index)


async def watch(
    on_change: Callable[[], Awaitable[None]], on_playback: Callable[[], Awaitable[None]]
) -> None:
    """Call back whenever devices or routes may have changed, or what programs are playing."""
    while shutil.which("pactl"):
        async with output_of("pactl", "subscribe") as lines:
            await _subscribed(lines)
            await on_change()  # What changed before now was never announced.
            await on_playback()
            async for text in lines:
                if b" on sink-input " in text:
                    await on_playback()
                if _ROUTING_EVENT.search(text):
                    await on_change()
        await trio.sleep(5)


@asynccontextmanager
async def output_of(*command: str) -> AsyncIterator[trio.abc.ReceiveStream]:
    """Run one of the sound server's programs, and kill it on leaving."""
    process = await trio.lowlevel.open_process(
        command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL, env=_env()
    )
    assert process.stdout
    try:
        async with process.stdout as output:
            yield output
    finally:
        process.kill()
        with trio.move_on_after(1, shield=True):
            await process.wait()


async def _subscribed(lines: trio.abc.ReceiveStream) -> None:
    """`pactl` does not say when it has subscribed, but from then on it reports other clients."""
    for _ in range(10):
        await _ask("info")
        with trio.move_on_after(0.2):
            await lines.receive_some()
            return


async def _ask(*question: str) -> Any:
    with trio.move_on_after(1.5), suppress(OSError, ValueError):
        answer = await trio.run_process(
            ["pactl", "--format=json", *question],
            capture_stdout=True,
            stderr=DEVNULL,
            check=False,
            env=_env(),
        )
        return json.loads(answer.stdout)
    return None


def _env() -> dict[str, str]:
    # Other locales translate events and put commas in numbers.
    return {**os.environ, "LC_ALL": "C"}
