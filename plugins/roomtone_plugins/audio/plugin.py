from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import trio

from roomtone import (
    AudioDevice,
    Host,
    Providers,
    Settings,
    SetupStep,
    hookimpl,
)
from roomtone_plugins.audio.checks import DeviceChecks
from roomtone_plugins.audio.device import PortAudioDevice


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


def _checks(host: Host) -> DeviceChecks | None:
    settings = host.settings(AudioSettings)
    return (
        DeviceChecks(settings.input, settings.output) if settings.provider == "portaudio" else None
    )


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    if not (checks := _checks(host)):
        return {}
    return {"microphone": checks.check_microphone, "speaker": checks.check_speaker}


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    if not (checks := _checks(host)):
        return []
    return [
        SetupStep(
            key="input",
            question="Which microphone?",
            choices=checks.microphones,
            before_trial="Say a few words now.",
            trial=checks.hear_speech,
        ),
        SetupStep(
            key="output",
            question="Which speaker?",
            choices=checks.speakers,
            before_trial="You should hear a tone.",
            trial=checks.play_tone,
        ),
    ]
