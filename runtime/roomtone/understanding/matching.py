"""Matches one plain request to the skills: by their examples as templates, and then by meaning."""

import logging
import re
from dataclasses import replace
from functools import partial

import trio

from roomtone.errors import RoomtoneError
from roomtone.language.durations import parse_duration
from roomtone.language.words import FUNCTION_WORDS, split_words, without_opening, without_padding
from roomtone.protocols import Encoder
from roomtone.running.memory import return_freed_memory
from roomtone.running.supervision import Engine
from roomtone.tools.registry import ToolRegistry
from roomtone.tools.tool import Tool
from roomtone.understanding import mood
from roomtone.understanding.alignment import align, align_exactly
from roomtone.understanding.classifier import Classifier
from roomtone.understanding.interpretation import Interpretation, Source
from roomtone.understanding.skills import LONGEST_NAME, Skill

log = logging.getLogger(__name__)

LONGEST_BY_MEANING = 40
"""In words. Past this it is dictation, which only a template takes."""
MOST_SMALL_WORDS = 4
CANDIDATES = 3
BY_TOPIC = 3
"""Up to this many more skills are tried because the sentence has a word such as "timer"."""
LEAST_LIKENESS = 0.1
SURE = 0.62
POSSIBLE = 0.5
# What is added to the classifier's score.
FITS_A_TEMPLATE = 0.25
USES_ITS_WORDING = 0.3
NAMES_A_RECORD = 0.4
FOR_ANOTHER_GROUP = -0.1
FOR_EACH_STRANGE_WORD = -0.05
FOR_LACKING_IN_SPITE_OF_THEM = -0.1
_NOUNS = re.compile(
    r"(?i)(?:some )?(?:(?!(?:an?|the|my|this|that|to|for|in|on|with|new)\b)\S++ ?){1,6}"
)
_PART_OF_DICTATION = re.compile(r"(?: (?:for (?:me|us)|too|also|as well|then))+", re.IGNORECASE)


class SkillMatcher:
    def __init__(self, tools: ToolRegistry, encoder: Engine[Encoder], *, patient: bool) -> None:
        """A `patient` one waits for the encoder. Otherwise templates do until it has started."""
        self._tools = tools
        self._encoder = encoder
        self._patient = patient
        self._known: dict[Tool, list[Skill]] = {}
        self._classifier: Classifier | None = None
        self._fitting = trio.Lock()

    @property
    def skills(self) -> list[Skill]:
        self._known = {
            tool: self._known.get(tool) or [Skill(tool, group) for group in tool.examples]
            for tool in self._tools.offered()
        }
        return [skill for skills in self._known.values() for skill in skills]

    async def prepare(self) -> None:
        """Fit the classifier as soon as there is an encoder, so that no request waits for that."""
        if self._encoder.enabled:
            await self._fitted(await self._encoder.wait())

    def templates(self, text: str) -> list[Interpretation]:
        """The templates that fit, best first. The text is tried without its padding, then whole."""
        for wording in dict.fromkeys([without_padding(text), without_opening(text), text]):
            words = split_words(wording).words
            possible = (s for s in self.skills if words and s.templates.may_accept(words))
            if found := list(filter(None, (_read(s, wording, text, "example") for s in possible))):
                return sorted(found, key=partial(_fit, wording))
        return []

    def exact(self, text: str) -> Interpretation | None:
        """Match by a template that leaves no doubt, quickly enough for a provisional transcript."""
        return next((found for found in self.templates(text) if found.is_evident), None)

    def reading(self, skill: Skill, text: str) -> Interpretation | None:
        """As that skill would take it, with no regard to how like its examples it is."""
        bare = without_padding(text)
        return _read(skill, bare, text, "example") or _read(skill, bare, text, "meaning")

    def has_topic(self, text: str) -> bool:
        words = split_words(text).words
        return any(not skill.topic.isdisjoint(words) for skill in self.skills)

    async def likeness(self, text: str) -> dict[Tool, float]:
        totals: dict[Tool, float] = {}
        for skill, score in (await self._scores(without_padding(text))).items():
            totals[skill.tool] = totals.get(skill.tool, 0) + score
        return totals

    async def best(self, text: str) -> Interpretation | None:
        return next((found for found in await self.ranked(text) if not found.objection), None)

    async def ranked(self, text: str) -> list[Interpretation]:
        """The best first. Those that are ruled out come last, each with its objection."""
        templates, bare = self.templates(text), without_padding(text)
        if evident := [found for found in templates if found.is_evident]:
            return evident
        words = split_words(bare).words
        if not 0 < len(words) <= LONGEST_BY_MEANING or not (scores := await self._scores(bare)):
            return [found for found in templates if await names_a_record(found)]

        likely = sorted(scores, key=scores.__getitem__, reverse=True)
        topical = [skill for skill in likely if not skill.topic.isdisjoint(words)][:BY_TOPIC]
        close = [skill for skill in likely[:CANDIDATES] if scores[skill] > LEAST_LIKENESS]
        candidates = {found.skill: found for found in templates}
        for skill in dict.fromkeys([*close, *topical]):
            if found := candidates.get(skill) or _read(skill, bare, text, "meaning"):
                candidates[skill] = found
        ranked = [await self._judged(found, bare, scores) for found in candidates.values()]
        return sorted(ranked, key=lambda found: (bool(found.objection), -found.score))

    async def _judged(
        self, found: Interpretation, text: str, scores: dict[Skill, float]
    ) -> Interpretation:
        skill, alignment = found.skill, found.alignment
        likeness = _likeness(skill, scores)
        is_clean = not (found.objection or alignment.stray or alignment.unexplained[1:])
        # With no word of its topic, a sentence that is nothing like the skill is a counter-example.
        is_plain = (
            found.by == "example"
            and likeness > LEAST_LIKENESS
            and all(_NOUNS.fullmatch(text) for text in alignment.texts.values())
        )
        if alignment.texts.keys() - skill.names and is_clean and (found.names_topic or is_plain):
            # "Remind me to pay the card" sounds like banking, so it is also tried without its text.
            for name, words in alignment.texts.items():
                text = text.replace(words, skill.sample_of(name))
            without = _likeness(skill, await self._scores(text))
            likeness = max(likeness, without if found.names_topic else (likeness + without) / 2)
        strange = len(alignment.unexplained) + len(set(alignment.stray) - FUNCTION_WORDS)
        own = (
            len(set(alignment.symbols) - FUNCTION_WORDS)
            - len(alignment.texts)
            - len(set(alignment.unexplained))
        )
        score = (
            likeness
            + FITS_A_TEMPLATE * (found.by == "example")
            + USES_ITS_WORDING * own / (own + strange + alignment.text_words / 4 + 0.5)
            + FOR_EACH_STRANGE_WORD * strange
            + FOR_LACKING_IN_SPITE_OF_THEM
            * bool(found.missing and found.by == "meaning" and (strange or alignment.texts))
        )
        if not found.names_topic and (is_record := await names_a_record(found)) is not None:
            score += NAMES_A_RECORD if is_record else -NAMES_A_RECORD
        objection = found.objection or ("it is too unlike the examples" if score < POSSIBLE else "")
        doubt = found.doubt or ("it is only somewhat like the examples" if score < SURE else "")
        return replace(found, score=score, objection=objection, doubt=doubt)

    async def _scores(self, text: str) -> dict[Skill, float]:
        try:
            encoder = await self._encoder.get() if self._patient else self._encoder.current
            if encoder is None or not (self._patient or self._classifier):
                return {}
            return await (await self._fitted(encoder)).scores(text, encoder)
        except RoomtoneError:  # The engine reports its own failure.
            return {}

    async def _fitted(self, encoder: Encoder) -> Classifier:
        async with self._fitting:
            if self._classifier is None or self._classifier.skills != self.skills:
                self._classifier = await Classifier.fit(self.skills, encoder)
                await trio.to_thread.run_sync(return_freed_memory)
            return self._classifier


