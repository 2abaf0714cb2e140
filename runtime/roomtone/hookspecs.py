"""Every hook. Hooks are synchronous and only register objects; async work lives on those.

`host` is the calling plugin's own `Host`. An implementation may leave the argument out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
    from typing import TextIO

    import click
    from fastapi import APIRouter
    from starlette.types import ASGIApp

    from roomtone import protocols as p
    from roomtone.channels.room_handle import RoomAudio
    from roomtone.hearing.judges import Judge
    from roomtone.host import Host
    from roomtone.loading.setup_steps import SetupStep
    from roomtone.storage.settings import Settings
    from roomtone.tools.tool import Tool
    from roomtone.understanding.intents import Intent

hookimpl = pluggy.HookimplMarker("roomtone")
hookspec = pluggy.HookspecMarker("roomtone")


@hookspec
def register_hookspecs() -> object:
    """A module of the plugin's own hooks, marked with `hookspec`. See `Host.gather`.

    Those who implement one use `hookimpl(optionalhook=True)`, to load without that plugin too.
    """


@hookspec
def register_settings() -> type[Settings]:
    """The plugin's table of settings, which is named after the plugin. See `Host.settings`."""


@hookspec
def register_migrations() -> Sequence[str]:
    """SQL statements that make the plugin's tables. Each runs once, in order: only append."""


@hookspec
def register_audio(host: Host) -> p.Providers[p.AudioDevice]:
    """Microphones and speakers, chosen by `audio.provider`."""


@hookspec
def register_room_audio(host: Host) -> Mapping[str, RoomAudio]:
    """How to open the devices of a `[rooms.NAME]`, by kind: `local` or `satellite`."""


@hookspec
def register_echo_canceller(host: Host) -> p.Providers[p.EchoCanceller]:
    """Echo cancellers, chosen by `echo.provider`."""


@hookspec
def register_voice_detector(host: Host) -> p.Providers[p.VoiceDetector]:
    """Voice activity detectors, chosen by `vad.provider`."""


@hookspec
def register_recogniser(host: Host) -> p.Providers[p.Recogniser]:
    """Speech recognisers, chosen by `stt.provider`. They hear all speech, addressed or not."""


@hookspec
def register_second_recogniser(host: Host) -> p.Providers[p.Recogniser]:
    """Slower and better ones, each named after the local recogniser whose doubts it settles."""


@hookspec
def register_remote_recogniser(host: Host) -> p.Providers[p.Recogniser]:
    """Recognisers elsewhere, chosen by `stt.provider`. They get only what was addressed to it."""


@hookspec
def register_encoder(host: Host) -> p.Providers[p.Encoder]:
    """Sentence encoders, by which skills are matched by meaning. Chosen by `meaning.provider`."""


@hookspec
def register_responder(host: Host) -> p.Providers[p.Responder]:
    """What answers when no skill or intent does, chosen by `brain.provider`."""


@hookspec
def register_model(host: Host) -> p.Providers[p.Model]:
    """Language models, chosen by `llm.provider`."""


@hookspec
def register_voice(host: Host) -> p.Providers[p.Voice]:
    """Voices, chosen by `tts.provider`."""


@hookspec
def register_remote_voice(host: Host) -> p.Providers[p.Voice]:
    """Voices elsewhere, chosen by `tts.provider`. When one fails, a local voice speaks."""


@hookspec
def register_judges(host: Host) -> Iterable[Judge]:
    """Judges of each transcript. They also see provisional ones, so they must have no effects."""


@hookspec
def register_tools(host: Host) -> Iterable[Tool]:
    """Skills, and tools for intents and the model. A name can be taken only once."""


@hookspec
def register_intents(host: Host) -> Iterable[Intent]:
    """Exact templates that call a tool without the model. They are tried before any skill."""


@hookspec
def register_speech_filters(host: Host) -> Iterable[Callable[[], p.SpeechFilter]]:
    """Factories of filters. Each reply passes through a new one of each."""


@hookspec
def register_pronunciations(host: Host) -> Iterable[Callable[[str], str]]:
    """Rewrites of each clause for the voice alone, such as "$5" to "five dollars"."""


@hookspec
def register_context(host: Host) -> Iterable[p.ContextSource]:
    """Functions that give the model what bears on a request, or "". It is trusted and private."""


@hookspec
def register_phrases(host: Host) -> Iterable[str]:
    """Fixed phrases to synthesise at start-up, so that they play at once."""


@hookspec
def register_services(host: Host) -> Mapping[str, Callable[[], Awaitable[None]]]:
    """Async functions, by name, to run beside it. One that raises is restarted with backoff."""


@hookspec
def register_routes(host: Host) -> APIRouter:
    """Routes under /api, behind the kernel's token, Host and Origin checks."""


@hookspec
def register_pages(host: Host) -> Mapping[str, ASGIApp]:
    """Static pages, by the path that they are served under. They need no token, so hold no data."""


@hookspec
def register_checks(host: Host) -> Mapping[str, Callable[[], Awaitable[str]]]:
    """Checks for `roomtone doctor`, by title. Each returns a finding or raises `RoomtoneError`."""


@hookspec
def register_setup(host: Host) -> Iterable[SetupStep]:
    """Questions for `roomtone setup` and the Settings page. Each sets one of its settings."""


@hookspec
def register_restart_warnings(host: Host) -> Iterable[Callable[[], Awaitable[Iterable[str]]]]:
    """Each gives a sentence for any work that a restart would disturb, and that shows no card."""


@hookspec
def register_commands() -> Iterable[click.Command]:
    """Subcommands of `roomtone`.

    So that `--help` need not import every plugin, put this hook in a light module of its own, and
    name that in the entry-point group `roomtone.commands`.
    """


@hookspec
def register_view() -> Callable[[p.Controls, TextIO | None], Awaitable[None]]:
    """The foreground of `roomtone`, which exits when this returns.

    It is handed the controls and a screen whose writes never block (None under `--json`).
    """
