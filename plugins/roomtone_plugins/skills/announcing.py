"""Passing a message to another room, or to all of them. With one room there is no such skill."""

from typing import Annotated

import numpy as np
import trio
from pydantic import Field

from roomtone import (
    SAMPLE_RATE,
    Ask,
    Audio,
    Choices,
    Effect,
    Host,
    Priority,
    Result,
    RoomHandle,
    RoomtoneError,
    Tool,
    Turn,
    hookimpl,
    join_with_and,
    tool,
)
from roomtone_plugins.skills.wording import capital

LONGEST_MESSAGE = 200
"""In characters. The message must be spoken before the tool call times out."""
WAIT_SECONDS = 8

_MESSAGE = "{message:dinner is ready|it is time to go|the taxi is here|we leave in five minutes}"
_ROOM = "[everyone in|whoever is in|them in] [the] {room}"
_ALL = "(everyone|everybody|the [whole] house|all [of] the rooms|every room|the other rooms)"
_EXAMPLES = [
    f"tell {_ROOM} [that] {_MESSAGE}",
    f"tell {_ROOM} to {{message:come down|turn the oven off}}",
    f"let {_ROOM} know [that] {_MESSAGE}",
    f"(announce|broadcast|say) (in|to) [the] {{room}} [that] {_MESSAGE}",
    f"(announce|broadcast) [that] {_MESSAGE} (in|to) [the] {{room}}",
    f"(send|pass) [a|the] message to [the] {{room}} [that|saying] {_MESSAGE}",
    f"(announce|broadcast) [to {_ALL}|everywhere] [that] {_MESSAGE}",
    f"(announce|broadcast) [that] {_MESSAGE} (to {_ALL}|in every room|everywhere)",
    f"tell {_ALL} [that] {_MESSAGE}",
    f"tell {_ALL} to {{message:come down|get their shoes on}}",
    f"let {_ALL} know [that] {_MESSAGE}",
    f"make an announcement [that {_MESSAGE}]",
    "make an announcement (in|to) [the] {room}",
]
_OTHERS = [
    "tell me a joke",
    "tell me about the kitchen",
    "tell my mother that I am late",
    "send a message to my brother",
    "let me know when the oven is hot",
    "what did the government announce",
    "broadcast the news",
]


def _announcer(host: Host) -> Tool:
    rooms = host.rooms
    names = {room.title: _names(room) for room in rooms if room.title}

    @tool(
        effect=Effect.OWN_STATE,
        foreign=False,
        ability="pass a message to another room",
        examples=_EXAMPLES,
        counter_examples=_OTHERS,
        phrase=lambda message, room: f'tell {f"the {room}" if room else "every room"}, "{message}"',
    )
    async def announce(
        turn: Turn,
        message: Annotated[str, Field(max_length=LONGEST_MESSAGE), Ask("What shall I say?")],
        room: Annotated[str, Choices(names)] = "",
    ) -> Result:
        """Say a message aloud in the room with this name, or in all the other rooms."""
        if room and room.lower() not in names:
            raise RoomtoneError(f"There is no {room}. The rooms are {join_with_and(list(names))}.")
        chosen = [each for each in rooms if each.title == room.lower() or not room]
        words = f"{capital(message)}{'.' * message[-1:].isalnum()}"
        if not (others := [each for each in chosen if each.channel != turn.channel]):
            return Result(words)
        told = await _tell(others, words)
        if missed := [each for each in others if each not in told]:
            rest = f"I told {_titles(told)}, but " if told else ""
            raise RoomtoneError(f"{rest}I couldn't say it in {_titles(missed)}.")
        return Result(f"I told {_titles(told)}.")

    return announce


async def _tell(rooms: list[RoomHandle], words: str) -> list[RoomHandle]:
    """Returns the rooms that heard it. A person sent it, so quiet hours do not hold it back."""
    heard = set[RoomHandle]()

    async def tell(room: RoomHandle) -> None:
        played = await room.say(_chime(), words, priority=Priority.ALARM, expires_in=WAIT_SECONDS)
        if played.finished or (played.interrupted and played.heard):
            heard.add(room)

    async with trio.open_nursery() as nursery:
        for room in rooms:
            if room.can_speak and room.status().state != "held":
                nursery.start_soon(tell, room)
    return [room for room in rooms if room in heard]


def _names(room: RoomHandle) -> list[str]:
    return [room.title, *filter(None, [room.settings.area.lower()])]


def _titles(rooms: list[RoomHandle]) -> str:
    return join_with_and([f"the {room.title or 'main room'}" for room in rooms])


def _chime() -> Audio:
    moment = np.arange(SAMPLE_RATE // 4) / SAMPLE_RATE
    envelope = 0.25 * np.exp(-10 * moment) * np.minimum(1, 400 * moment)
    notes = [envelope * np.sin(2 * np.pi * pitch * moment) for pitch in (784, 988)]
    return Audio(np.concatenate(notes).astype(np.float32))


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return [_announcer(host)] if host.rooms[1:] else []
