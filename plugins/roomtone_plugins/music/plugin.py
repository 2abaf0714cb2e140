from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

from pydantic import field_validator

from roomtone import (
    Host,
    Intent,
    RoomtoneError,
    Settings,
    SetupStep,
    Tool,
    hookimpl,
    join_with_and,
)
from roomtone_plugins.console.api import Section
from roomtone_plugins.music import ducking, mpris
from roomtone_plugins.music.control import Controller, stop_intents
from roomtone_plugins.music.library import Library
from roomtone_plugins.music.mpd import Mpd, fields, split_address
from roomtone_plugins.music.player import Player
from roomtone_plugins.music.players import Players
from roomtone_plugins.music.playing import Jukebox
from roomtone_plugins.music.section import music_section


class MusicSettings(Settings):
    mpd: str = ""
    """Where MPD listens, as HOST:PORT. Without it, only other players can be controlled."""
    key_file: str = ""
    """A file with MPD's password, if it has one, in place of the variable MPD_PASSWORD."""

    @field_validator("mpd")
    @classmethod
    def _is_an_address(cls, address: str) -> str:
        if address := address.strip():
            split_address(address)
        return address


class Music:
    def __init__(self, host: Host) -> None:
        settings = host.settings(MusicSettings)
        key_file = settings.key_file and str(host.folder / Path(settings.key_file).expanduser())
        self.mpd = Mpd(settings.mpd, key_file) if settings.mpd else None
        self.library = Library(self.mpd) if self.mpd else None
        self.players = Players(self.mpd, next(iter(host.gather("find_house")), None))
        self.is_set_up = bool(self.mpd or self.players.house)
        self.ducker = ducking.Ducker(host, self.players)
        controller = Controller(self.players, self.ducker)
        jukebox = Jukebox(self.library, controller, patient=not host.live)
        self.tools = [jukebox.tool(), *controller.tools()]
        self.intents = [jukebox.intent(self.tools[0]), *stop_intents(self.tools[1])]
        self._host = host

    async def follow_library(self) -> None:
        """Keep the library's names up to date. This service's health stands for MPD's."""
        assert self.library
        with nullcontext() if self._host.live else self._host.finding_tools():
            await self.library.refresh()
        while self._host.live:
            await self.library.changed()
            await self.library.refresh()

    async def follow_desktop(self) -> None:
        """With nothing set up, the tools are on offer for as long as there is a player."""
        with ExitStack() as finding, ExitStack() as offering:
            finding.enter_context(self._host.finding_tools())

            def found(players: Sequence[Player]) -> None:
                if players and not (self.players.desktop or self.is_set_up):
                    offering.enter_context(self._host.offer_tools(self.tools))
                elif not players:
                    offering.close()
                self.players.desktop = players
                finding.close()

            try:
                await mpris.follow_players(found)
            except mpris.NoBusError:
                pass  # The variable outlives a desktop, as in an old terminal multiplexer.
            finally:
                self.players.desktop = ()

    async def check_mpd(self) -> str:
        if not self.mpd:
            return "MPD is not set up, so music cannot be asked for by name."
        answer = dict(fields(await self.mpd.ask(["stats"], ["status"])))
        if not (count := int(answer.get("songs", 0))):
            raise RoomtoneError("MPD has no songs. Check its music_directory, and run: mpc update")
        if "error" in answer:
            raise RoomtoneError(f"MPD can't play: {answer['error']}. Check its audio_output.")
        return f"MPD at {self.mpd.address} has {count:,} song{'s' * (count > 1)}."

    async def check(self) -> str:
        finding, names = await self.check_mpd(), list[str]()
        if mpris.has_session_bus():
            with suppress(mpris.NoBusError):
                async with mpris.open_bus() as bus:
                    names = [player.name for player in await mpris.list_players(bus)]
        return f"{finding} On the desktop: {join_with_and(names) or 'no player is open'}."


def _music(host: Host) -> Music | None:
    """None where there can be no player, which spares making the tools."""
    is_possible = (
        host.settings(MusicSettings).mpd or mpris.has_session_bus() or host.gather("find_house")
    )
    return host.shared(Music) if is_possible else None


@hookimpl
def register_settings() -> type[Settings]:
    return MusicSettings


@hookimpl
def register_migrations() -> list[str]:
    return ducking.MIGRATIONS


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    music = _music(host)
    return music.tools if music and music.is_set_up else []


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    return music.intents if (music := _music(host)) else []


@hookimpl(optionalhook=True)
def register_sections(host: Host) -> list[Section]:
    music = _music(host)
    return [music_section(music.players, music.ducker)] if music else []


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    if not (music := _music(host)):
        return {}
    services = {
        "library": (music.follow_library, bool(music.mpd)),
        "desktop": (music.follow_desktop, mpris.has_session_bus()),
        "ducking": (music.ducker.run, host.live),
    }
    return {name: service for name, (service, is_wanted) in services.items() if is_wanted}


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    return {"music": music.check} if (music := _music(host)) else {}


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    music, address = _music(host), host.settings(MusicSettings).mpd
    trial = music.check_mpd if music else None
    return [
        SetupStep(
            key="mpd",
            question="If you play music with MPD, where does it listen?"
            " For example, localhost:6600.",
            label="MPD's address",
            hint="Such as localhost:6600. Without MPD, it controls the desktop's player.",
            trial=trial,
        ),
        SetupStep(
            key="key_file",
            question="Which file holds MPD's password, if it has one?",
            label="Password",
            hint="Only if MPD asks for one.",
            sent_to=[address] if address else [],
            variables=["MPD_PASSWORD"],
            trial=trial,
        ),
    ]
