"""What people say around a request or an answer: reasons, remarks and exclamations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from roomtone import phrases
from roomtone.language.words import is_statement, split_words, without_opening, without_padding
from roomtone.text import word_set
from roomtone.understanding import markers, mood

MOST_CLAUSES = 5
_RUNS_ON = word_set("to never you will would should might could can must always")
"""A clause that ends so governs the next: "no need to", "I told you"."""
_SAYING = word_set("said says")
_QUOTING = word_set("shouted shouts yelled yells whispered wrote writes asked asks replied goes")
_TELLING = word_set("say saying tell tells telling told")
_QUALIFIES = re.compile(
    r"(?:no|not|nope|wait|but|or|only|except|apart|instead|do not|never|i meant?|i said)\b"
)
_REMARK = re.compile(
    r"(?:just )?(?:in case|to be (?:safe|sure))\b.*"
    r"|(?:because|since|cos|cause|cuz|while you|seeing as) .*"
    r"|obviously|of course|honestly|hon|honey|love|dear|mate|buddy|pal|man|so|like|i guess|i think|"
)
_REASON = re.compile(
    r"(?:(?:because|since|cos|cause|cuz) )?"
    r"(?:(?:it is|i am|we are|(?:i|we) can not|i (?:want|need|have) to) .+|good ?(?:night|morning))"
)
_UNMEANT = re.compile(
    r"\b(?:say|said|tell|told|ask|shout|yell|quot|read(?:ing)? (?:out|aloud)|jok|kidd|test|think"
    r"|wonder|imagin|pretend|suppos|dream|about to|not (?:going|sure|want)|never|like$|to$|going$"
    r"|(?:he|she|they|you|would|might)\b)"
)


class Core(NamedTuple):
    words: str
    aside: str


def cores(text: str) -> Iterator[Core]:
    """What may be left once clauses at either end are set aside. The longest comes first."""
    cuts = list(markers.joints(text, run_on=True))
    if len(cuts) >= MOST_CLAUSES:
        return
    starts = [0, *(len(text) - len(cut.after) for cut in cuts)]
    ends = [*(len(cut.before) for cut in cuts), len(text)]
    clauses = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    last = len(cuts)
    while last and not cuts[last - 1].is_plain and _may_follow(text[ends[last - 1] : ends[last]]):
        last -= 1
    first = 0
    while first < len(cuts) and _may_lead(clauses[first]):
        if re.search(r"(?i)(?:\bnot|n['\u2019]t) $", text[: starts[first + 1]]):
            break  # "I'd rather you didn't wake me" is one clause.
        first += 1
    spans = [(i, j) for i in range(first + 1) for j in range(max(i, last), len(clauses))]
    for i, j in sorted(spans, key=lambda span: span[0] - span[1])[1:]:
        yield Core(text[starts[i] : ends[j]], " ".join([*clauses[:i], *clauses[j + 1 :]]))


def is_reason(core: Core, text: str) -> bool:
    """It is plainly why the request is made, as in "it's dark, so turn on the lights"."""
    words = " ".join(split_words(without_padding(core.aside)).words)
    goes_on_from_it = re.search(r"(?i)\b(?:and|then),? $", text.partition(core.words)[0])
    is_plain = _REASON.fullmatch(words) and not (_UNMEANT.search(words) or goes_on_from_it)
    return not words or bool(is_plain)


def may_quote(core: Core, text: str) -> bool:
    """In "he tells the barman remind me at ten", the request may be someone else's."""
    sentence = re.split(r"[.?!] ", text.partition(core.words)[0])[-1]
    lead = split_words(sentence).words
    is_own = lead[-1:] in {("so",), ("but",)} or without_opening(core.words) != core.words
    return not is_own and not (_SAYING | _QUOTING | _TELLING).isdisjoint(lead)


def without_trailing(text: str) -> str:
    """Drop the asides at the end: "six pm, I'm on nights" gives "six pm"."""
    return min((core.words for core in cores(text) if text.startswith(core.words)), default=text)


def _may_lead(clause: str) -> bool:
    words = split_words(without_padding(clause)).words
    if not words or (phrases.retracts(clause) and "cancel" not in words):
        return True
    if mood.is_verb(words[0]) or words[0] in {"do", "not", "never"} or words[-1] in _RUNS_ON:
        return False
    if words[-1] in _QUOTING:
        return False
    # "Sam said, cancel it" is a report. "The box says ten, so..." is a reason.
    if mood.has_condition([*(word for word in words if word not in _SAYING), words[-1]]):
        return False
    return is_statement(words) or not mood.weighty(words)


def _may_follow(clause: str) -> bool:
    """What follows a request often narrows it, so only what plainly does not is an aside."""
    said = split_words(clause).words
    words = split_words(without_padding(clause.lstrip(" ,.;?!"))).words
    if _QUALIFIES.match(" ".join(words)) or mood.has_condition(words):
        return False
    return is_statement(words) or any(_REMARK.fullmatch(" ".join(w)) for w in (said, words))
