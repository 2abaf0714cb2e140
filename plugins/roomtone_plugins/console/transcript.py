"""The latest turns of every channel, for a page that opens late or comes back. Never on disk."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from roomtone import Host, events

TURNS_KEPT = 100


@dataclass
class Call:
    id: str
    name: str
    arguments: Any
    state: Literal["running", "done", "failed", "unconfirmed", "incomplete"] = "running"
    missing: tuple[str, ...] = ()


@dataclass
class Entry:
    """A turn, or else an announcement, which has a reply alone."""

    turn: int
    channel: str
    at: float = field(default_factory=time.time)
    heard: str = ""
    meaning: str = ""
    """What the user has taught it that those words mean."""
    by: str = ""
    """What handled the request, as the `understood` event names it."""
    reply: str = ""
    calls: list[Call] = field(default_factory=list)
    confirmation: str = ""
    """The id of the confirmation that the turn asked for, until that is answered."""
    lapsed: bool = False
    """The confirmation has closed with no answer, so nothing was done."""
    outcome: str = ""
    """Empty while it is under way."""
    error: str = ""
    times: dict[str, int] = field(default_factory=dict)
    """Those of `turn_done`, in milliseconds."""


class Transcript:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._entries: dict[int, Entry] = {}
        self._erased_turn = 0

    @property
    def entries(self) -> list[Entry]:
        still_open = {"", *self._host.status().confirmations}
        return [
            replace(entry, lapsed=entry.confirmation not in still_open)
            for entry in self._entries.values()
        ]

    async def keep(self) -> None:
        with self._host.subscribe() as stream:
            async for event in stream:
                self._note(event)

    def _note(self, event: events.Event) -> None:
        match event:
            case events.TurnEvent() if event.turn <= self._erased_turn:
                pass  # The turn that erases something goes on to say what that was.
            case events.Heard():
                self._begin(Entry(event.turn, event.channel, heard=event.text))
            case events.Understood(by="answer"):
                self._note_answer(event)
            case events.Spoken() if event.turn not in self._entries:
                self._begin(Entry(event.turn, event.channel, reply=event.text, outcome="announced"))
            case events.TurnEvent() if event.turn in self._entries:
                _extend(self._entries[event.turn], event)
            case events.Erased():
                self._erased_turn = max(self._entries, default=self._erased_turn)
                self._entries.clear()

    def _note_answer(self, event: events.Understood) -> None:
        for entry in self._entries.values():
            if entry.confirmation == event.confirmation:
                entry.confirmation = ""
        if event.turn not in self._entries:  # A button's turn has no words to begin with.
            self._begin(Entry(event.turn, event.channel))
        _extend(self._entries[event.turn], event)

    def _begin(self, entry: Entry) -> None:
        self._entries[entry.turn] = entry
        if len(self._entries) > TURNS_KEPT:
            del self._entries[next(iter(self._entries))]


def _extend(entry: Entry, event: events.TurnEvent) -> None:
    match event:
        case events.Understood() if entry.by != "answer":
            entry.meaning, entry.by = entry.meaning or event.text, event.by
        case events.Reply():
            gap = "" if event.text.startswith("\n") else " "
            entry.reply = f"{entry.reply}{gap}{event.text}".lstrip()
        case events.ToolCalled():
            entry.calls.append(Call(event.call_id, event.name, _parsed(event.arguments)))
        case events.ToolResult():
            for call in entry.calls:
                if call.id == event.call_id:
                    call.state = "done" if event.ok else "unconfirmed" if event.asks else "failed"
        case events.ConfirmationAsked():
            entry.confirmation = event.id
        case events.Asked():
            tried = (c for c in entry.calls if (c.name, c.state) == (event.name, "unconfirmed"))
            if not (asking := next(tried, None)):
                entry.calls.append(asking := Call("", event.name, {}))
            asking.state, asking.missing = "incomplete", event.missing
        case events.TurnDone():
            entry.outcome, entry.error = event.outcome, event.error
            fields = event.record().items()
            entry.times = {key: ms for key, ms in fields if key.endswith("_ms") and ms is not None}


def _parsed(arguments: Any) -> Any:
    """A model gives a call's arguments as JSON text, and a skill as a dictionary."""
    with suppress(TypeError, ValueError):
        return json.loads(arguments or "{}")
    return arguments
