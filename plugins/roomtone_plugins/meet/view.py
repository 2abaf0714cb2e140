"""One look at the page, as inject/reader.js reports it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from roomtone import fold


@dataclass(frozen=True)
class Row:
    id: int
    """Of the element, which Meet may replace with a copy."""
    speaker: str
    text: str


@dataclass(frozen=True)
class Tile:
    id: str
    """Meet's own, which is new each time that someone joins."""
    name: str


@dataclass(frozen=True)
class Control:
    id: int
    label: str
    text: str = ""

    @cached_property
    def names(self) -> set[str]:
        return {re.sub(r" ?\([^()]*\)$", "", fold(name)) for name in (self.label, self.text)}


@dataclass(frozen=True)
class View:
    controls: Sequence[Control] = ()
    text: str = ""
    """All that is visible, but for captions and tiles."""
    headings: Sequence[str] = ()
    tiles: Sequence[Tile] = ()
    """Each participant who is shown, the assistant included."""
    rows: Sequence[Row] | None = None
    """The latest captions, or None if there is no place for any."""
    name: str | None = None
    """What the field for a guest's name holds, if there is one."""
    account: str = ""
    """The name of the account that is signed in."""
    captcha: bool = False

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.controls or self.tiles)

    def control(self, labels: Collection[str], never: Collection[str] = ()) -> Control | None:
        """The one with the earliest of these labels."""
        barred = tuple(map(fold, never))
        for label in map(fold, labels):
            for control in self.controls:
                if label in control.names and not any(n.startswith(barred) for n in control.names):
                    return control
        return None


def mentions(text: str, phrases: Collection[str]) -> bool:
    text = fold(text)
    return any(fold(phrase) in text for phrase in phrases)
