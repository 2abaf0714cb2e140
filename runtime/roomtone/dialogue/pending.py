"""Whatever a conversation awaits, and what the next request does to it. No I/O.

There is only ever one pending value, so an answer cannot serve two questions. Voice, typing and
buttons all advance it. A request that is no answer lets it lapse, and is taken as it stands.
"""

import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace

import trio

from roomtone import phrases
from roomtone.exchange import Manner, Request
from roomtone.language.records import chosen
from roomtone.language.slots import SlotType, typed_spans
from roomtone.language.words import (
    is_question,
    is_sentence,
    split_words,
    without_fillers,
    without_padding,
)
from roomtone.tools.confirmation import Confirmation
from roomtone.tools.results import MissingError, Returned
from roomtone.understanding import asides, fragments, markers, mood
from roomtone.understanding.alignment import Alignment
from roomtone.understanding.breaks import withdraws
from roomtone.understanding.interpretation import Interpretation

QUESTION_SECONDS = 60
DECLINED = "Okay, I won't."
DROPPED = "Okay."
TOO_LATE = "That question has lapsed, so I haven't done it. Please ask me again."


@dataclass(frozen=True)
class Detail:
    """A value that a call lacks, or a choice between records."""

    of: Interpretation
    lack: MissingError
    later: Sequence[Interpretation] = ()
    """What else the same sentence asked for."""
    asked_again: bool = False
    asked_at: float = field(default_factory=lambda: time.time())


@dataclass(frozen=True)
class Consent:
    confirmation: Confirmation
    of: Interpretation | None = None
    later: Sequence[Interpretation] = ()


@dataclass
class Question:
    """A question that a plugin has asked."""

    text: str
    fits: Callable[[str], bool] = bool
    """Whether some words answer it. `bool` marks an open question, which takes any words."""
    then: Callable[[str], Awaitable[Returned]] | None = None
    answer: str | None = None
    sure: bool = False
    """The answer would do to confirm a risky action."""
    asked_at: float = field(default_factory=lambda: time.time())
    closed: trio.Event = field(default_factory=trio.Event)


@dataclass(frozen=True)
class Remainder:
    """The end of a long answer, which "go on" continues with."""

    clauses: Sequence[str]
    parts: Sequence[str] = ()
    """What comes after those, one for each further "go on"."""


Pending = Detail | Consent | Question | Remainder


@dataclass(frozen=True)
class Run:
    calls: Sequence[Interpretation]


@dataclass(frozen=True)
class Proceed:
    """The pending value has got what it was waiting for."""

    pending: Consent | Question | Remainder


@dataclass(frozen=True)
class AskAgain:
    pending: Detail | Consent


@dataclass(frozen=True)
class Drop:
    reply: str
    later: Sequence[Interpretation] = ()


Step = Run | Proceed | AskAgain | Drop


def advance(pending: Pending, request: Request, others: Sequence[Interpretation]) -> Step | None:
    """`others` is what the request would be if nothing were pending. None lets it lapse."""
    text, other = without_fillers(request.text), next(iter(others), None)
    match pending:
        case Remainder():
            return Proceed(pending) if phrases.asks_to_go_on(text) or phrases.agrees(text) else None
        case Consent():
            return _consent(pending, request, text)
        case _ if not 0 <= time.time() - pending.asked_at < QUESTION_SECONDS:
            return None
        case Detail():
            return _detail(pending, text, others)
        case Question() if pending.fits is bool and phrases.retracts(text):
            return Drop(DROPPED)
        case Question():
            is_request = (other and other.is_evident) or (
                pending.fits is bool and _is_for_the_assistant(text)
            )
            return None if is_request or not pending.fits(request.text) else Proceed(pending)


def is_sure(request: Request) -> bool:
    """A lone word is misheard one time in two, and words over playback may be its own."""
    spoken_clearly = request.manner is Manner.SPOKEN and phrases.confirms(request.text)
    return spoken_clearly or request.manner is Manner.TYPED


