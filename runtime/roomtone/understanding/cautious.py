"""Readings that are asked about first, most of them for a tool that moves real things."""

import re
from dataclasses import replace

from roomtone.language.words import is_request, split_words, without_padding
from roomtone.tools.results import Subject
from roomtone.understanding import asides, mood, references
from roomtone.understanding.interpretation import Context, Interpretation
from roomtone.understanding.matching import SkillMatcher
from roomtone.understanding.templates import is_slot


async def adjustment(
    matcher: SkillMatcher, text: str, subject: Subject | None
) -> Interpretation | None:
    """After "turn on the lamp", the words "make it red" take nothing back."""
    said = re.fullmatch(r"(?i)(?:no\W+)?(make (?:it|that|them) .+)", without_padding(text))
    found = await references.resolved(matcher, said[1], subject) if said and subject else None
    return found if found and found.skill.tool.cautious and found.call else None


async def after_stray_word(
    matcher: SkillMatcher, text: str, context: Context
) -> Interpretation | None:
    """The request after a meaningless first word, such as a wrong name, marked as doubtful."""
    first, _, rest = without_padding(text).partition(" ")
    if not mood.could_be_stray(split_words(first).words):
        return None
    found = matcher.exact(rest)
    if not found and context.by_meaning and _is_order(rest):
        found = await matcher.best(rest)
    # Before "lights on", the word could be part of their name.
    if not found or is_slot(found.alignment.symbols[0]) or found.skill.tool.deletes:
        return None
    is_order = (is_request(rest) and " " in rest) or found.skill.tool.cautious  # Not "TV pause".
    return replace(found, doubt=f'it has no place for "{first}"') if is_order else None


def _is_order(text: str) -> bool:
    return mood.is_verb("".join(split_words(without_padding(text)).words[:1]))


def beside(core: asides.Core, text: str, found: list[Interpretation]) -> list[Interpretation]:
    """Mark the requests as doubtful, unless the aside is plainly the reason for them."""
    doubt = f'"{core.aside}" may say more of it'
    doubtful = [replace(each, doubt=doubt, corrects=False) for each in found]
    return found if asides.is_reason(core, text) else doubtful


def unless_only_a_value(before: str, found: list[Interpretation]) -> list[Interpretation]:
    """After a sentence that no skill knows, "no, twenty minutes" mends that and sets no timer."""
    is_part = before.split()[3:] and all(map(is_slot, found[0].alignment.symbols))
    return [replace(found[0], doubt="it is only a value"), *found[1:]] if is_part else found
