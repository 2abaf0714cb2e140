"""Words, sentences and numbers, for whatever compares or rewrites English text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_CONTROLS = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)


def fold(text: str) -> str:
    """For comparing: without case, spare spaces or curly apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())


def plain(text: str) -> str:
    """As `fold`, and with only the words."""
    return " ".join(re.findall(r"[\w']+", fold(text)))


def search_words(text: str) -> list[str]:
    """Its words without case or accents, so that "STRASSE" finds "Straße"."""
    letters = unicodedata.normalize("NFKD", fold(text)).replace("\u0131", "i")  # Turkish: no dot.
    return re.findall(r"\w+", re.sub(r"[\u0300-\u036f]", "", letters))


def stem(word: str) -> str:
    """What a lower-case word shares with its other forms: "deploy" for "deploying".

    It is always the word's own beginning, so it can be looked for in text that was not stemmed.
    """
    return re.sub(r"(?<=...)(?:ing|ed|es|s|e)$|(?<=....)ment$", "", word)


def as_words(name: str) -> str:
    """A program's name for something, such as `entityId` or `entity_id`, as people say it."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().strip()


def split_sentences(text: str) -> list[str]:
    """Every character is kept, and a sentence need not begin with a capital, as in captions."""
    return re.split(r"(?<=[.?!])\s+", text.strip())


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"')\u2019\u201d").endswith((".", "?", "!"))


def printable(text: str) -> str:
    """Without what could drive a terminal or reorder a line. Any other gap becomes a space."""
    return _CONTROLS.sub("", re.sub(r"[^\S\n]", " ", text.replace("\r\n", "\n")))


def escape_markdown(text: str) -> str:
    """One line of Markdown that reads as this text."""
    line = re.sub(r"[\\`*_\[\]>&|~#]|^[-+=]", r"\\\g<0>", " ".join(text.split()))
    # Not every renderer lets a backslash escape a tag.
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", line).replace("<", "&lt;")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def join_with_and(items: Sequence[str], joint: str = "and") -> str:
    """As in "tea, rice and jam"."""
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def spell_number(number: int, form: Literal["cardinal", "ordinal", "year"] = "cardinal") -> str:
    """21 is "twenty-one", or "twenty-first"."""
    from unicode_rbnf import FormatPurpose

    return str(_english().format_number(number, FormatPurpose[form.upper()]).text)


@cache
def _english() -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language("en")
