"""What other plugins may import. docs/console.md says how to write a panel."""

import re
from dataclasses import dataclass
from pathlib import Path

__all__ = ["Panel"]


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
        if not re.fullmatch(r"[a-z0-9_-]+", self.id):
            raise ValueError(f"a panel's id takes a-z, 0-9, - and _, so cannot be {self.id!r}")
