"""Spells a word out, as it was heard or typed."""

from typing import Annotated

from pydantic import Field

from roomtone import Ask, Effect, Result, Tool, hookimpl, tool
from roomtone_plugins.skills.wording import capital

_WORD = "{word:necessary|rhythm|Wednesday|restaurant|giraffe|accommodation|definitely|broccoli}"


@tool(
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="spell words",
    examples=[
        f"how (do|would|can) (you|i) spell [the word] {_WORD}",
        f"spell [out] [the word] {_WORD} [out]",
        f"how is [the word] {_WORD} (spelled|spelt|written)",
        f"[tell me|know|i need to know|i do not know|i forget] how to spell [the word] {_WORD}",
        f"[what is|give me|tell me|i need] the [right|correct|proper] spelling (of|for) [the word]"
        f" {_WORD}",
        f"what is the (right|correct) way to spell {_WORD}",
        f"(what|which|how many) letters are in [the word] {_WORD}",
        f"[spell|how does] {_WORD} [go] letter by letter",
        "spell (a word|something)",
    ],
    counter_examples=[
        "how do you say thank you in Italian",
        "how do you pronounce quinoa",
        "what does ubiquitous mean",
        "what is another word for happy",
        "cast a spell",
    ],
)
async def spell(
    word: Annotated[str, Field(min_length=1, max_length=60), Ask("Which word?")],
) -> Result:
    """Spell a word."""
    word = word.strip("\"'\u201c\u201d")
    parts = [
        ", ".join(letter.upper() for letter in part if letter.isalnum()) for part in word.split()
    ]
    count = sum(map(str.isalpha, word))
    return Result(f"{capital(word)} has {count} letters: {'; then '.join(parts)}.")


@hookimpl
def register_tools() -> list[Tool]:
    return [spell]
