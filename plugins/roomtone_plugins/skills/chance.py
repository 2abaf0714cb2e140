"""Coins, dice, random numbers and random choices."""

import random
import re
from typing import Annotated, Any

from pydantic import Field

from roomtone import (
    Effect,
    Examples,
    Items,
    Result,
    SlotType,
    Tool,
    hookimpl,
    is_number_word,
    join_with_and,
    split_items,
    tool,
    with_amounts,
)

_SIDES = SlotType(
    parse=lambda words: (
        int(found[1] or found[2])
        if (found := re.fullmatch(r"(?i)d ?(\d{1,4})|(\d{1,4})[- ]sided", with_amounts(words)))
        else None
    ),
    takes=lambda word: word in {"d", "sided"} or is_number_word(word),
    samples=("d20", "six sided", "12 sided"),
)


def _options(text: str) -> list[str]:
    return split_items(re.sub(r"(?i),? or ", ", ", text))


def _numbered(values: dict[str, Any]) -> dict[str, Any]:
    return {"low": 1, "high": 100, **values}


@tool(
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="flip coins and roll dice",
    examples=[
        Examples(
            [
                "(flip|toss|throw|spin) a coin [again]",
                "(flip|toss) {count:two|three} coins",
                "[do|give me|i need|i want] a coin (flip|toss)",
                "[is it|pick|choose|call] heads or tails",
                "(flip|toss) a coin [and] i (call|choose|pick|want|say) (heads|tails)",
                "(decide|settle it) (with|by) a coin [toss|flip]",
            ],
            lambda values: {**values, "options": ["heads", "tails"]},
        ),
        Examples(
            [
                "(roll|throw|toss) a [{sides}] (die|dice) [again]",
                "(roll|throw) {count:two|3|five} [{sides}] (dice|die)",
                "roll [{count}] a {sides:d20|d6}",
                "[do|give me|i need] a (dice|die) roll",
            ],
            slots={"sides": _SIDES},
        ),
        Examples(["(roll|throw) a pair of dice"], lambda values: {"count": 2}),
        Examples(
            [
                "(pick|choose|give me|generate|think of|say) a [random] number"
                " [(between|from) {low:1|one} (and|to) {high:ten|100|50}]",
                "random number [(between|from) {low:1} (and|to) {high:20}]",
            ],
            _numbered,
        ),
        Examples(
            [
                "(pick|choose|decide) [one|at random|randomly] (between|from|out of)"
                " {options:pizza or curry|red and blue|tea or coffee}",
                "{options:Sam or Alex|red or blue} (let fate decide|pull a name out of a hat)",
            ],
            lambda values: values if values["options"][1:] else None,
            requires=("options",),
        ),
        Examples(
            [
                "(pick|choose) [one|someone|something] [at random|randomly] [for (me|us)]"
                " {options:pizza or curry|the park or the beach}"
            ],
            slots={"options": Items(lambda text: _options(text) if " or " in text else [])},
            requires=("options",),
        ),
    ],
    counter_examples=[
        "how do I dice an onion",
        "what is this coin worth",
        "who first threw dice",
        "where does tossing a coin come from",
        "choose a film for tonight",
        "pick a restaurant for me",
        "play a random song",
        "tell me a random fact",
        "how do I roll over my pension",
    ],
)
async def pick_at_random(
    options: Annotated[list[str], Items(_options)] = [],  # noqa: B006
    sides: Annotated[int, Field(ge=1)] = 6,
    count: Annotated[int, Field(ge=1, le=20)] = 1,
    low: int | None = None,
    high: int | None = None,
) -> Result:
    """Pick one of the options, or a number from low to high, or else roll `count` dice."""
    if options:
        return Result(f"It's {join_with_and(random.choices(options, k=count))}.")
    if high is not None:
        return Result(f"It's {random.randint(*sorted((1 if low is None else low, high)))}.")
    rolls = [random.randint(1, sides) for _ in range(count)]
    total = f", which makes {sum(rolls)}" * (count > 1)
    return Result(f"It's {join_with_and(list(map(str, rolls)))}{total}.")


@hookimpl
def register_tools() -> list[Tool]:
    return [pick_at_random]
