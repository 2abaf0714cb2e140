"""The latest turns of every channel, for a page that opens late or comes back. Never on disk."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal

from roomtone import Host, events

TURNS_KEPT = 100


@dataclass
class Call:
    id: str
    name: str
    arguments: Any
    state: Literal["running", "done", "failed", "unconfirmed"] = "running"


@dataclass
class Entry:
    """A turn, or else an announcement, which has a reply alone."""

    turn: int
    channel: str
    at: float = field(default_factory=time.time)
    heard: str = ""
    reply: str = ""
    calls: list[Call] = field(default_factory=list)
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
        return list(self._entries.values())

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
            case events.ToolCalled() | events.Reply() if self._answers_a_button(event):
                self._begin(entry := Entry(event.turn, event.channel))
                _extend(entry, event)
            case events.Spoken() if event.turn not in self._entries:
                self._begin(Entry(event.turn, event.channel, reply=event.text, outcome="announced"))
            case events.TurnEvent() if event.turn in self._entries:
                _extend(self._entries[event.turn], event)
            case events.Erased():
                self._erased_turn = max(self._entries, default=self._erased_turn)
                self._entries.clear()

    def _answers_a_button(self, event: events.TurnEvent) -> bool:
        """Such a turn has no words to begin with. It follows the one that asked."""
        turns = (entry for entry in reversed(self.entries) if entry.outcome != "announced")
        last = next((entry for entry in turns if entry.channel == event.channel), None)
        asked = last is not None and any(call.state == "unconfirmed" for call in last.calls)
        return asked and event.turn not in self._entries

    def _begin(self, entry: Entry) -> None:
        self._entries[entry.turn] = entry
        if len(self._entries) > TURNS_KEPT:
            del self._entries[next(iter(self._entries))]


def _extend(entry: Entry, event: events.TurnEvent) -> None:
    match event:
        case events.Reply():
            entry.reply = f"{entry.reply} {event.text}".strip()
        case events.ToolCalled():
            entry.calls.append(Call(event.call_id, event.name, event.arguments))
        case events.ToolResult():
            for call in entry.calls:
                if call.id == event.call_id:
                    call.state = "done" if event.ok else "failed"
        case events.ConfirmationAsked() if entry.calls and entry.calls[-1].state == "failed":
            entry.calls[-1].state = "unconfirmed"
        case events.TurnDone():
            entry.outcome, entry.error = event.outcome, event.error
            fields = event.record().items()
            entry.times = {key: ms for key, ms in fields if key.endswith("_ms") and ms is not None}
