"""The small words by which people take something back, go on from it, or join two requests."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from roomtone.language.days import MONTHS, WEEKDAYS
from roomtone.language.words import EXCLAMATIONS, FUNCTION_WORDS, PRONOUNS
from roomtone.text import word_set

MOST_JOINTS = 8

_HEDGE = (
    rf"{EXCLAMATIONS}|actually|sorry|wait|(?:wh)?oops|hang on|hold on|oh|ah|ok|okay"
    rf"|on second thoughts?|in fact|please"
)
_RESTATE = (
    r"(?:(?:can|could) you |let'?s |better |just )*"
    r"(?:make (?:that|it|them)|(?:change|move|switch) (?:that|it) to)"
    r"|i (?:only |just )?meant?(?: to say)?|go back to|i said|(?:it|that) should (?:be|have been)"
    r"|scratch that|(?:or )?rather"
)
_AFTER_NO = r"need|longer|more|way|point|rush|hurry|worries|problem|idea"
"""Before these, "no" takes nothing back."""
_DENIAL = (
    rf"no(?! (?:{_AFTER_NO}|alarm|reminder))|nope|na[hw]|not that(?: one)?"
    rf"|(?:that(?:'s| is| was) )?(?:wrong|not right)(?: one| list)?|{_RESTATE}"
)
_OPENING = re.compile(
    rf"(?:(?:{_HEDGE}|(?P<denial>{_DENIAL}))\b[\s,.!:-]*)+(?P<restates>it(?:'s| is| was) )?",
    re.IGNORECASE,
)
_REPAIR = re.compile(
    r"(?:[,.;\u2014]|\.\.\.| -)\s*(?:or )?(?=(?:no|sorry|actually|wait|oops)[,.!])"
    r"|[\s,.;]+(?=(?:no,? (?:wait|sorry|actually|hang on)|(?:wait|actually|sorry),? no"
    r"|(?:(?:no|actually|sorry|wait),? )*(?:make that|i meant?|scratch that|or rather)"
    r"|(?:no|actually|sorry|wait),? make it)\b)"
    rf"|[\s,.;]+(?=(?:no(?! (?:{_AFTER_NO}))|sorry|actually)\b(?P<faint>))",
    re.IGNORECASE,
)
_ANOTHER = r"(?:(?:set|add|make|start) )?(?:another|a second) one\W+"
_FOLLOW_UP = re.compile(
    r"^(?:(?:oh|ok|okay|then|now)\b\W*)*"
    r"(?:(?:and|also|plus|what about|how about|same (?:again )?for)\b\W*)+(?:what(?:'s| is) )?"
    rf"(?:{_ANOTHER})?|^{_ANOTHER}"
    r"|\W+(?:too|as well|also)(?:\W+please)?\W*$",
    re.IGNORECASE,
)
_DAY = "|".join(name.title() for name in (*WEEKDAYS, *MONTHS))
_JOINT = re.compile(
    r"[\s,.;]+(?P<and>(?:(?:oh,? )?(?:and|then|also|plus)\b,? )+"
    r"|(?:but )?if (?:not|it(?:'s| is) ?n[o']t),? )"
    rf"|[\s,]+(?:so|because|but|cos|cause|cuz) |(?<![ap]\.m)[,.;?!] |(?<=m\.) (?=[A-Z])(?!{_DAY})"
    r"| (?=(?:can|could|would|will) you |(?:remind|wake) me |(?<!just )in case )"
)
_RUN_ON = re.compile(
    rf"{_JOINT.pattern}|(?<=\w) (?=(?i:(?:i|we|he|she|they|it|there|that)['\u2019](?:m|ve|ll|re|s)"
    r"|(?:i|we|he|she|they) (?:don't|doesn't|can't|won't|didn't|haven't)) "
    r"(?!(?:just |already )?(?:set|made|put|added|asked|written|called|named|for|on|at|about)\b))"
)
"""Also before a subject that follows no comma. In "the alarm I've set", the clause goes on."""
_LEADS_A_CLAUSE = (FUNCTION_WORDS - PRONOUNS - word_set("off on up please again")) | word_set(
    "that say says said tell told think know remember note sure"
)
_NUMBER_SO_FAR = re.compile(r"(?i)\b(?:hundred|thousand|million)$")
_NUMBER_GOES_ON = re.compile(
    r"(?i) and (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)\b"
)


class Correction(NamedTuple):
    words: str
    denies: bool
    """It plainly takes something back. "Actually" alone may only be a change of subject."""


class Cut(NamedTuple):
    before: str
    after: str
    is_plain: bool
    """An "and" between requests, or a repair that could be nothing else."""


def correction(text: str) -> Correction | None:
    opening = _OPENING.match(text.replace("\u2019", "'"))
    words = text[opening.end() :] if opening else text
    contrasts = re.search(r"(?i)^not .*,|, not |\binstead\b", words)
    if not (opening or contrasts):
        return None
    return Correction(
        words, bool(contrasts or (opening and (opening["denial"] or opening["restates"])))
    )


def adds(text: str) -> bool:
    """It asks for something more, and so takes nothing back."""
    return bool(re.search(r"(?i)\b(?:also|as well|too(?! \w)|either|another one)\b", text))


def follow_up(text: str) -> str | None:
    """The words that a follow-up adds: "and eggs too" gives "eggs". None if it is not one."""
    rest = _FOLLOW_UP.sub("", text)
    return rest if rest != text else None


def repairs(text: str) -> Iterator[Cut]:
    """Where someone breaks off to say it otherwise: "fifteen, no wait, twenty minutes"."""
    for found in islice(_REPAIR.finditer(text), MOST_JOINTS):
        yield Cut(text[: found.start()], text[found.end() :], found["faint"] is None)


def joints(text: str, *, run_on: bool = False) -> Iterator[Cut]:
    """Where one clause could end and another begin."""
    for found in islice((_RUN_ON if run_on else _JOINT).finditer(text), MOST_JOINTS):
        before, after = text[: found.start()], text[found.start() :]
        is_bare = run_on and not _JOINT.match(text, found.start())
        if is_bare and before.rpartition(" ")[2].lower() in _LEADS_A_CLAUSE:
            continue
        in_a_number = _NUMBER_GOES_ON.match(after) and _NUMBER_SO_FAR.search(before[-12:])
        if not (in_a_number or _REPAIR.match(text, found.start())):
            yield Cut(before, text[found.end() :], bool(found["and"]))
