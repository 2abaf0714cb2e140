"""Every theme on offer: the built-in ones, plugins', and the user's files."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from roomtone import Document, MisuseError, describe
from roomtone_bridge import THEMES, Theme


def _colour(written: str) -> str:
    """`4361EE` and `#46e` are colours too."""
    if not (match := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", written.lower())):
        raise ValueError(f'{written!r} is not a colour such as "#4361ee"')
    return "#" + (match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1]))


_Colour = Annotated[str, AfterValidator(_colour)]


class ThemeFile(Document):
    background: _Colour
    text: _Colour
    accent: _Colour
    style: Annotated[str, AfterValidator(str.lower)] = "round"
    face: _Colour = ""
    cheeks: _Colour = ""
    description: str = ""


@dataclass
class Catalogue:
    themes: dict[str, Theme]
    faults: dict[str, str] = field(default_factory=dict)
    """Why a file gave no theme, by the name that it would have had."""

    def named(self, written: str) -> Theme:
        name = spelt(written)
        if name in self.faults:
            raise MisuseError(self.faults[name])
        if name not in self.themes:
            *others, last = self.themes
            raise MisuseError(f"There is no {name} theme. Choose {', '.join(others)} or {last}.")
        return self.themes[name]


def read_catalogue(folder: Path, offered: Iterable[object]) -> Catalogue:
    """A bad file or offer costs only its own theme."""
    catalogue = Catalogue(dict(THEMES))
    for theme in offered:
        if isinstance(theme, Theme):
            catalogue.themes[theme.name] = theme
        else:
            catalogue.faults[repr(theme)] = f"A plugin offered {theme!r}, which is not a Theme."
    for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
        name = spelt(path.stem)
        try:
            catalogue.themes[name] = Theme(name, **ThemeFile.read(path).model_dump())
        except (MisuseError, OSError) as error:
            catalogue.faults[name] = describe(error)
        except ValueError as error:
            catalogue.faults[name] = f"{path}: {error}."
    return catalogue


def spelt(name: str) -> str:
    """In lower case and without accents, as a theme's name is."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.lower()))
    return " ".join(re.sub(r"[-_]", " ", plain).split())
