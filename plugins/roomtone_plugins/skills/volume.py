"""The assistant's own volume in each room. The system's is left alone."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from roomtone import (
    Effect,
    Examples,
    Host,
    MisuseError,
    Result,
    RoomHandle,
    SetupStep,
    SlotType,
    Tool,
    Turn,
    hookimpl,
    is_percent_word,
    parse_level,
    parse_percent,
    tool,
)
from roomtone_plugins.console.api import Action, Contents, Row, Section, Slider

if TYPE_CHECKING:
    from fastapi import APIRouter

USUAL = 70
QUIETEST = 10
"""At zero, it could not say why it had gone silent, and no alarm would be heard."""
STEP = 15
_VOLUME = "the (volume|sound|speaker volume)"


async def _percent(host: Host, channel: str = "") -> int:
    rows = await host.sql("SELECT percent FROM volumes WHERE room = ?", host.room(channel).channel)
    return int(rows[0][0]) if rows else USUAL


def _apply(room: RoomHandle, percent: int) -> None:
    """The gain is squared below the usual volume, and linear above it, for lack of headroom."""
    room.set_gain(min((percent / USUAL) ** 2, percent / USUAL))


async def _save(host: Host, percent: int, channel: str = "") -> int:
    room, percent = host.room(channel), min(max(percent, QUIETEST), 100)
    await host.sql("REPLACE INTO volumes VALUES (?, ?)", room.channel, percent)
    _apply(room, percent)
    return percent


async def _change_to(host: Host, percent: int, channel: str) -> str:
    return f"Volume {await _save(host, percent, channel)} percent."


def _by(sign: int, values: dict[str, Any]) -> dict[str, Any]:
    return {"percent": sign * values.get("percent", STEP), "by": True}


def _change(sign: int, way: str, verbs: str, more: str, *others: str) -> Examples:
    by = (
        "[a bit|a little|a little bit|a notch|a touch|some more|a lot|[by]"
        " {percent:ten|20 percent}]"
    )
    sentences = [
        f"[turn|put|bring] {_VOLUME} {way} {by}",
        f"turn (it|yourself|that) {way} {by}",
        f"(turn {way}|{verbs}) {_VOLUME} {by}",
        f"[speak|talk|be|make it] [a bit|a little|a little bit|much] ({more})",
        *others,
    ]
    return Examples(sentences, partial(_by, sign), {"percent": SlotType(parse=parse_percent)}, ())


def _tools(host: Host) -> list[Tool]:
    @tool(
        effect=Effect.OWN_STATE,
        foreign=False,
        ability="change my volume",
        phrase=lambda percent, by: (
            f"turn the volume {'up' if percent > 0 else 'down'} by {abs(percent)}"
            if by
            else f"set the volume to {percent} percent"
        ),
        examples=[
            f"[set|change|turn|put|adjust|increase|decrease|raise|lower|turn up|turn down]"
            f" {_VOLUME} [up|down] (to|at) [level] {{percent}}",
            "turn it (up|down) to {percent}",
            "volume [level] {percent}",
            "{percent:full|maximum|half} volume",
            f"(set|change|adjust) {_VOLUME}",
            _change(
                1,
                "up",
                "increase|raise|boost|crank up|pump up",
                "louder",
                "speak up",
                "i can not hear you",
                "(you are|it is|that is) too (quiet|soft|low)",
                "more volume",
            ),
            _change(
                -1,
                "down",
                "decrease|lower|reduce|drop",
                "quieter|softer|more quietly|more softly",
                "(you are|it is|that is) [a bit|way] too loud",
                "not so loud",
                "(keep it|quiet|tone it) down",
                "(lower your voice|less volume)",
            ),
        ],
        counter_examples=[
            "turn down the TV volume",
            "turn up the heating",
            "turn the lights down",
            "turn the thermostat down a bit",
            "make the lights brighter",
            "increase the brightness",
            "talk faster",
            "raise my credit limit",
            "what is the volume of a sphere",
            "lower the blinds",
            "turn up the fan",
        ],
    )
    async def set_volume(
        turn: Turn,
        percent: Annotated[
            int,
            Field(ge=-100, le=100),
            SlotType(
                parse=parse_level,
                takes=is_percent_word,
                ask="To what level?",
                samples=("50 percent", "four", "80", "max"),
            ),
        ],
        by: bool = False,
    ) -> Result:
        """Set how loud you speak. With `by`, make it louder or quieter by that much."""
        before = await _percent(host, turn.channel)
        said = await _change_to(host, percent + before * by, turn.channel)
        return Result(said, undo=partial(_change_to, host, before, turn.channel))

    return [set_volume]


@hookimpl
def register_migrations() -> list[str]:
    return [
        "CREATE TABLE volume (only_row INTEGER PRIMARY KEY, percent INTEGER NOT NULL)",
        "CREATE TABLE volumes (room TEXT PRIMARY KEY, percent INTEGER NOT NULL)",
        "INSERT INTO volumes SELECT 'room', percent FROM volume",
        "DROP TABLE volume",
    ]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    async def restore() -> None:
        for room in host.rooms:
            _apply(room, await _percent(host, room.channel))

    return {"restore": restore} if host.live else {}


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from fastapi import APIRouter, Body

    router = APIRouter(prefix="/volume")

    @router.get("")
    async def read(room: str = "") -> dict[str, int]:
        return {"percent": await _percent(host, host.room_named(room).channel)}

    @router.post("")
    async def change(
        percent: Annotated[int, Body(embed=True, ge=0, le=100)], room: str = ""
    ) -> dict[str, int]:
        return {"percent": await _save(host, percent, host.room_named(room).channel)}

    return router


@hookimpl
def register_sections(host: Host) -> list[Section]:
    async def row(room: RoomHandle) -> Row:
        slider = Slider("percent", "Volume", await _percent(host, room.channel), QUIETEST)
        action = Action("Volume", partial(_change_to, host, channel=room.channel), [slider])
        return Row(room.channel, room.title.capitalize() or "Its voice", actions=[action])

    async def read() -> Contents:
        return Contents([await row(room) for room in host.rooms])

    return [Section("volume", "Volume", read, icon="sliders", order=90)]


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def present() -> str:
        return str(await _percent(host))

    async def save(answer: str) -> None:
        if (percent := parse_level(answer)) is None:
            raise MisuseError(f"Give a number from {QUIETEST} to 100.")
        await _save(host, percent)

    return [
        SetupStep(
            key="percent",
            question=f"How loud shall it speak, from {QUIETEST} to 100?",
            hint=f"How loud it speaks, from {QUIETEST} to 100.",
            present=present,
            save=save,
            sample="This is how loud I am.",
        )
    ]
