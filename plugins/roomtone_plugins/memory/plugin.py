import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from roomtone import (
    Ask,
    Confirm,
    DeclinedError,
    Effect,
    Host,
    NotFoundError,
    Record,
    Result,
    SlotType,
    Subject,
    Tool,
    Turn,
    fitting,
    hookimpl,
    keywords,
    pick,
    plain,
    tool,
)
from roomtone_plugins.memory import examples
from roomtone_plugins.memory.facts import MIGRATIONS, Fact, Facts, telling_words

if TYPE_CHECKING:
    from fastapi import APIRouter

READ_ALOUD = 3
IN_A_PROMPT = 5
JUST_NOW_SECONDS = 300
NOTHING_LIKE_IT = "I have nothing like that stored, so I forgot nothing."


def _recited(facts: list[Fact]) -> str:
    return " ".join(f'"{fact.text.rstrip(".")}."' for fact in facts[:READ_ALOUD])


def _part(facts: list[Fact], start: int) -> str:
    left = len(facts) - start - READ_ALOUD
    return _recited(facts[start : start + READ_ALOUD]) + f" And {left} more." * (left > 0)


def _tools(host: Host) -> list[Tool]:
    facts = host.shared(Facts)
    skill = partial(tool, effect=Effect.OWN_STATE, foreign=False, ability="remember things")

    async def erase(found: list[Fact], reply: str) -> str:
        await facts.delete(found)
        return reply

    @skill(
        effect=Effect.MEMORY,
        examples=examples.REMEMBER,
        counter_examples=examples.OTHERS,
        phrase=lambda fact: f"remember that {fact}",
    )
    async def remember(
        fact: Annotated[str, Field(min_length=1), Ask("What shall I remember?")],
    ) -> Result:
        """Remember for good a fact that the user has stated, in their words."""
        async with host.transaction():
            if not (added := await facts.add(fact)):
                return Result("I already know that.")
            outdated = await facts.take_outdated(added)

        async def undo() -> str:
            for old in outdated:
                await facts.add(old.text)
            return await erase([added], "I've forgotten that.")

        instead = f" It takes the place of {_recited(outdated)}" * bool(outdated)
        return Result(f"I'll remember that.{instead}", undo=undo)

    @skill(
        effect=Effect.NONE,
        examples=examples.RECALL,
        last_resort="question",
        phrase=lambda about, question: f"recall {about or question or 'what you told me'}",
    )
    async def recall(turn: Turn, about: str = "", question: str = "") -> Result:
        """Recall remembered facts about something, or the latest ones."""
        if question:
            if not (found := await facts.answering(question)):
                raise DeclinedError
        elif telling_words(about):
            found = await facts.search(about) or await facts.answering(about)
        else:
            found = await facts.newest_first()
        if not found:
            return Result(f"You haven't told me anything{' about that' if about else ''}.")
        first, *later = (_part(found, start) for start in range(0, len(found), READ_ALOUD))
        turn.keep_for_later(later)
        subject = None if found[1:] else Subject("fact", Record(str(found[0].id), "").reference)
        return Result(f"You told me: {first}", subject)

    @skill(examples=examples.FORGET, deletes=True, phrase=lambda about: f"forget {about or 'that'}")
    async def forget(
        turn: Turn, about: Annotated[str, SlotType(refers_to="fact")] = ""
    ) -> Result | Confirm:
        """Forget the remembered fact with these words in it, or the one that was just stored."""
        stored = {
            Record(str(fact.id), f'"{fact.text}"', fact.text): fact
            for fact in await facts.newest_first()
        }
        if not about:
            earlier = [message for message in turn.messages if message.role == "user"][-2:][0]
            since = max(earlier.at, time.time() - JUST_NOW_SECONDS)
            stored = {record: fact for record, fact in list(stored.items())[:1] if fact.at >= since}
        elif not fitting(about, list(stored)):
            worded = set(await facts.search(about, every_word=True))
            # Other forms of the words will do, but then the match is never exact.
            stored, about = {record: fact for record, fact in stored.items() if fact in worded}, " "
        same = [fact for fact in stored.values() if plain(fact.text) == plain(about)]
        record = (
            None if same else pick(about, list(stored), parameter="about", none=NOTHING_LIKE_IT)
        )
        found = (
            [fact for fact in stored.values() if plain(fact.text) == plain(stored[record].text)]
            if record
            else same
        )

        async def forget_it() -> Result:
            return Result(await erase(found, f"Forgotten: {_recited(found[:1])}"))

        if record and about and keywords(about) != keywords(found[0].text):
            return Confirm(f"forget {record.title} for good", forget_it, risky=True)
        result = await forget_it()
        turn.end_with(result.text)  # A model would put it in words of its own.
        return result

    @skill(
        examples=examples.FORGET_EVERYTHING,
        deletes=True,
        risky=True,
        phrase=lambda: "forget everything that you have told me",
    )
    async def forget_everything() -> Result:
        """Forget every remembered fact."""
        return Result(await erase(await facts.newest_first(), "All forgotten."))

    return [remember, recall, forget, forget_everything]


@hookimpl
def register_migrations() -> list[str]:
    return MIGRATIONS


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl
def register_context(host: Host) -> list[Callable[[Turn], Awaitable[str]]]:
    async def relevant_facts(turn: Turn) -> str:
        facts = host.shared(Facts)
        found = dict.fromkeys(
            await facts.search(turn.request, most=IN_A_PROMPT)
            + (await facts.answering(turn.request))[:IN_A_PROMPT]
        )
        return " ".join(f'The user once told you: "{fact.text}"' for fact in found)

    return [relevant_facts]


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from fastapi import APIRouter, Body

    router, facts = APIRouter(prefix="/memory"), host.shared(Facts)

    @router.get("")
    async def everything() -> list[Fact]:
        return await facts.newest_first()

    @router.post("/search")
    async def search(words: Annotated[str, Body(embed=True)]) -> list[Fact]:
        return await facts.search(words)

    @router.post("/delete")
    async def delete(ids: Annotated[list[int], Body(embed=True)]) -> dict[str, Any]:
        found = [fact for fact in await facts.newest_first() if fact.id in ids]
        if missing := set(ids) - {fact.id for fact in found}:
            raise NotFoundError(f"There is no fact {min(missing)}, so nothing was deleted.")
        await facts.delete(found)
        return {"deleted": len(found)}

    return router
