"""Words that are no request by themselves, and give new values to an earlier one."""

import re
from collections.abc import Mapping
from typing import Any

from roomtone.language.moments import is_moment_word
from roomtone.language.numbers import is_number_word
from roomtone.language.records import keywords
from roomtone.language.words import (
    COMMANDS,
    FUNCTION_WORDS,
    is_question,
    is_sentence,
    split_words,
    without_padding,
)
from roomtone.understanding import mood
from roomtone.understanding.alignment import Alignment, align_fragment
from roomtone.understanding.interpretation import Interpretation
from roomtone.understanding.templates import BEGIN, is_slot

_UNCHANGED = re.compile(
    r"(?i)(?:\binstead|\b(?:is|would be|works|suits me) (?:better|best)"
    r"|(?:\bat )?(?:\bthe )?\bsame (?:time|day))\W*$"
)
_BEFORE_A_VALUE = {"to", "in", "by"}
_CONTRAST = re.compile(
    r"not (?P<old>[^,]+),(?: but)? (?P<new>.+)"
    r"|(?P<first>.+?),? (?:not|instead of|rather than) (?P<second>.+)",
    re.IGNORECASE,
)


def read_fragment(earlier: Interpretation, text: str, asked: str = "") -> Alignment | None:
    """The words as values for the earlier skill, or None unless every word has its part."""
    skill = earlier.skill
    text = _UNCHANGED.sub("", without_padding(text)).strip(" ,.?!")
    if not text or is_question(split_words(text).words):
        return None
    free = (name for name in (*skill.required, *earlier.values) if name in skill.free)
    found = align_fragment(skill, text, earlier.values, asked or next(free, ""))
    if not found.values or found.unexplained or mood.reservation(skill, found):
        return None
    if (
        skill.tool.deletes
        and found.symbols[0] in COMMANDS
        and (BEGIN, found.symbols[0]) not in skill.templates.steps
    ):
        return None
    only_values = all(is_slot(symbol) or symbol in _BEFORE_A_VALUE for symbol in found.symbols)
    if skill.tool.cautious and not (only_values or asked):
        return None
    for name, words in found.texts.items():
        slot = skill.slots[name]
        if slot.recognises and name != asked and not slot.recognises(words):
            return None
        is_unmarked = name != asked and len(skill.free) > 1 and slot.refers_to
        if (
            is_unmarked
            and not slot.recognises
            and skill.topic.isdisjoint(found.symbols)
            and found.symbols[0] == f"{{{name}}}"
        ):
            return None  # A stray first word is no name of a list.
        if re.search(r"\w{3}[.?!] ", words) or (not asked and not slot.join and "," in words):
            return None
    # "Turn on the lights" would fit any slot of free text.
    return None if found.texts and is_sentence(text) and not is_anchored(earlier, found) else found


def is_anchored(earlier: Interpretation, fragment: Alignment) -> bool:
    """The fragment has one of the skill's own words, or a value that is not free text."""
    own = (earlier.skill.templates.words - FUNCTION_WORDS).intersection(fragment.symbols)
    return bool(own or fragment.values.keys() - fragment.texts.keys())


def corrected(earlier: Interpretation, text: str) -> Interpretation | None:
    """`earlier`, with what `text` says in place of what it said."""
    wrong: set[str] = set()
    if contrast := _CONTRAST.fullmatch(text.strip(" .!")):
        text, wrong = (
            contrast["new"] or contrast["first"],
            keywords(contrast["old"] or contrast["second"]),
        )
    said = (str(earlier.values.get(name, "")).split() for name in earlier.skill.dictated)
    if (again := re.match(r"(?i)(?:it|they|he|she) (\w+)", text)) and any(
        again[1] in s for s in said
    ):
        text = text[again.start(1) :]  # "They go out on Friday" says its end again.
    if not (fragment := read_fragment(earlier, text)):
        return None
    if any(_is_about_time(words) for words in fragment.texts.values()):
        return None
    values = dict(fragment.values)
    for name, words in fragment.texts.items():
        old = earlier.values.get(name)
        is_beside_a_value = name in earlier.skill.dictated and len(values) > len(fragment.texts)
        if is_beside_a_value and words.split()[0].lower() not in {"to", "about", "that"}:
            return None  # In "make it two, nobody is up", only the time is new.
        kept = (
            [item for item in old if keywords(str(item)) != wrong] if isinstance(old, list) else old
        )
        values[name] = (
            kept + values[name] if kept != old else earlier.skill.slots[name].amended(old, words)
        )
    return _again(earlier, {**earlier.values, **values}, fragment)


def followed_up(earlier: Interpretation, text: str) -> Interpretation | None:
    """The same again for something else. A second timer does not take the first one's name."""
    skill = earlier.skill
    if not (fragment := read_fragment(earlier, text)):
        return None
    kept = {
        name: value
        for name, value in earlier.values.items()
        if skill.only_tells
        or name in skill.required
        or name not in skill.free
        or skill.slots[name].refers_to
    }
    # After "close the kitchen blinds", the words "and the hall" mean its blinds.
    filled_out = {
        name: skill.slots[name].amended(kept.get(name), words)
        for name, words in fragment.texts.items()
        if skill.slots[name].recognises
    }
    return _again(earlier, {**kept, **fragment.values, **filled_out}, fragment)


def _is_about_time(words: str) -> bool:
    """Such as "the day before", which no slot could read, and which is no new text."""
    content = keywords(words)
    return (
        len(words.split()) > 1
        and bool(mood.weighty(content))
        and all(map(is_moment_word, content))
        and not is_number_word(words.split()[-1])
    )


def _again(
    earlier: Interpretation, values: Mapping[str, Any], fragment: Alignment
) -> Interpretation:
    return Interpretation(
        earlier.skill,
        values,
        "model" if earlier.by == "model" else "context",
        fragment,
        doubt=mood.stray_talk(earlier.skill, fragment),
    )
