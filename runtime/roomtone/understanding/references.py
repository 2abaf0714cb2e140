"""What "it", "that" and "the pizza one" stand for."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace

from roomtone.language.moments import Moment
from roomtone.language.records import chosen, keywords
from roomtone.language.slots import typed_spans
from roomtone.language.words import is_question, split_words, without_padding
from roomtone.tools.results import Subject
from roomtone.understanding.interpretation import Interpretation
from roomtone.understanding.matching import SkillMatcher, names_a_record

MOST_PRONOUNS = 3
UNKNOWN_THAT = 'it is not known what "that" is'
_PRONOUN = re.compile(
    r"\b(?:(?:that|this) one|it|that|this|them|those|there|ones?)\b(?!['\u2019])", re.IGNORECASE
)


def has_pronoun(text: str) -> bool:
    return bool(_PRONOUN.search(text))


def points_back(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:it|that|them|those)\b", text))


async def resolved(matcher: SkillMatcher, text: str, subject: Subject) -> Interpretation | None:
    """Match by a template that the sentence fits once its subject is spelt out."""
    bare = re.sub(r"(?i) (?:now|again|so far)$", "", without_padding(text).rstrip(" .?!"))
    nouns = {subject.kind, "day", "morning"}.union(*(skill.topic for skill in matcher.skills))
    place = re.search(r"(?i)\b(?:the|that) \w+ one\b", bare)
    if place and subject.options and len(picked := chosen(place[0], subject.options) or []) == 1:
        bare, subject = bare.replace(place[0], "it"), replace(subject, value=picked[0].reference)
    for reworded, words in _rewordings(bare, subject, nouns):
        for found in matcher.templates(reworded):
            texts = found.alignment.texts.values()
            if any(
                words in text and (words != text or words not in subject.words) for text in texts
            ):
                continue
            # With no pronoun, "turn off the lights" is about a timer only if one has that name.
            is_tied = (
                has_pronoun(text)
                or words != subject.kind
                or not found.alignment.texts
                or await names_a_record(found)
            )
            # "Make it seven" is about the alarm under discussion, and never sets another.
            needs_it = (subject.value and words == f"that {subject.kind}") or re.search(
                r"(?i)\bthe .+ one\b", bare
            )
            if is_tied and (_refers_to(found, subject) or (found.is_evident and not needs_it)):
                return with_subject(found, reworded, subject)
    return None


def with_subject(found: Interpretation, text: str, subject: Subject | None) -> Interpretation:
    """A slot that names no record gets the one under discussion, if that is meant."""
    said = " ".join(split_words(text).words)
    if not (subject and subject.value):
        unsaid = (slot for name, slot in found.skill.types.items() if name not in found.values)
        # A slot that looks its record up asks which is meant. Any other would take its default.
        vague = any(not s.exists and s.refers_to and f"that {s.refers_to}" in said for s in unsaid)
        is_known = subject and f"that {subject.kind}" in said
        return replace(found, doubt=UNKNOWN_THAT) if vague and not is_known else found
    kind = re.escape(subject.kind)
    meant = re.search(rf"\b(?:that|this|same{'|the' * subject.is_the_one}) {kind}\b", said)
    implied = not re.search(rf"\b{kind}", said) and not found.skill.only_tells
    empty = [name for name in _refers_to(found, subject) if name not in found.values]
    return found.with_values(dict.fromkeys(empty, subject.value)) if meant or implied else found


def subject_of(found: Interpretation, text: str = "") -> Subject | None:
    """What "it" would mean after this request, as far as that is known without running it."""
    skill, texts = found.skill, found.alignment.texts
    words = [words for name, words in texts.items() if not skill.slots[name].refers_to]
    for name, slot in skill.types.items():
        kinds = slot.refers_to.split()
        if kind := next((kind for kind in kinds if kind in text.lower()), next(iter(kinds), "")):
            return Subject(kind, found.values.get(name, ""), words, is_the_one=True)
    return (
        Subject(noun)
        if (noun := next((w for w in found.alignment.symbols if w in skill.topic), ""))
        else None
    )


async def named_in(aside: str, request: str, found: Interpretation) -> Interpretation:
    """In "the rice is done, so cancel that timer", the record is named outside the request."""
    is_meant = re.search(r"(?i)\bthat (?:day|morning|night)\b", request)
    if found.corrects:
        return found
    if not found.skill.topic.isdisjoint(split_words(aside).words) and not found.skill.only_tells:
        found = replace(found, doubt=f'"{aside}" may say more of it')
    for name, slot in found.skill.slots.items():
        spans = sorted(typed_spans(slot, aside), key=lambda span: span[0] - span[1])
        if name in found.values and slot.join and spans and not found.skill.only_tells:
            # "The flight is on Friday, so wake me at five."
            joined = slot.join(found.values[name], spans[0][2])
            if joined and not _is_same_moment(name, found, found.with_values({name: joined})):
                doubt = f'"{spans[0][2]}" was said outside the request'
                found = replace(found.with_values({name: joined}), doubt="" if is_meant else doubt)
        if name in found.values or (name in found.missing and not is_meant):
            continue
        if slot.exists and slot.refers_to:
            known = [
                word
                for word in split_words(aside).words
                if keywords(word) and await slot.exists(word)
            ]
            found = found.with_values({name: " ".join(known)} if known else {})
        elif spans:
            # "I'm off on Friday, so skip the alarm" may well mean Friday's.
            doubt = found.doubt if is_meant else f'"{spans[0][2]}" was said outside the request'
            found = replace(found.with_values({name: spans[0][2]}), doubt=doubt)
    return found


def _is_same_moment(name: str, *readings: Interpretation) -> bool:
    values = (each.skill.arguments(each.values) or {} for each in readings if not each.missing)
    moments = [Moment.parse(str(each.get(name))) for each in values]
    now = time.time()
    times = [(moment.first(now), moment.repeat) for moment in moments if moment]
    return len(times) == 2 and times[0] == times[1]


def _refers_to(found: Interpretation, subject: Subject) -> list[str]:
    return [
        name for name, slot in found.skill.types.items() if subject.kind in slot.refers_to.split()
    ]


def _rewordings(text: str, subject: Subject, nouns: set[str]) -> Iterator[tuple[str, str]]:
    """Ways to spell the subject out in the text, each with the words that were put in."""
    for found in list(_PRONOUN.finditer(text))[:MOST_PRONOUNS]:
        word = found[0].lower()
        if word in {"that", "this"} and nouns.intersection(text[found.end() :].lower().split()[:1]):
            continue  # "That list" is spelt out already.
        is_one = word in {"one", "ones"}
        for words in (
            [subject.kind + word[3:]] if is_one else [*subject.words, f"that {subject.kind}"]
        ):
            yield (reworded := f"{text[: found.start()]}{words}{text[found.end() :]}"), words
            if re.search(r"(?i) (?:on|off)$", text):
                yield f"{reworded} that {subject.kind}", words  # "Put them on."
    if not has_pronoun(text):
        if re.search(r"(?i)\bthe \S+(?: \S+){0,2}$", text):
            yield f"{text} {subject.kind}", subject.kind  # "Cancel the 5:30."
        if re.search(r"(?i) (?:on|off)$", text):
            yield f"{text} that {subject.kind}", f"that {subject.kind}"  # "Put wraps on."
        if is_question(split_words(text).words):
            yield f"{text} on that {subject.kind}", f"that {subject.kind}"  # "What's left?"
        for words in subject.words:
            yield f"{words} {text}", words  # "Plus five."
