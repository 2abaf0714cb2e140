"""The routes that teach it a sentence, and that list and remove what it was taught."""

from typing import Annotated

from fastapi import APIRouter, Body

from roomtone.app import App
from roomtone.storage.erasure import Traces
from roomtone.understanding.explanation import Explanation, explain
from roomtone.understanding.lessons import Lesson

Text = Annotated[str, Body(embed=True)]


def lesson_routes(app: App) -> APIRouter:
    router, dialogue = APIRouter(prefix="/lessons"), app.resources.dialogue
    lessons = dialogue.lessons

    @router.get("")
    async def everything() -> list[Lesson]:
        return await lessons.newest_first()

    @router.post("/check")
    async def check(sentence: Text, meaning: Text) -> Explanation:
        _, meaning = await lessons.checked(sentence, meaning)
        return await explain(dialogue.interpreter, meaning, has_model=dialogue.has_model)

    @router.post("")
    async def teach(sentence: Text, meaning: Text) -> Lesson:
        return await lessons.teach(sentence, meaning)

    @router.delete("/{number}", status_code=204)
    async def remove(number: int) -> None:
        lesson = await lessons.remove(number)
        await app.erase(Traces(sentences=[lesson.sentence]))

    return router
