"""What other plugins may import. docs/console.md says how to write a panel or a section."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from roomtone import ToolCall, events

__all__ = ["Action", "Contents", "Input", "Panel", "Row", "Section", "SectionChanged", "Slider"]


@dataclass(frozen=True)
class Panel:
    id: str
    """Its address: the panel opens at `#/ID`, and its files are served under `/panels/ID/`."""
    title: str
    folder: Path
    """Holds `panel.js`, and perhaps `panel.css`. Its files need no token, so must hold no data."""
    icon: str = "plug"
    """The name of one of the console's icons."""

    def __post_init__(self) -> None:
        _check_id("panel", self.id)


@dataclass(frozen=True)
class Input:
    """A box to type in. What is typed becomes the argument `name`."""

    name: str
    label: str
    _: KW_ONLY
    value: str = ""
    """What the box holds at first."""
    example: str = ""
    """Shown in the empty box, and offered when the words cannot be understood."""
    parse: Callable[[str], object] = str
    """Gives the argument for these words. It refuses them with None or a `ValueError`."""
    optional: bool = False
    """If it is left empty, the argument is left out."""
    suggestions: Sequence[str] = ()


@dataclass(frozen=True)
class Slider:
    """A whole number, which becomes the argument `name`."""

    name: str
    label: str
    value: int
    lowest: int = 0
    highest: int = 100


@dataclass(frozen=True)
class Action:
    """A button. With inputs it opens a form, but a lone slider is drawn in the row itself."""

    label: str
    """No two actions of a row may have the same."""
    does: ToolCall | Callable[..., Awaitable[str]]
    """A call, to whose arguments the inputs are added. It goes through the same policy and undo as
    a spoken request. For what no tool does, give a function that takes the inputs by name, and
    returns a sentence or raises `RoomtoneError`."""
    inputs: Sequence[Input | Slider] = ()
    _: KW_ONLY
    icon: str = ""
    """One of the console's icons, drawn in place of the label."""
    confirm: str = ""
    """A question to put first, for what cannot be undone."""


@dataclass(frozen=True)
class Row:
    id: str
    """A press finds its row by this, so it must never pass to another record."""
    title: str
    detail: str = ""
    actions: Sequence[Action] = ()
    _: KW_ONLY
    problem: str = ""
    ends_at: float | None = None
    """A moment to count down to, as `time.time` gives it."""
    heading: bool = False
    """It names the rows below it."""


@dataclass(frozen=True)
class Contents:
    rows: Sequence[Row] = ()
    _: KW_ONLY
    empty: str = "There is nothing here."
    """Shown when there are no rows."""
    add: Action | None = None
    """Its form stands open below the rows."""
    problem: str = ""


@dataclass(frozen=True)
class Section:
    """A part of the Home page."""

    id: str
    title: str
    read: Callable[[], Awaitable[Contents]]
    """Called while the page is in view: after every tool call and press, and before each press."""
    _: KW_ONLY
    icon: str = "plug"
    order: int = 100
    """Lower comes first. The built-in sections are below 100."""
    events: Sequence[str] = ()
    """The names of other events after which it is read again."""
    every: float = 10
    """It is also read this often, in seconds."""

    def __post_init__(self) -> None:
        _check_id("section", self.id)


@dataclass(frozen=True)
class SectionChanged(events.Event):
    """Emit this to have every open Home page read that section again."""

    event = "section_changed"
    logged = False
    id: str


def _check_id(kind: str, id: str) -> None:
    if not re.fullmatch(r"[a-z0-9_-]+", id):
        raise ValueError(f"a {kind}'s id takes a-z, 0-9, - and _, so cannot be {id!r}")
