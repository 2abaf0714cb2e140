"""Canvases to look and think with. They save nothing."""

from pathlib import Path, PurePath
from typing import Annotated

import trio
from pydantic import Field

from roomtone_plugins.meetings import workspace
from roomtone_plugins.meetings.api import Briefing, Canvas
from roomtone_plugins.meetings.canvases.parts import Colour, Notes, Paragraph
from roomtone_plugins.meetings.forms import LocalUrl
from roomtone_plugins.meetings.meeting import CamelModel

_CODE = {".py", ".js", ".ts", ".c", ".cpp", ".go", ".rs", ".java", ".rb", ".swift", ".html"}

X = Annotated[int, Field(ge=0, le=1000)]
Y = Annotated[int, Field(ge=0, le=600)]


class Annotation(CamelModel):
    line: int = Field(ge=1, le=100_000)
    note: Paragraph


class CodeExplorer(CamelModel):
    files: list[str] = Field(default=[])
    path: Paragraph = ""
    source: str = ""
    annotations: list[Annotation] = Field(default=[], max_length=30)


class Stroke(CamelModel):
    color: Colour = "#4361ee"
    width: int = Field(default=3, ge=1, le=100)
    points: list[tuple[int, int]] = Field(max_length=5000)


class Sticky(CamelModel):
    text: Paragraph
    x: X = 0
    y: Y = 0


class Whiteboard(CamelModel):
    strokes: list[Stroke] = Field(default=[], max_length=1000)
    notes: list[Sticky] = Field(default=[], max_length=50)


class LivePreview(CamelModel):
    url: LocalUrl = ""
    notes: Notes = Field(default=[])


class Studio(CamelModel):
    notes: Notes = Field(default=[])


def _open_file(data: CodeExplorer, folder: Path) -> CodeExplorer:
    files = workspace.listing(folder)
    code = [name for name in files if PurePath(name).suffix in _CODE]
    path = data.path if data.path in files else next(iter(code + files), "")
    source = workspace.read(folder, path) if path else ""
    # Notes on other lines than those now shown would mislead.
    notes = data.annotations if source == data.source else []
    fitting = [note for note in notes if note.line <= len(source.splitlines())]
    return CodeExplorer(files=files, path=path, source=source, annotations=fitting)


async def _explore(data: CodeExplorer, build: Briefing) -> CodeExplorer:
    return await trio.to_thread.run_sync(_open_file, data, build.workspace)


CODE_EXPLORER = Canvas(
    id="code-explorer",
    title="Code explorer",
    model=CodeExplorer,
    drafted=("annotations",),
    guidance="Explain the lines of the source that matter most. Lines count from 1.",
    editable=True,
    refresh=_explore,
)
WHITEBOARD = Canvas(
    id="whiteboard",
    title="Whiteboard",
    model=Whiteboard,
    drafted=("notes",),
    guidance="Each note is one short idea, placed apart from the others on a 1000 by 600 board.",
    editable=True,
    begin=lambda build: Whiteboard(notes=[Sticky(text=build.goal, x=40, y=40)] * bool(build.goal)),
)
LIVE_PREVIEW = Canvas(
    id="live-preview",
    title="Live preview",
    model=LivePreview,
    drafted=("notes",),
    guidance="Each note is one thing for the user to try on the page. You cannot see the page.",
    editable=True,
    begin=lambda build: LivePreview(url=build.preview_url),
)
EMPTY_STUDIO = Canvas(
    id="agent-studio",
    title="Agent studio",
    model=Studio,
    drafted=("notes",),
    guidance="Each note is one point that the meeting has settled.",
)
