"""Quill, an agent who turns the build into a story, on the agent-studio canvas.

Install it with `roomtone plugin install examples/studio`, and start Quill from the Team panel.
"""

from pathlib import Path

from pydantic import BaseModel, Field
from starlette.staticfiles import StaticFiles

from roomtone import hookimpl
from roomtone_plugins.meetings.api import Briefing, Canvas, MeetingType, Trigger


class Story(BaseModel):
    title: str = Field(default="", max_length=200)
    scenes: list[str] = Field(default=[], max_length=20)


def outline(build: Briefing) -> Story:
    return Story(title=build.goal[:200], scenes=[task.title for task in build.tasks[:20]])


def as_text(story: Story) -> dict[str, str]:
    return {"story/story.txt": "\n\n".join([story.title, *story.scenes]) + "\n"}


@hookimpl(optionalhook=True)
def register_meeting_types() -> list[MeetingType]:
    quill = MeetingType(
        id="story-agent",
        name="Quill",
        role="storyteller",
        persona="You tell how the project was made as a short adventure.",
        topic="the story of the build",
        canvas="agent-studio",
        trigger=Trigger("task_completed", percent=75),
        opt_in=True,
    )
    return [quill]


@hookimpl(optionalhook=True)
def register_canvases() -> list[Canvas[Story]]:
    studio = Canvas(
        id="agent-studio",
        title="Story studio",
        model=Story,
        drafted=("title", "scenes"),
        guidance="Each scene is one or two sentences of the story.",
        editable=True,
        begin=outline,
        files=as_text,
        view="/story-studio/view.js",
    )
    return [studio]


@hookimpl
def register_pages() -> dict[str, StaticFiles]:
    return {"/story-studio": StaticFiles(directory=Path(__file__).with_name("web"))}
