"""Canvases that are saved as a document: an explanation, a design, a set of interfaces."""

from pydantic import Field

from roomtone import escape_markdown
from roomtone_plugins.meetings.api import Briefing, Canvas
from roomtone_plugins.meetings.canvases.parts import (
    Colour,
    Notes,
    Paragraph,
    Title,
    as_json,
    file_stem,
    headline,
)
from roomtone_plugins.meetings.markup import without_html
from roomtone_plugins.meetings.meeting import CamelModel

_DISC = "ctx.fillStyle = color; ctx.beginPath(); ctx.arc(w / 2, h / 2, h / 4, 0, 7); ctx.fill();"


class Explanation(CamelModel):
    title: Title = ""
    markdown: str = Field(default="", max_length=100_000)
    suggestions: Notes = Field(default=[])


class Element(CamelModel):
    name: Title = ""
    description: Paragraph = ""
    color: Colour = "#ffb703"
    draw: str = Field(default="", max_length=10_000)


class Design(CamelModel):
    scene_title: Title = ""
    description: Paragraph = ""
    background: Colour = "#1a1a2e"
    palette: list[Colour] = Field(default=["#ffb703", "#4361ee", "#f0f0f0"], max_length=12)
    elements: list[Element] = Field(default=[], max_length=20)


class Interface(CamelModel):
    name: Title = ""
    type: Title = ""
    description: Paragraph = ""


class Interfaces(CamelModel):
    name: Title = ""
    provides: list[Interface] = Field(default=[], max_length=30)
    requires: list[Interface] = Field(default=[], max_length=30)


def _outline(build: Briefing) -> Explanation:
    done = [f"- {escape_markdown(task.title)}" for task in build.tasks if task.status == "done"]
    ahead = [f"- {escape_markdown(task.title)}" for task in build.tasks if task.status != "done"]
    parts = [f"# {escape_markdown(headline(build))}"]
    for heading, lines in {"Done so far": done, "Still to do": ahead}.items():
        parts += [f"## {heading}", "\n".join(lines[:100])] if lines else []
    return Explanation(title=headline(build), markdown="\n\n".join(parts) + "\n")


def _first_sketch(build: Briefing) -> Design:
    title = build.task.title if build.task else headline(build)
    return Design(
        scene_title=title,
        description=build.task.description if build.task else "",
        elements=[Element(name="Placeholder", description="A shape to start from.", draw=_DISC)],
    )


EXPLAIN_IT = Canvas(
    id="explain-it",
    title="Explain it",
    model=Explanation,
    drafted=("title", "markdown", "suggestions"),
    guidance="markdown is the whole document. suggestions are short ideas for what to add next.",
    editable=True,
    begin=_outline,
    files=lambda data: {f"docs/{file_stem(data.title)}.md": without_html(data.markdown)},
)
DESIGN_PREVIEW = Canvas(
    id="design-preview",
    title="Design preview",
    model=Design,
    drafted=("scene_title", "description", "background", "palette", "elements"),
    guidance="Colours are #rrggbb. Each element's draw is Canvas 2D JavaScript that is given ctx, "
    "w, h and color, and paints that element in its place in the scene.",
    editable=True,
    begin=_first_sketch,
    files=lambda data: {f"design/{file_stem(data.scene_title)}-design.json": as_json(data)},
)
INTERFACE_DESIGNER = Canvas(
    id="interface-designer",
    title="Interface designer",
    model=Interfaces,
    drafted=("name", "provides", "requires"),
    guidance="List what this part provides to others and requires of them. type is a data type.",
    editable=True,
    begin=lambda build: Interfaces(name=headline(build)),
    files=lambda data: {"design/interfaces.json": as_json(data)},
)
