from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import trio

from roomtone import AudioDevice, Capture, Host, Providers, RoomtoneError, Settings, hookimpl
from roomtone_plugins.audio import sound_server
from roomtone_plugins.audio.device import PortAudioDevice
from roomtone_plugins.audio.link import open_link


class AudioSettings(Settings):
    provider: str = "portaudio"
    """Which engine captures and plays sound, or `none`."""
    input: str = ""
    """The microphone's name, or a part of it. Empty means the system's default."""
    output: str = ""
    """The speaker's name, or a part of it. Empty means the system's default."""


@hookimpl
def register_settings() -> type[Settings]:
    return AudioSettings


@hookimpl
def register_audio(host: Host) -> Providers[AudioDevice]:
    settings = host.settings(AudioSettings)

    @asynccontextmanager
    async def portaudio() -> AsyncIterator[AudioDevice]:
        device = PortAudioDevice(settings.input, settings.output, host.emit)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(device.run)
            await device.tried.wait()
            yield device
            nursery.cancel_scope.cancel()

    return {"portaudio": portaudio}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    settings = host.settings(AudioSettings)

    async def microphone() -> str:
        captures: list[Capture] = []
        route = await sound_server.plan(settings.input, settings.output)
        async with open_link(route, captures.append) as link:
            if isinstance(stream := link.opened.microphone, str):
                raise RoomtoneError(stream)
            await link.start()
            await trio.sleep(1)
            if await sound_server.records_own_speaker(link.opened.pid, route):
                raise RoomtoneError("It is only the speaker's own monitor. Plug a microphone in.")
        if not any(capture.heard.any() for capture in captures):
            raise RoomtoneError(
                f"{stream.name} is silent. Unmute it, or give this program permission to use it."
            )
        return f"{route.env.get('PULSE_SOURCE', stream.name)}, {stream.rate} Hz"

    async def speaker() -> str:
        route = await sound_server.plan(settings.input, settings.output)
        async with open_link(route) as link:
            if isinstance(stream := link.opened.speaker, str):
                raise RoomtoneError(stream)
        return f"{route.env.get('PULSE_SINK', stream.name)}, {stream.rate} Hz"

    return (
        {"microphone": microphone, "speaker": speaker} if settings.provider == "portaudio" else {}
    )
