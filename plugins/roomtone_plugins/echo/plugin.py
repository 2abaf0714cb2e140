from contextlib import AbstractAsyncContextManager, nullcontext

from roomtone import EchoCanceller, Host, Judge, Providers, Settings, hookimpl
from roomtone_plugins.echo.judge import EchoJudge


class EchoSettings(Settings):
    provider: str = "webrtc"
    """Which engine cancels the speaker's echo, or `none` for a headset or a speakerphone."""


@hookimpl
def register_settings() -> type[Settings]:
    return EchoSettings


@hookimpl
def register_echo_canceller() -> Providers[EchoCanceller]:
    def webrtc() -> AbstractAsyncContextManager[EchoCanceller]:
        from roomtone_plugins.echo.mix import SharedSpeakerCanceller

        return nullcontext(SharedSpeakerCanceller())

    return {"webrtc": webrtc}


@hookimpl
def register_judges(host: Host) -> list[Judge]:
    return [EchoJudge(host.name)]
