"""What is playing, on the console's Home page."""

from roomtone import Record, ToolCall
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section, Slider
from roomtone_plugins.music.control import NOTHING
from roomtone_plugins.music.ducking import Ducker
from roomtone_plugins.music.players import Players, Seen, read_all

_PLAY = Action("Play", ToolCall("play_media", {}), [Input("name", "Artist, album or song")])


def music_section(players: Players, ducker: Ducker) -> Section:
    async def read() -> Contents:
        seen, faults = await read_all(players.all)
        return Contents(
            [_row(each, ducker) for each in seen if each.state.playback != "stopped"],
            empty="" if faults else NOTHING,
            add=_PLAY if players.mpd else None,
            problem=" ".join(map(str, faults.values())),
        )

    # A track ends, and another program pauses it, with no event here.
    return Section("music", "Now playing", read, icon="music", order=70, every=2)


def _row(seen: Seen, ducker: Ducker) -> Row:
    player, state = seen

    def control(action: str) -> ToolCall:
        reference = Record(player.key, "").reference
        return ToolCall("control_media", {"action": action, "player": reference})

    actions = [
        Action("Previous track", control("previous"), icon="previous"),
        Action("Pause", control("pause"), icon="pause")
        if state.playing
        else Action("Resume", control("resume"), icon="play"),
        Action("Next track", control("next"), icon="next"),
    ]
    if (volume := ducker.usual_volume(player, state)) is not None:
        actions.append(Action("Volume", control("volume"), [Slider("percent", "Volume", volume)]))
    where = f"{'Playing' if state.playing else 'Paused'} on {player.name}"
    detail = " · ".join(filter(None, [state.artist, where]))
    return Row(player.key, state.title or "Something with no title", detail, actions)