def _consent(pending: Consent, request: Request, text: str) -> Step | None:
    confirmation = pending.confirmation
    if request.pressed is False or phrases.declines(text):
        return Drop(DECLINED, pending.later)
    if request.pressed or phrases.agrees(text, confirmation.action):
        if confirmation.expired:
            return Drop(TOO_LATE)
        clear = request.manner is not Manner.OVER_PLAYBACK and not confirmation.risky
        return Proceed(pending) if clear or is_sure(request) else AskAgain(pending)
    said = markers.correction(text)
    if pending.of and said and (found := fragments.corrected(pending.of, said.words)):
        return Run([found, *pending.later])
    return None


def _detail(pending: Detail, text: str, others: Sequence[Interpretation]) -> Step | None:
    if phrases.declines(text) or phrases.retracts(text) or withdraws(text):
        return Drop(DROPPED, pending.later)
    skill, name = pending.of.skill, pending.lack.parameter
    is_closed = pending.lack.options or (name in skill.types and skill.types[name].takes)
    wordings = [text if name in skill.dictated and not is_closed else asides.without_trailing(text)]
    if is_closed and not any(each.by == "example" for each in others):
        wordings += [
            c.words for c in asides.cores(text) if not _says_more(skill.types.get(name), c)
        ]
    for words in wordings:
        if calls := _answered(pending, words, others):
            return Run([*calls, *pending.later])
    if others or is_sentence(text) or pending.asked_again:
        return None
    return AskAgain(replace(pending, asked_again=True))


def _says_more(slot: SlotType | None, core: asides.Core) -> bool:
    """The answer "it's on Friday, so at three" does not mean today."""
    if not (slot and slot.join):
        return False
    spans = [typed_spans(slot, words) for words in core]
    longest = [max(each, key=lambda span: span[1] - span[0], default=None) for each in spans]
    return bool(longest[0] and longest[1] and slot.join(longest[0][2], longest[1][2]))


def _answered(pending: Detail, text: str, others: Sequence[Interpretation]) -> list[Interpretation]:
    asked, name, other = pending.of, pending.lack.parameter, next(iter(others), None)
    words = said.words if (said := markers.correction(text)) else text
    if pending.lack.options:
        picked = chosen(without_padding(words), pending.lack.options) or []
        return [asked.with_values({name: each.reference}) for each in picked]
    if not (slot := asked.skill.types.get(name)):
        return []
    if slot.takes:
        if fragment := fragments.read_fragment(asked, words, name):
            # Any words fit free text, so those around an answer must not be taken for some.
            unmarked = {fragment.symbols[0][1:-1], *asked.values}
            if fragment.texts.keys().isdisjoint(unmarked):
                return [asked.with_values(fragment.values)]
        bare = re.sub(
            r"(?i)^(?:.* says|say|try|go with|how about|like) ", "", without_padding(words)
        )
        value = slot.amended(asked.values.get(name), bare.strip(" .!?"))
        return [] if value is None else [asked.with_values({name: value})]
    is_restated = other and other.skill.tool is asked.skill.tool and not asked.skill.tool.cautious
    if other and is_restated and other.by == "example":
        return [asked.with_values(other.values), *others[1:]]
    if (other and other.is_evident) or phrases.agrees(text) or is_question(split_words(text).words):
        return []
    if slot.recognises:
        words = without_padding(words).strip(" .!?")
        return [asked.with_values({name: words})] if slot.recognises(words) else []
    if mood.stray_talk(asked.skill, Alignment(texts={name: without_padding(text)})):
        return []
    if (fragment := fragments.read_fragment(asked, text, name)) and name in fragment.values:
        return [asked.with_values(fragment.values)]
    # "Turn off the oven" is a fair thing to be reminded of, and no name for a bin.
    if name not in asked.skill.dictated and _is_for_the_assistant(text):
        return []
    return [asked.with_values({name: slot.value(text.rstrip(" .!"))})]


def _is_for_the_assistant(text: str) -> bool:
    bare = without_padding(text)
    return is_sentence(bare) and not re.match(r"(?i)(?:i|we|it|he|she|they|there)\b", bare)