def _read(skill: Skill, wording: str, whole: str, by: Source) -> Interpretation | None:
    try:
        alignment = (align_exactly if by == "example" else align)(skill, wording)
        if alignment is None or mood.hides_verb(skill, alignment):
            return None
        found = Interpretation(
            skill, alignment.values, by, alignment, doubt=mood.stray_talk(skill, alignment)
        )
        rest = _PART_OF_DICTATION.match(whole.partition(wording)[2])
        if rest and (name := found.last_text_slot) in skill.dictated:
            found = found.with_values(
                {name: skill.slots[name].value(alignment.texts[name] + rest[0])}
            )
        if not (found.missing or found.call) or alignment.texts.keys() - alignment.values.keys():
            return None
    except Exception:
        log.exception("The examples of %s crashed", skill.tool.name)
        return None
    if skill.tool.cautious and found.missing and found.open_texts:
        return None
    if skill.tool.cautious and not found.doubt:
        found = replace(found, doubt=mood.caution(alignment, whole, is_template=by == "example"))
    if skill.only_tells and any(
        _small_words(t) > MOST_SMALL_WORDS for t in found.open_texts.values()
    ):
        found = replace(found, doubt="what it would look for is more like a sentence")
    if by == "example":
        # Any words fit a name, but one that is mostly small words is more likely a longer request.
        return (
            None
            if any(_is_rambling(alignment.texts.get(name, "")) for name in skill.names)
            else found
        )
    doubt = found.doubt or mood.reservation(skill, alignment)
    return replace(found, objection=mood.objection(skill, alignment, wording), doubt=doubt)


def _is_rambling(name: str) -> bool:
    is_long = len(split_words(name).words) > LONGEST_NAME + 2
    return is_long or _small_words(name) > 1 + (parse_duration(name) is not None)


def _small_words(text: str) -> int:
    return sum(word in FUNCTION_WORDS for word in split_words(text).words)


def _fit(text: str, found: Interpretation) -> tuple[int, int, bool, int, bool]:
    """The template that leaves least to chance. "Make the gym alarm six" makes no new one."""
    is_definite = not {"the", "my", "our", "that"}.isdisjoint(split_words(text).words[:3])
    looks_up = any(slot.exists for slot in found.skill.slots.values())
    alignment = found.alignment
    return (
        sum(len(words.split()) for words in found.open_texts.values()),
        alignment.text_words,
        bool(found.missing),
        -len(alignment.symbols),
        is_definite != looks_up,
    )


def _likeness(skill: Skill, scores: dict[Skill, float]) -> float:
    """A tool's groups of examples are alike, and share its score. The wording tells them apart."""
    own = {other: score for other, score in scores.items() if other.tool is skill.tool}
    if skill not in own:
        return 0
    return max(own[skill], sum(own.values()) + FOR_ANOTHER_GROUP * (own[skill] < max(own.values())))


async def names_a_record(found: Interpretation) -> bool | None:
    """Whether its free text names one of the user's records, or None if that cannot be told."""
    for name, words in found.alignment.texts.items():
        if exists := found.skill.slots[name].exists:
            try:
                return await exists(words)
            except RoomtoneError:
                return None
    return None
