"""The routes of the console's Settings page, which are private."""

from dataclasses import dataclass, field
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import StreamingResponse

from roomtone.api.streaming import JsonLines
from roomtone.configuring.editor import Editor
from roomtone.configuring.forms import Section
from roomtone.configuring.proposals import ListEdit

Answers = Annotated[dict[str, str | bool | ListEdit], Body(embed=True)]


@dataclass
class Submission:
    answers: dict[str, str | bool | ListEdit]
    save: bool = False
    accepted: list[str] = field(default_factory=list)


def settings_routes(editor: Editor) -> APIRouter:
    router = APIRouter(prefix="/console/settings")

    @router.get("")
    async def sections() -> list[Section]:
        return await editor.sections()

    @router.post("/{table}/fields")
    async def fields(table: str, answers: Answers) -> Section:
        return await editor.section(table, answers)

    @router.post("/{table}/choices/{key}")
    async def choices(table: str, key: str, answers: Answers) -> list[tuple[str, str]]:
        return list((await editor.choices(table, key, answers)).items())

    @router.post("/{table}", response_class=StreamingResponse)
    async def change(table: str, sent: Submission) -> JsonLines:
        return JsonLines(partial(editor.change, table, sent.answers, sent.save, sent.accepted))

    @router.get("/changes/{id}")
    async def outcome(id: str) -> dict[str, str]:
        change = editor.outcome(id)
        return {"state": change.state, "reason": change.reason}

    return router
