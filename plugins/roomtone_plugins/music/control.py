"""The tools that pause, skip and turn up whatever is playing, and say what that is."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, Literal

import trio
from pydantic import Field

from roomtone import (
    Effect,
    Intent,
    MissingError,
    Result,
    RoomtoneError,
    SlotType,
    Subject,
    Tool,
    Turn,
    asks_to_stop,
    is_percent_word,
    parse_level,
    tool,
)
from roomtone_plugins.music import examples
from roomtone_plugins.music.ducking import COARSEST_STEP, Ducker
from roomtone_plugins.music.house import HousePlayer
from roomtone_plugins.music.player import Command, Player, State
from roomtone_plugins.music.players import Players, Seen

STEP = 10
SETTLE_SECONDS = 2
MUSIC = Subject("music")
NOTHING = "Nothing is playing."
_OWN_VOICE = re.compile(
    r"(?i)\b(?:speak\w*|talk\w*|voice|yourself|your|you(?:'re| are)|hear you)\b"
)

Action = Literal[Command, "stop", "louder", "quieter", "volume"]
_PHRASES: dict[Action, str] = {
    "next": "skip to the next track",
    "previous": "go back a track",
    "restart": "start the track again",
    "unshuffle": "stop shuffling",
    "louder": "turn the music up",
    "quieter": "turn the music down",
    "volume": "set the music's volume",
}


class Controller:
    def __init__(self, players: Players, ducker: Ducker) -> None:
        self._players = players
        self._ducker = ducker

    async def is_paused(self) -> bool:
        """MPD has something to go on with."""
        return bool(self._players.mpd and (await self._players.mpd.read()).playback == "paused")

    async def started(self) -> None:
        mpd = self._players.mpd
        assert mpd
        self._players.last = mpd.key
        await mpd.check_playing()

    async def obey(self, action: Action, percent: int | None, name: str, turn: Turn) -> Result:
        if action in {"pause", "stop"} and not name and asks_to_stop(turn.request):
            # It may have been meant for anything, so it reaches no other room, and never complains.
            sounding = await self._players.sounding(turn)
            return await self._pause(action, sounding) if sounding else Result("")
        chosen = await self._players.choose(name, turn, paused=action == "resume")
        player, state = chosen[0]
        if action == "pause" or action == "stop":
            sounding = [each for each in chosen if each.state.playing]
            return await self._pause(action, sounding) if sounding else Result(NOTHING)
        if action == "louder" or action == "quieter" or action == "volume":
            return await self._change_volume(chosen[0], action, percent)
        if action == "resume":
            return await self._resume(player, state)
        if state.playback == "stopped":
            return Result(NOTHING)
        self._players.last = player.key
        await player.obey(action)
        if action in {"next", "previous"}:
            after = await _settled(player, lambda now: _place(now) != _place(state))
            if after and after.playback == "stopped":
                return Result("That was the last track.", MUSIC)
            if not after:
                return Result(f"{player.name} is still on the same track.", MUSIC)
            back: Command = "next" if action == "previous" else "previous"
            said = f"{after.song}." if after.song else "Done."
            return Result(said, MUSIC, partial(_undo, [player], back, f"Back to {state.song}."))
        replies = {"restart": "From the beginning.", "shuffle": "Shuffle is on."}
        return Result(replies.get(action, "Shuffle is off."), MUSIC)

    async def _pause(self, action: Action, sounding: list[Seen]) -> Result:
        """To stop is to pause too, because a real stop loses the place."""
        players = [each.player for each in sounding]
        self._players.last = players[0].key
        for player in players:
            if (await player.read()).playing:  # It may be the previous player under another name.
                await player.obey("pause")
            if not await _settled(player, lambda now: not now.playing):
                raise RoomtoneError(f"{player.name} did not {action}.")
        undo = partial(_undo, players, "resume", "Playing again.")
        return Result("Paused." if action == "pause" else "Stopped.", MUSIC, undo)

    async def _resume(self, player: Player, state: State) -> Result:
        if state.playing:
            return Result("It's already playing.", MUSIC)
        await player.obey("resume")
        if not await _settled(player, lambda now: now.playing):
            raise RoomtoneError(f"{player.name} has nothing to play.")
        self._players.last = player.key
        return Result("Playing.", MUSIC, partial(_undo, [player], "pause", "Paused again."))

    async def _change_volume(self, seen: Seen, action: Action, percent: int | None) -> Result:
        player, state = seen
        if (before := self._ducker.usual_volume(player, state)) is None:
            raise RoomtoneError(f"I can't change the volume of {player.name}.")
        if action != "volume":
            percent = before + (percent or STEP) * (1 if action == "louder" else -1)
        elif percent is None:
            raise MissingError("percent", "To what level?")
        said = await self._set_volume(player, min(max(percent, 0), 100))
        return Result(said, MUSIC, partial(self._set_volume, player, before))

    async def _set_volume(self, player: Player, percent: int) -> str:
        before = (await player.read()).volume
        level = await self._ducker.set_usual_volume(player, percent)

        def has_moved(now: State) -> bool:
            is_near = now.volume is not None and abs(now.volume - level) <= COARSEST_STEP
            return now.volume == level or (is_near and now.volume != before)

        if not await _settled(player, has_moved):
            raise RoomtoneError(f"{player.name} doesn't let me change its volume.")
        return f"Music volume {percent} percent."

    async def _instead_of_volume(self, own: Mapping[str, Any], turn: Turn) -> dict[str, Any] | None:
        """Over music, "turn it up" is about the music, and "speak up" is not."""
        if _OWN_VOICE.search(turn.request) or not await self._players.sounding(turn):
            return None
        if not own.get("by"):
            return {"action": "volume", "percent": own["percent"]}
        return {
            "action": "louder" if own["percent"] > 0 else "quieter",
            "percent": abs(own["percent"]),
        }

    async def tell(self, name: str, turn: Turn) -> Result:
        player, state = (await self._players.choose(name, turn))[0]
        if state.playback == "stopped":
            return Result(NOTHING)
        is_elsewhere = isinstance(player, HousePlayer) and player.key not in {
            each.key for each in self._players.here(turn)
        }
        album = f", from {state.album}" * (state.album not in {"", state.title})
        song = f"{state.song}{album}" if state.song else "something with no title"
        if not state.playing:
            return Result(f"{player.name if is_elsewhere else 'It'} is paused on {song}.", MUSIC)
        return Result(
            f"{player.name} is playing {song}." if is_elsewhere else f"This is {song}.", MUSIC
        )

    def tools(self) -> list[Tool]:
        players = self._players
        named = SlotType(
            parse=players.parse, takes=players.takes, samples=("Spotify", "the kitchen speaker")
        )

        @tool(
            ability="pause and skip music",
            phrase=_phrase,
            examples=examples.CONTROL,
            counter_examples=examples.NOT_CONTROL,
            instead_of={"set_volume": self._instead_of_volume},
        )
        async def control_media(
            turn: Turn,
            action: Annotated[Action, _UNSPOKEN],
            percent: Annotated[int | None, Field(ge=0, le=100), _PERCENT] = None,
            player: Annotated[str, named] = "",
        ) -> Result:
            """Pause, resume or skip the music, or change its volume.

            `percent` is the level for "volume", or the step for "louder" and "quieter". Give
            `player` only if the user names a player or a room.
            """
            return await self.obey(action, percent, player, turn)

        @tool(
            effect=Effect.NONE,
            ability="say what song is playing",
            examples=examples.NOW_PLAYING,
            counter_examples=examples.NOT_NOW_PLAYING,
        )
        async def now_playing(turn: Turn, player: Annotated[str, named] = "") -> Result:
            """Say which song is playing, with its artist and album."""
            return await self.tell(player, turn)

        return [control_media, now_playing]


def stop_intents(control_media: Tool) -> list[Intent]:
    """The kernel passes these on only when it has nothing of its own to stop."""
    return [
        Intent(control_media, ["pause"], lambda _: {"action": "pause"}),
        Intent(
            control_media, ["(stop|quiet|be quiet|silence|shut up)"], lambda _: {"action": "stop"}
        ),
    ]


_PERCENT = SlotType(
    parse=parse_level,
    takes=is_percent_word,
    ask="To what level?",
    samples=("40 percent", "five", "70"),
)
_UNSPOKEN = SlotType(takes=lambda word: False)
"""The wording as a whole gives the action."""


def _phrase(action: Action, percent: int | None, player: str) -> str:
    amount = f" {'to' if action == 'volume' else 'by'} {percent} percent" * (percent is not None)
    return f"{_PHRASES.get(action, f'{action} the music')}{amount}{f' on {player}' * bool(player)}"


def _place(state: State) -> tuple[str, str, bool]:
    return state.track, state.title, state.playback == "stopped"


async def _settled(player: Player, is_done: Callable[[State], bool]) -> State | None:
    """A player may agree to a command and do it later, or never. None if it has not."""
    with trio.move_on_after(SETTLE_SECONDS):
        while not is_done(state := await player.read()):  # noqa: ASYNC110
            await trio.sleep(0.05)
        return state
    return None


async def _undo(players: list[Player], command: Command, said: str) -> str:
    for player in players:
        await player.obey(command)
    return said
