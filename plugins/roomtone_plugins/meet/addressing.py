"""Where in a remark the assistant is spoken to, if anywhere.

Captions run a request on from the talk before it, often with no punctuation. The room's judges
decide what is the name; this finds the places that are worth showing them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from roomtone import Rejection, Utterance
from roomtone_plugins.meet import phrases

Judge = Callable[[Utterance], Utterance | Rejection]

LONGEST_NAME = 3
"""In words."""


@dataclass(frozen=True)
class Heard:
    text: str
    """Without the name, and without the talk before it."""
    named: bool = False
    talk: str = ""
    """What the speaker said to the others first."""


def listen(judge: Judge, text: str, playback: str) -> Heard | Rejection:
    """`playback` is what the assistant has just been saying."""
    consult = partial(_consult, judge, playback)
    whole = consult(text, crowded=False)
    if isinstance(whole, Rejection):
        return whole
    if whole.named:
        return Heard(whole.text, True, _talk_before(judge, text, whole.text))
    if request := _request_in(consult(text, crowded=True)):
        return Heard(request, True, _talk_before(judge, text, request))
    for talk, name, rest in _run_on_splits(text):
        request = _request_in(consult(f"{name} {rest}", crowded=False))
        if request == rest and not _is_spoken_of(judge, talk, name):
            return Heard(request, True, talk)
    return Heard(whole.text)


def _consult(judge: Judge, playback: str, text: str, *, crowded: bool) -> Utterance | Rejection:
    return judge(Utterance(text=text, playback=playback, outlasted_playback=True, crowded=crowded))


def _request_in(verdict: Utterance | Rejection) -> str:
    return verdict.text if isinstance(verdict, Utterance) and verdict.named else ""


def _is_named(judge: Judge, text: str) -> bool:
    verdict = judge(Utterance(text=text))
    return isinstance(verdict, Utterance) and verdict.named


def _run_on_splits(text: str) -> Iterator[tuple[str, str, str]]:
    """Each way to read it as talk, a name and a request, with no mark between them."""
    words = text.split()
    for start in range(2, len(words)):
        rest = " ".join(words[start:])
        is_statement = rest.endswith(".") and phrases.opens_with_a_question_word(rest)
        if words[start - 1].isalnum() and phrases.opens_a_direct_request(rest) and not is_statement:
            for name in range(start - 1, max(start - 1 - LONGEST_NAME, 0), -1):
                yield " ".join(words[:name]), " ".join(words[name:start]), rest


def _is_spoken_of(judge: Judge, talk: str, name: str) -> bool:
    """Whether the name is an object or a subject. The judges spot an object ending a question."""
    is_object = not _is_named(judge, f"what {talk.rpartition(' ')[2]} {name}")
    return is_object or phrases.awaits_a_subject(talk)


def _talk_before(judge: Judge, text: str, request: str) -> str:
    start = text.rfind(request.rstrip(".?!")) if request else 0
    words = text[: max(start, 0)].split()
    for size in range(1, LONGEST_NAME + 1):
        if _is_named(judge, " ".join(words[-size:])):
            return " ".join(words[:-size])
    return " ".join(words)
