"""From all that someone said to the calls that it asks for, in order."""

import re
from dataclasses import replace

from roomtone import phrases
from roomtone.language.words import (
    COMMANDS,
    FUNCTION_WORDS,
    asks_something,
    is_statement,
    split_words,
    without_fillers,
    without_padding,
)
from roomtone.tools.registry import ToolRegistry
from roomtone.understanding import (
    asides,
    cautious,
    compounds,
    fragments,
    markers,
    references,
    second_thoughts,
)
from roomtone.understanding.breaks import find_break
from roomtone.understanding.intents import IntentMatcher
from roomtone.understanding.interpretation import Context, Interpretation
from roomtone.understanding.matching import LEAST_LIKENESS, SkillMatcher
from roomtone.understanding.templates import BEGIN

UNDO = "undo"
_ARTICLE = r"(?:the|my|our|all|an?) "
LONGEST_BARE_FOLLOW_UP = 4
"""In words. "Tomorrow?" needs no "and" before it."""
LONGEST_HEDGED = 3
"""In words. After a mere "oh" or "actually", no more text than this is taken for a correction."""
LONGEST_COMPOUND = 600
"""In characters. What is longer is dictation, and is not searched for further requests."""


class Interpreter:
    def __init__(
        self, name: str, tools: ToolRegistry, intents: IntentMatcher, matcher: SkillMatcher
    ) -> None:
        self.matcher = matcher
        self._tools = tools
        self._intents = intents
        called = rf"(?:(?:hey|hi|ok|okay),? )?{re.escape(name)}"
        self._name = re.compile(
            rf"^{called}\b[,.!:]? (?=\w)(?!is |was )|, {called}(?=[.?!]*$)", re.IGNORECASE
        )

    def without_name(self, text: str) -> str:
        """Drop the assistant's name from the start or the end, since people type it too."""
        return self._name.sub("", text, count=1)

    def exact(self, text: str) -> Interpretation | None:
        """Match by intents and templates alone. This has no effects, and is quick."""
        return self._intents.match(text) or self.matcher.exact(without_fillers(text))

    def last_resorts(self, text: str) -> list[Interpretation]:
        """For the tools that offer to try any question that nothing else takes."""
        asks = asks_something(text)
        offers = (tool for tool in self._tools.offered() if tool.last_resort and asks)
        return [
            Interpretation.of_call(tool, {tool.last_resort: text}, "context") for tool in offers
        ]

    async def interpret(self, text: str, context: Context) -> list[Interpretation]:
        if intent := self._intents.match(text):
            return [intent]
        text = without_fillers(text)
        if cut := find_break(text):
            whole = self.matcher.exact(text)
            if not whole or whole.open_texts:
                return await second_thoughts.remaining(self._read, text, cut, context)
        return await self._read(text, context)

    async def _read(self, text: str, context: Context) -> list[Interpretation]:
        found = await self._whole(text, context)
        if _is_firm(found) or len(text) > LONGEST_COMPOUND:
            return found
        for core in asides.cores(text):
            aside = self.exact(core.aside)
            aside = None if aside and aside.skill.tool.name == UNDO else aside
            is_reason = aside and aside.skill.tool.cautious and asides.is_reason(core, text)
            if (aside and not is_reason) or not _is_firm(
                inner := await self._whole(core.words, replace(context, by_meaning=False))
            ):
                continue
            if await self._is_about_the_aside(inner[0], text):
                continue
            if any(each.skill.tool.cautious for each in inner):
                return cautious.beside(core, text, inner)
            if asides.may_quote(core, text) and not inner[0].corrects:
                inner = [replace(each, doubt="it may be a quotation") for each in inner]
            return [await references.named_in(core.aside, core.words, inner[0]), *inner[1:]]
        is_sure = found and not found[0].doubt and (found[1:] or found[0].by != "meaning")
        return found if is_sure else self._possible_part(text) or found

    async def _is_about_the_aside(self, core: Interpretation, text: str) -> bool:
        """In "I've lost my card, can you help?", the core alone would ask for something else."""
        if core.values or core.names_topic or not core.skill.only_tells:
            return False
        return (await self.matcher.likeness(text)).get(core.skill.tool, 1) < LEAST_LIKENESS

    def _possible_part(self, text: str) -> list[Interpretation]:
        """Of "dim the lights and set a timer", it can offer to do the second."""
        for before, after, is_plain in markers.joints(text):
            for request, rest in [(after, before), (before, after)] * is_plain:
                words = split_words(without_padding(rest)).words
                is_order = words[1:] and words[0] in COMMANDS
                if is_order and (found := self.exact(request)) and not self.exact(text):
                    return [replace(found, doubt=f'it cannot do "{rest}"')]
        return []

    async def _whole(self, text: str, context: Context) -> list[Interpretation]:
        if context.changed and phrases.retracts(asides.without_trailing(text)):
            return [Interpretation.of_call(self._tools.find(UNDO), {}, "context")]
        if found := await cautious.adjustment(self.matcher, text, context.subject):
            return [found]
        opening = markers.correction(text)
        # After "when is my alarm?", "move it to six" corrects nothing, and is a request of its own.
        stands_alone = opening and (exact := self.exact(text)) and not exact.skill.slots
        subject = context.subject if opening and not (context.changed or stands_alone) else None
        if found := (
            subject and await references.resolved(self.matcher, text, subject)
        ) or await self._correction(text, context):
            return [found]
        if opening and opening.words != text and not self.matcher.exact(text):
            requests = await self._requests(opening.words, context)
            last = (
                context.last
                if context.changed and opening.denies and not markers.adds(text)
                else None
            )
            if last and len(requests) == 1 and requests[0].skill.tool is last.skill.tool:
                is_unsure = requests[0].doubt and last.skill.tool.cautious
                return [replace(requests[0], corrects=not is_unsure)]
            requests = requests or await self._requests(text, context)
            # "Sorry, May, not April" is a correction that was not understood, and no question.
            is_lost = last and not asks_something(opening.words)
            return [each for each in requests if not (is_lost and each.alignment.unexplained)]
        return await self._requests(text, context)

    async def _requests(self, text: str, context: Context) -> list[Interpretation]:
        exact = self.matcher.exact(text)
        if (not exact or exact.alignment.texts) and len(text) <= LONGEST_COMPOUND:
            if several := await self._several(text, context, exact):
                return several
            if (repaired := await self._repaired(text, context)) is not None:
                return repaired
        found = await self._single(text, context)
        return [found] if found else []

    async def _single(self, text: str, context: Context) -> Interpretation | None:
        found, subject = self.exact(text), context.subject
        if "another one" in text.lower() and (again := await self._follow_up(text, context)):
            return again
        unnamed = found and (
            found.missing or any(t.lower().endswith(" one") for t in found.alignment.texts.values())
        )
        if (
            subject
            and (not found or unnamed or references.has_pronoun(text))
            and (resolved := await references.resolved(self.matcher, text, subject))
            # After a lamp, "turn it up" is not about the volume.
            and (not found or unnamed or (resolved.skill.tool.cautious and resolved.call))
        ):
            return resolved
        if subject and found and len(words := split_words(without_padding(text)).words) == 1:
            # After "pause the timer", a bare "resume" is not about the music.
            about_it = await references.resolved(self.matcher, f"{words[0]} it", subject)
            found = about_it if about_it and about_it.skill.tool is not found.skill.tool else found
        found = found or await self._follow_up(text, context)
        if not found and (context.by_meaning or self.matcher.templates(text)):
            found = await self.matcher.best(text)
        found = found or await cautious.after_stray_word(self.matcher, text, context)
        found = found and references.with_subject(found, text, subject)
        if found and set(found.missing) & set(found.skill.free) and references.points_back(text):
            # "Add that to the list" may mean what a model has just said.
            found = replace(found, doubt=references.UNKNOWN_THAT)
        return found

    async def _correction(self, text: str, context: Context) -> Interpretation | None:
        """As in "no, make that ten". After a change, a bare "at eight" is one too."""
        last, said = context.last, markers.correction(text)
        if (
            not last
            or markers.follow_up(text)
            or markers.adds(text)
            or not (said or context.changed)
        ):
            return None
        words, denies = said or (text, False)
        words = asides.without_trailing(words) if said else words
        if context.subject and re.match(r"(?i)(?:the|my) ", words):
            words = re.sub(r"(?i)\bone\b(?=\W*$)", context.subject.kind, words)
        if not (found := fragments.corrected(last, words)) or (
            found.alignment.text_words > (LONGEST_HEDGED if said and context.changed else 0)
            and not denies
        ):
            return None
        if (other := await self.matcher.best(words)) and not (other.doubt or other.missing):
            replaces = denies and other.skill.tool is last.skill.tool
            is_whole = bool(found.alignment.texts) or (other.by == "example" and not denies)
            if is_whole and not replaces:
                return None
        return None if found.doubt else replace(found, corrects=context.changed)

    async def _follow_up(self, text: str, context: Context) -> Interpretation | None:
        last, words = context.last, markers.follow_up(text)
        if not last or not (found := fragments.followed_up(last, words or text)):
            return None
        if words is None:
            is_brief = len(text.split()) <= LONGEST_BARE_FOLLOW_UP and not found.alignment.texts
            is_remark = is_statement(split_words(text).words)
            return found if is_brief and last.skill.only_tells and not is_remark else None
        other = await self.matcher.best(words) if found.alignment.texts else None
        return (
            None
            if other and other.by == "example" and other.skill.tool is not last.skill.tool
            else found
        )

    async def _repaired(self, text: str, context: Context) -> list[Interpretation] | None:
        """As in "fifteen, no wait, twenty minutes". None if nothing in it is taken back."""
        for before, after, is_plain in markers.repairs(text):
            if not (said := markers.correction(after)) or not without_padding(before).strip():
                continue
            if phrases.retracts(after):
                return []
            first = await self._single(before, context)
            second = self.exact(said.words)
            if is_plain and second and not (first and first.skill.tool is second.skill.tool):
                return [references.with_subject(second, said.words, context.subject)]
            name = first.last_text_slot if first else ""
            is_mid_list = first and name and first.skill.slots[name].join and " and " not in before
            is_broken_off = is_mid_list or (first and first.by == "meaning")
            if (
                is_plain
                and is_broken_off
                and (spliced := await self._spliced(before, said.words, context))
            ):
                return spliced
            # Without a comma, "no" and "sorry" are ordinary words unless a value follows them.
            found = first and _amended(first, said.words)
            if first and found and (is_plain or _is_clear_repair(first, found)):
                return [found]
            if is_plain and (spliced := await self._spliced(before, said.words, context)):
                return spliced
            if is_plain and (rest := await self._requests(said.words, context)):
                return rest if first else cautious.unless_only_a_value(before, rest)
        return None

    async def _spliced(self, before: str, words: str, context: Context) -> list[Interpretation]:
        """What was broken off is no request yet, so the repair replaces its last words."""
        kept, words = before.split(), re.sub(r"(?i)^not [^,]+, ", "", words)
        kept.pop()
        while kept[1:] and kept[-1].lower() not in FUNCTION_WORDS and not kept[-1].endswith(","):
            kept.pop()
        found = await self._requests(" ".join([*kept, words]), context) if kept else []
        return found if found and found[0].by == "example" else []

    async def _several(
        self, text: str, context: Context, whole: Interpretation | None
    ) -> list[Interpretation]:
        """If the `whole` fits a template, only its free text can hide another request."""
        for before, after, is_plain in markers.joints(text):
            spans = [
                (at := text.find(words), at + len(words))
                for words in (whole.alignment.texts.values() if whole else [text])
            ]
            if not any(start < len(before) < end for start, end in spans):
                continue
            if not without_padding(before).strip() or not (
                is_plain or self._may_open_request(after) or " and " in after
            ):
                continue
            firsts = await self._repaired(before, context)
            within = replace(context, by_meaning=self.matcher.has_topic(before))
            first = firsts[0] if firsts else await self._single(before, within)
            if not first or first.doubt or (first.by == "meaning" and not first.names_topic):
                if merged := await self._with_reason(before, after):
                    return merged
                continue
            if compounds.is_within_a_value(first, text, before):
                continue
            if first.skill.tool.cautious and asides.is_reason(asides.Core(after, before), text):
                continue  # "It's too bright, dim the lights" dims them once.
            if is_plain and not first.skill.dictated:
                after = self._with_verb(before, after)
            if self._may_open_request(after):
                rest = await self._requests(
                    after, Context(subject=references.subject_of(first, before))
                )
                if rest and compounds.restates(rest[0], first, after):
                    return [first.with_values(rest[0].values), *rest[1:]]
                if rest and rest[0].skill.tool.name == UNDO:
                    continue  # "Delete the note, that was a mistake" gives a reason.
                if rest and not rest[0].doubt and compounds.stands_alone(rest[0], first):
                    return [first, *rest]
            if whole and not first.is_evident:
                continue  # "Add mac and cheese to the list" is for the slot to split, or not.
            if (is_plain or " and " in after) and (rest := await self._parallel(first, after)):
                return [first, *rest]
        return []

    async def _with_reason(self, reason: str, text: str) -> list[Interpretation]:
        """What follows can show that a weak match, such as "we need rice", was right."""
        for first in self.matcher.templates(reason)[:1]:
            rest = await self._requests(text, Context(subject=references.subject_of(first, reason)))
            if rest and compounds.restates(rest[0], first, text):
                return [first.with_values(rest[0].values), *rest[1:]]
        return []

    async def _parallel(self, first: Interpretation, text: str) -> list[Interpretation]:
        """The words "and pears to the costco list" give only what differs from `first`."""
        for part, rest, _ in [*markers.joints(text), (text, "", False)]:
            second = None if first.missing else fragments.followed_up(first, part)
            if not second or not compounds.is_parallel(second, first):
                continue
            others = rest and (
                await self._parallel(second, rest) or await self._requests(rest, Context())
            )
            if others or not rest:
                return [second, *(others or ())]
        return []

    def _with_verb(self, before: str, after: str) -> str:
        """In "cancel the timer and the alarm", the verb is said once."""
        verb = re.match(rf"(\S+(?: \S+)?) {_ARTICLE}", without_padding(before))
        whole = f"{verb[1]} {after}" if verb and re.match(_ARTICLE, after) else ""
        return whole if (found := self.exact(whole)) and not found.missing else after

    def _may_open_request(self, text: str) -> bool:
        first = "".join(split_words(without_padding(text)).words[:1])
        opens = any((BEGIN, first) in skill.templates.steps for skill in self.matcher.skills)
        return opens or self.exact(text) is not None


def _is_firm(requests: list[Interpretation]) -> bool:
    """There is no need to look for a request within the sentence."""
    for found in requests:
        skill, texts = found.skill, found.alignment.texts
        for name, words in texts.items():
            is_kept_whole = name in skill.dictated and not skill.tool.deletes
            if not is_kept_whole and asides.without_trailing(words) != words:
                return False
        if found.doubt or found.by == "meaning":
            return False
    return bool(requests)


def _is_clear_repair(first: Interpretation, repair: Interpretation) -> bool:
    """The "no" of "add no added sugar squash" and "remind me at eight no breakfast" is meant."""
    texts = repair.alignment.texts.keys()
    return not texts or (not first.last_text_slot and texts <= first.values.keys())


def _amended(first: Interpretation, words: str) -> Interpretation | None:
    for before, after, _ in markers.repairs(words):
        once, again = fragments.corrected(first, before), markers.correction(after)
        if once and again:
            return _amended(once, again.words)
    return fragments.corrected(first, words)
