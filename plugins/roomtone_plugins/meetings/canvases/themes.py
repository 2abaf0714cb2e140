"""The theme picker. The face itself belongs to the box plugin, which keeps the choice."""

import json
from collections.abc import Collection
from typing import TYPE_CHECKING

from pydantic import Field

from roomtone import ConflictError, Host
from roomtone_plugins.meetings.api import Briefing, Canvas
from roomtone_plugins.meetings.canvases.parts import Paragraph, Title
from roomtone_plugins.meetings.meeting import CamelModel

if TYPE_CHECKING:
    from roomtone_plugins.box.api import Face


class ThemeChoice(CamelModel):
    id: str
    title: str
    description: str


class ThemePicker(CamelModel):
    current_theme: Title = "default"
    themes: list[ThemeChoice] = Field(default=[])
    connected: bool = False
    advice: Paragraph = ""


def picker(host: Host) -> Canvas[ThemePicker]:
    faces: list[Face] = host.gather("find_face")

    async def look(data: ThemePicker, build: Briefing) -> ThemePicker:
        for face in faces:
            data.current_theme, data.connected = (await face.theme()).name, face.connected
            data.themes = [
                ThemeChoice(id=t.name, title=t.name.capitalize(), description=t.description)
                for t in await face.themes()
            ]
        return data

    async def choose(data: ThemePicker, edited: Collection[str]) -> dict[str, str] | None:
        if "currentTheme" not in edited:
            return None
        if not faces:
            raise ConflictError("The box plugin is turned off, so there is no face to change.")
        return {"theme": (await faces[0].choose(data.current_theme)).name}

    def config(data: ThemePicker) -> dict[str, str]:
        text = json.dumps({"theme": data.current_theme}, indent=2, ensure_ascii=False)
        return {"design/theme-config.json": f"{text}\n"}

    return Canvas(
        id="theme-picker",
        title="Theme picker",
        model=ThemePicker,
        drafted=("advice",),
        guidance="In a sentence, recommend one of the themes and say why.",
        editable=True,
        refresh=look,
        on_edit=choose,
        files=config,
    )
