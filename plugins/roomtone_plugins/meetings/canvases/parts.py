"""What the canvases' data is made of."""

import textwrap
from typing import Annotated

from pydantic import Field, StringConstraints

from roomtone_plugins.meetings.api import Briefing
from roomtone_plugins.meetings.meeting import CamelModel
from roomtone_plugins.meetings.triggers import words

Title = Annotated[str, StringConstraints(max_length=200)]
Paragraph = Annotated[str, StringConstraints(max_length=4000)]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]
Notes = Annotated[list[Paragraph], Field(max_length=20)]


class Colors(CamelModel):
    background: Colour = "#1a1a2e"
    text: Colour = "#ffffff"
    accent: Colour = "#ffb703"


def headline(briefing: Briefing) -> str:
    return textwrap.shorten(briefing.goal, 80, placeholder="…") or "My project"


def file_stem(title: str) -> str:
    """Only letters, digits and hyphens, so that a title can never be a path."""
    return words(title)[:50].strip().replace(" ", "-") or "untitled"


def as_json(data: CamelModel) -> str:
    return data.model_dump_json(indent=2) + "\n"
