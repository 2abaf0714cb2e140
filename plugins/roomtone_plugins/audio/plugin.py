from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import trio

from roomtone import (
    AudioDevice,
    Host,
    Providers,
    RoomAudio,
    RoomHandle,
    Settings,
    SetupStep,
    hookimpl,
)
from roomtone_plugins.audio.checks import DeviceChecks
from roomtone_plugins.audio.device import PortAudioDevice
from roomtone_plugins.audio.sound_server import Wanted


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


def _first_room(host: Host) -> Wanted:
    settings = host.settings(AudioSettings)
    return Wanted(settings.input, settings.output)


def _devices_of(room: RoomHandle) -> Wanted:
    return Wanted(room.settings.input, room.settings.output, room.channel)


@asynccontextmanager
async def _open(host: Host, wanted: Wanted) -> AsyncIterator[AudioDevice]:
    device = PortAudioDevice(wanted, host.emit)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(device.run)
        await device.tried.wait()
        yield device
        nursery.cancel_scope.cancel()


@hookimpl
def register_audio(host: Host) -> Providers[AudioDevice]:
    return {"portaudio": lambda: _open(host, _first_room(host))}


@hookimpl
def register_room_audio(host: Host) -> dict[str, RoomAudio]:
    return {"local": lambda room: _open(host, _devices_of(room))}


def _checks(host: Host) -> DeviceChecks | None:
    is_ours = host.settings(AudioSettings).provider == "portaudio"
    return DeviceChecks(_first_room(host)) if is_ours else None


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    rooms = {"": _checks(host)} | {
        f"{room.title} ": DeviceChecks(_devices_of(room))
        for room in host.rooms
        if room.settings.input and room.settings.output
    }
    return {
        f"{title}{device}": check
        for title, checks in rooms.items()
        if checks
        for device, check in [
            ("microphone", checks.check_microphone),
            ("speaker", checks.check_speaker),
        ]
    }


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    if not (checks := _checks(host)):
        return []
    return [
        SetupStep(
            key="input",
            question="Which microphone?",
            section="Devices",
            label="Microphone",
            hint="To try it, you will be asked to say a few words.",
            choices=checks.microphones,
            before_trial="Say a few words now.",
            trial=checks.hear_speech,
        ),
        SetupStep(
            key="output",
            question="Which speaker?",
            label="Speaker",
            hint="To try it, it plays a tone.",
            choices=checks.speakers,
            before_trial="You should hear a tone.",
            trial=checks.play_tone,
        ),
    ]
