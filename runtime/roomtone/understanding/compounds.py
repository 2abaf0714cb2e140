"""Whether the next part of a sentence is a request of its own, or more of the first."""

from itertools import pairwise

from roomtone.language.durations import is_unit
from roomtone.language.slots import typed_spans
from roomtone.language.words import split_words
from roomtone.understanding import fragments, references
from roomtone.understanding.interpretation import Interpretation


def is_within_a_value(first: Interpretation, text: str, before: str) -> bool:
    """The "and" of "an hour and ten minutes" joins no two requests."""
    joint, words = len(split_words(before).words), (*split_words(text).words, "")
    return any(
        start < joint < end - 1 and not is_unit(words[end])  # "An hour and two hours" is two.
        for slot in first.skill.slots.values()
        for start, end, _ in typed_spans(slot, text)
    )


def restates(second: Interpretation, first: Interpretation, text: str) -> bool:
    """There is but one request in "we're out of rice, so put it on the list"."""
    same = second.skill.tool is first.skill.tool and references.has_pronoun(text)
    same &= second.skill is first.skill or not first.skill.tool.cautious  # "...and dim them."
    if required := first.skill.required:
        return same and all(first.values.get(n) in (None, second.values.get(n)) for n in required)
    # One record is not deleted twice, but "and the nine o'clock one" names another.
    names_no_other = all(first.values.get(name) == value for name, value in second.values.items())
    return same and first.skill.tool.deletes and names_no_other


def stands_alone(second: Interpretation, first: Interpretation) -> bool:
    """After dictated text, "and set the alarm" is more of it unless it is a whole request."""
    if first.last_text_slot in first.skill.dictated:
        return second.is_evident and second.call is not None
    return not first.last_text_slot or second.by in {"example", "intent"}


def is_parallel(second: Interpretation, first: Interpretation) -> bool:
    fragment = second.alignment
    if not fragment.texts:
        # After "remind me at five to buy eggs", "and six" is not another time.
        return not first.last_text_slot or len(fragment.symbols) > 1 or first.skill.only_tells
    repeats_required = all(
        name in fragment.values or name not in first.skill.free for name in first.skill.required
    )
    usual = all(
        step in first.skill.templates.steps
        for step in pairwise(fragment.symbols)
        if step[1][1:-1] in fragment.texts
    )
    # In "add milk and eggs to the costco list", the milk goes there too.
    nothing_new = all(
        name in first.values for name in fragment.values if first.skill.slots[name].refers_to
    )
    return fragments.is_anchored(first, fragment) and usual and repeats_required and nothing_new
