import re
import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from roomtone import Effect, Host, Intent, NotFoundError, RoomtoneError, Tool, Turn, hookimpl, tool
from roomtone_plugins.memory.facts import MIGRATIONS, Fact, Facts, telling_words

if TYPE_CHECKING:
    from fastapi import APIRouter

READ_ALOUD = 3
JUST_NOW_SECONDS = 300


def _recited(facts: list[Fact]) -> str:
    return " ".join(f'"{fact.text.rstrip(".")}."' for fact in facts[:READ_ALOUD])


def _tools(host: Host) -> list[Tool]:
    facts = Facts(host)

    @tool(effect=Effect.MEMORY, foreign=False)
    async def remember(fact: Annotated[str, Field(min_length=1)]) -> str:
        """Remember for good a fact that the user has stated, in their words."""
        await facts.add(fact)
        return "I'll remember that."

    @tool(effect=Effect.NONE, foreign=False)
    async def recall(about: str = "") -> str:
        """Recall remembered facts about something, or the latest ones."""
        found = await (facts.search(about) if telling_words(about) else facts.newest_first())
        if not found:
            return f"You haven't told me anything{' about that' if about else ''}."
        more = f" And {len(found) - READ_ALOUD} more." if len(found) > READ_ALOUD else ""
        return f"You told me: {_recited(found)}{more}"

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def forget(turn: Turn, about: str = "") -> str:
        """Forget the remembered fact with these words in it, or the one that was just stored."""
        if about:
            found = await facts.search(about, every_word=True, most=100)
            exact = [fact for fact in found if telling_words(fact.text) == telling_words(about)]
            found = exact[:1] or found
        else:
            latest = (await facts.newest_first())[:1]
            earlier = [message for message in turn.messages if message.role == "user"][-2:][0]
            since = max(earlier.at, time.time() - JUST_NOW_SECONDS)
            found = [fact for fact in latest if fact.at >= since]
        if not found:
            raise RoomtoneError("I have nothing like that stored, so I forgot nothing.")
        if len(found) > 1:
            raise RoomtoneError(
                f"That fits {len(found)} things. {_recited(found)} Say forget, and which one."
            )
        await facts.delete(found)
        turn.end_with("Forgotten.")  # The model would say what it had forgotten, into the log.
        return "Forgotten."

    @tool(effect=Effect.OWN_STATE, foreign=False, risky=True)
    async def forget_everything() -> str:
        """Forget every remembered fact."""
        await facts.delete(await facts.newest_first())
        return "All forgotten."

    return [remember, recall, forget, forget_everything]


def _forgettable(slots: dict[str, str]) -> dict[str, str] | None:
    return slots if not slots or telling_words(slots["about"]) else None


@hookimpl
def register_migrations() -> list[str]:
    return MIGRATIONS


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return host.shared(_tools)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    remember, recall, forget, forget_everything = host.shared(_tools)
    # "Remember when we went to Rome?" is a question, and "remember to" wants a reminder.
    stating = re.compile(
        r"(?:remember|don't forget|keep in mind)"
        r"(?:,? that,?| this[:,.]|:|(?= (?:my|our|i|we)\b)) (?P<fact>.+)",
        re.IGNORECASE | re.DOTALL,
    )
    asking = [
        "what do you (remember|recall) [about {about}]",
        "what (did i|have i) (tell|told) you about {about}",
        "what (did i ask|have i asked) you to remember",
        "what do you know about me",
    ]
    forgetting = [
        "forget [about] (that|what i just (said|told you))",
        "forget [(that|about|what i (said|told you) about)] {about}",
    ]
    return [
        Intent(remember, [stating]),
        Intent(recall, asking),
        Intent(
            forget_everything,
            ["forget (everything|all) you (know|remember) [about me]", "(erase|wipe) your memory"],
        ),
        Intent(forget, forgetting, _forgettable),
    ]


@hookimpl
def register_context(host: Host) -> list[Callable[[Turn], Awaitable[str]]]:
    async def relevant_facts(turn: Turn) -> str:
        found = await Facts(host).search(turn.request)
        return " ".join(f'The user once told you: "{fact.text}"' for fact in found)

    return [relevant_facts]


@hookimpl
def register_routes(host: Host) -> "APIRouter":
    from fastapi import APIRouter, Body

    router, facts = APIRouter(prefix="/memory"), Facts(host)

    @router.get("")
    async def everything() -> list[Fact]:
        return await facts.newest_first()

    @router.post("/search")
    async def search(words: Annotated[str, Body(embed=True)]) -> list[Fact]:
        return await facts.search(words, most=100)

    @router.post("/delete")
    async def delete(ids: Annotated[list[int], Body(embed=True)]) -> dict[str, Any]:
        found = [fact for fact in await facts.newest_first() if fact.id in ids]
        if missing := set(ids) - {fact.id for fact in found}:
            raise NotFoundError(f"There is no fact {min(missing)}, so nothing was deleted.")
        await facts.delete(found)
        return {"deleted": len(found)}

    return router
