"""Draws the conversation, and under it the state, the microphone's level and a line to type in."""

import math
import time
from datetime import timedelta
from typing import Any, TextIO

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from roomtone import Card, Status, events, printable

METER_CELLS = 12
_STATES = {
    "starting": ("Starting", "yellow"),
    "idle": ("Say \u201c{name}\u201d", "green"),
    "listening": ("Listening", "bold cyan"),
    "thinking": ("Thinking", "magenta"),
    "speaking": ("Speaking", "bold blue"),
    "muted": ("Muted", "yellow"),
    "held": ("In a call", "yellow"),
    "cannot_hear": ("Cannot hear", "bold red"),
}


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def _place(record: dict[str, Any]) -> str:
    channel = record.get("channel")
    return "" if channel in {None, events.FIRST_ROOM, "typed"} else f"({channel}) "


def news(record: dict[str, Any]) -> str | None:
    """A line for an event that is not part of the conversation."""
    match record:
        case {"event": "ready"}:
            return "Ready."
        case {"event": "model_ready", "model": model}:
            return f"The language model is ready: {model}."
        case {"event": "mic_lost" | "speaker_lost", "reason": reason}:
            return f"{_place(record)}{reason}"
        case {"event": "mic_recovered" | "speaker_recovered" as event}:
            return f"{_place(record)}The {'microphone' if 'mic' in event else 'speaker'} is back."
        case {"event": "health", "state": "failed", "part": part, "reason": reason}:
            return f"{_place(record)}{part}: {reason}"
        case {"event": "recogniser_rebuilt", "reason": reason}:
            return f"Restarted the recogniser: {reason}"
        case {"event": "turn_done", "error": error} if error:
            return str(error)
        case {"event": "card", "kind": "invite", "title": title}:
            return f"An invite: {title}"
        case {"event": "notice", "text": text}:
            return str(text)
    return None


def card_keys(status: Status) -> dict[str, tuple[str, str]]:
    """The card and the choice for each of Ctrl-Y, Ctrl-A and Ctrl-N that has one."""
    asking = [(key, card) for key, card in status.cards.items() if card.choices]
    # A call's or a timer's card stays for an hour, and must not take the keys from a question.
    asking = [(key, card) for key, card in asking if card.kind not in {"call", "timer"}]
    if status.confirmations or len(asking) != 1:  # A key could answer the wrong one.
        return {}
    ((key, card),) = asking
    first, *others = card.choices
    labels = {"Y": first} | dict(zip("AN"[-len(others) :], others[-2:], strict=False))
    return {letter: (key, label) for letter, label in labels.items()}


def _card_line(card: Card) -> str:
    left = timedelta(seconds=max(math.ceil(card.ends_at - time.time()), 0)) if card.ends_at else ""
    details = " ".join(filter(None, [card.text, str(left).removeprefix("0:")]))
    return f"\u25b8 {card.title}{': ' if details else ''}{details}"


class Screen:
    def __init__(self, output: TextIO, name: str) -> None:
        self._console = Console(file=output, highlight=False)
        self.live = Live(
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._name = name.title()
        self._answers: dict[str, str] = {}
        self._drawn: object = None

    def show(self, record: dict[str, Any]) -> None:
        match record:
            case {"event": "heard", "text": text}:
                self._finish_answer(record)
                self._console.print(self._line("You", "cyan", _place(record) + text))
            case {"event": "reply", "text": text}:
                begun = self._answers.get(place := _place(record), "")
                self._answers[place] = f"{begun} {text}".strip()
            case {"event": "turn_done", "outcome": outcome}:
                self._finish_answer(record, " \u2026" if outcome == "interrupted" else "")
        # Faults that last are shown in the panel, for as long as they do.
        if record["event"] not in {"mic_lost", "speaker_lost", "health", "ready"} and (
            line := news(record)
        ):
            self.note(line)

    def note(self, text: str) -> None:
        self._console.print(self._line("", "", text, "dim"))

    def draw(self, status: Status, typed: str | None) -> None:
        cells = round(status.level * METER_CELLS)
        picture = (
            status.state,
            cells,
            status.problems,
            status.downloads,
            status.confirmations,
            [_card_line(card) for card in status.cards.values()],
            typed,
            self._answer,
            self._console.width,
        )
        if picture != self._drawn:  # A quiet room then costs nothing to show.
            self._drawn = picture
            self.live.update(self._panel(status, cells, typed), refresh=True)

    @property
    def _answer(self) -> str:
        """The answers that are under way. Each room may have one."""
        return "\n".join(place + answer for place, answer in self._answers.items())

    def _finish_answer(self, record: dict[str, Any], ending: str = "") -> None:
        if answer := self._answers.pop(place := _place(record), ""):
            self._console.print(self._line(self._name, "blue", place + answer + ending))

    def _line(self, speaker: str, colour: str, text: str, style: str = "") -> Table:
        line = Table.grid(padding=(0, 2))
        line.add_column(width=max(len(self._name), 3), justify="right", style=colour)
        line.add_column(overflow="fold")
        line.add_row(Text(speaker), Text(printable(text), style))
        return line

    def _panel(self, status: Status, cells: int, typed: str | None) -> Group:
        rows: list[RenderableType] = (
            [self._line(self._name, "blue", self._answer)] if self._answer else []
        )
        rows.append(Text())
        rows += [
            Text(one_line(f"! {part}: {problem}"), "red")
            for part, problem in status.problems.items()
        ]
        choices = {} if typed is None else card_keys(status)
        for key, card in status.cards.items():
            line = Text(one_line(_card_line(card)), "yellow" if card.choices else "dim")
            for letter, (of_card, label) in choices.items():
                line.append(one_line(f"  Ctrl-{letter}: {label}" * (of_card == key)), "dim")
            rows.append(line)
        for question in status.confirmations.values():
            keys = "" if typed is None else "  Ctrl-Y confirms, Esc declines"
            rows.append(Text.assemble((f"? {one_line(question)}", "yellow"), (keys, "dim")))
        for name, share in status.downloads.items():
            download = Table.grid(padding=(0, 1))
            download.add_row(
                ProgressBar(1, share or 0, width=20), f"{share or 0:4.0%}", Text(name, "dim")
            )
            rows.append(download)
        label, colour = _STATES[status.state]
        stoppable = status.state in {"thinking", "speaking"}
        rows.append(
            Text.assemble(
                (f"\u25cf {label.format(name=self._name):16} ", colour),
                ("\u25ae" * cells, "green"),
                ("\u00b7" * (METER_CELLS - cells), "dim"),
                ("" if typed is None else "  Esc stops" if stoppable else "  Ctrl-C quits", "dim"),
                no_wrap=True,
            )
        )
        if typed is not None:
            visible = typed[-max(self._console.width - 4, 1) :]
            rows.append(
                Text.assemble(
                    ("> ", "cyan"),
                    visible,
                    (" ", "reverse"),
                    ("" if typed else "or type here", "dim"),
                    no_wrap=True,
                )
            )
        return Group(*rows)
