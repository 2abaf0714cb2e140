"""What sentence encoders are weak on: negation, opposites, and a question against an order."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise

from roomtone.language.moments import Moment
from roomtone.language.numbers import parse_number
from roomtone.language.words import (
    COMMANDS,
    FUNCTION_WORDS,
    asks_something,
    is_question,
    is_statement,
    split_words,
)
from roomtone.text import word_set
from roomtone.tools.tool import Effect, Tool
from roomtone.understanding.alignment import Alignment
from roomtone.understanding.skills import Skill
from roomtone.understanding.templates import BEGIN, is_slot

_NEGATIONS = word_set("not never no without nobody")
_CONDITIONS = word_set(
    "if unless until whenever except apart besides suppose imagine pretend said says told"
)
_TIME_WORDS = word_set("minutes hour hours days week weeks month year before after earlier later")
_REMOVING = word_set(
    "cancel delete remove clear erase wipe empty scrap scratch drop ditch bin kill disable dismiss "
    "deactivate forget cross strike tick rid stop end abort discard trash nix undo revert"
)
_AMBIGUOUS = word_set("drop bin cross strike tick scratch wipe")
"""In the examples of a tool that deletes nothing, these mean something else."""
_DELETING = _REMOVING | {"off", "out"}
_CHANGING = _REMOVING | word_set("add put take set change move")
_TELLING = word_set("list show tell give find read name know see hear")
_OPPOSITES = [
    (word_set(one), word_set(other))
    for one, other in [
        (
            "add set create start put make include schedule remind remember enable",
            " ".join(_REMOVING),
        ),
        ("up louder increase raise higher extend", "down quieter decrease lower softer reduce"),
        ("pause hold freeze", "resume unpause continue"),
        ("on", "off"),
        ("open", "close shut"),
        ("lock", "unlock"),
        ("arm", "disarm"),
    ]
]
_VERBS = COMMANDS.union(_CHANGING, _TELLING, *chain(*_OPPOSITES), ["wake"])
_VERBS -= _AMBIGUOUS | {"on", "off", "up", "down"}
_SUBJECT = (
    r"\b(?:i|we|he|she|they)(?: have| had| just| already| always| often| usually| sometimes)*"
)
_PAST = r"\w+[^e]ed|fed|gave|took|made|left|went|drank|ate|bought|put|set|ran|did|had(?! better)"
_REPORTED = re.compile(rf"(?<!can )(?<!may )(?<!could ){_SUBJECT} (?:\S+$|(?:{_PAST})\b)")
_UNMEANT = re.compile(
    r"(?:\w+ ){0,2}(?:might|suppose|imagine|pretend|wish|told|said|says)\b"
    r"|(?:\w+ ){1,2}(?:shouted|yelled|whispered|wrote|asked|replied)\b"
    rf"|(?:my|our|his|her|their) \w+ (?:just |already )?(?:{_PAST})\b"
    r"|(?:i|we|he|she|they) (?:have|has|had|did) not\b"
)
_TALK = re.compile(
    r"\b(?:sorry|actually|instead|oops|wait|then|please|not|if|because|either|(?:to|on) it|what|oh"
    r"|when|how|i|we|you|remind me|timers?|alarms?)\b"
    rf"|\b(?:the|my)(?: \w+)? list\b|\bno$|^no\b(?! \w)"
    rf"|(?:^|and )(?:{'|'.join(sorted(_REMOVING - {'bin', 'wipe', 'tick', 'trash'}))}|change"
    rf"|undo)(?: it| that|$)"
)
_SECOND_THOUGHTS = re.compile(r"\b(?:sorry|actually|wait|except|apart from|but not)\b")
_PART_OF_A_TIME = re.compile(
    r"^(?:at|on|in|every|tomorrow|today|tonight|before|after|later|earlier|again|next)\b"
    r"|^(?:\w+ )?(?:minute|hour|day|week)s? (?:before|after|earlier|later)\b"
)
_NO_ORDER = re.compile(
    r"\b(?<!\bi )(?<!\bwe )(?<!they )(?<!can )(?:do not|never)\b(?! forget| let| mind)|\bno need\b"
    r"|\b(?:suppose|imagine|used to|what if|if (?:i|you|we) (?:ever )?"
    r"(?:\w+ed|were|said))\b"
)
_ASKS_WHETHER = re.compile(r"\bdid (?:you|i|we)\b")
_BEFORE_AN_ORDER = re.compile(
    rf"^.*\b(?:do not|no need) (?:(?!\b(?:i|we|he|she|they)\b).)+ (?:just|but) "
    rf"(?!(?:{'|'.join(FUNCTION_WORDS)})\b)(?=\w+ \w)"
    r"|^where (?=it )"
)
"""What is declined in favour of something else, or a "where" that only points at a place."""
LEAD_WORDS = 4
"""How far before its verb a "not" or a subject can stand."""


def objection(skill: Skill, alignment: Alignment, text: str) -> str:
    """Why the sentence cannot be asking for this skill, however alike they sound."""
    symbols, words, steps = alignment.symbols, skill.templates.words, skill.templates.steps
    words -= set() if skill.tool.deletes else _AMBIGUOUS
    for one, other in (*_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES)):
        said = one.intersection([*symbols, *alignment.stray])
        if said and one.isdisjoint(words) and other & words and other.isdisjoint(symbols):
            return f'"{min(said)}" is the opposite'
    if skill.only_tells:
        if symbols[:2] == ("do", "not") and symbols[:2] not in steps:
            return "it is negated"
        if symbols[:1] in {("who",), ("why",)} and symbols[0] not in words:
            return f"it asks {symbols[0]}"
        is_order = symbols and symbols[0] in _CHANGING and (BEGIN, symbols[0]) not in steps
        return "it is an order" if is_order else ""
    if is_question(split_words(text).words) and not {(BEGIN, symbols[0]), symbols[:2]} <= steps - {
        (BEGIN, s) for s in symbols if is_slot(s)
    }:
        return "it is a question"
    spoken = split_words(text).words
    acts_outside = skill.tool.effect is Effect.OUTSIDE and not skill.tool.read_only
    if acts_outside and spoken[0] not in COMMANDS and _UNMEANT.match(" ".join(spoken)):
        return "it supposes or reports something"
    opening = next((s for s in symbols if s in _TELLING or s not in FUNCTION_WORDS), "")
    if opening in _TELLING and (BEGIN, opening) not in steps:
        return "it asks to be told something"
    verb = next((i for i, s in enumerate(symbols) if s in words - FUNCTION_WORDS or is_slot(s)), 0)
    lead = symbols[max(verb - LEAD_WORDS, 0) : verb + 1]
    unseen = [step[0] for step in pairwise(lead) if step not in steps]
    if _NEGATIONS.intersection([*unseen, *alignment.stray[:LEAD_WORDS]]):
        return "it is negated"
    if unseen and _REPORTED.search(" ".join(lead)) and not _takes_reports(skill):
        return "it tells of something, and asks for nothing"
    if skill.tool.deletes and _DELETING.isdisjoint(symbols):
        return "no word in it asks for a deletion"
    if skill.tool.deletes and (
        word := next(
            filter(_CONDITIONS.__contains__, [*alignment.unexplained, *alignment.stray]), ""
        )
    ):
        return f'"{word}" narrows the deletion'
    return ""


def could_ask_for(tool: Tool, text: str) -> bool:
    """For a tool that a small model might pick, which takes any mention of a thing for an order."""
    words = _BEFORE_AN_ORDER.sub("", " ".join(split_words(text).words))
    parts = re.split(r"[,.?!] ", text) if tool.read_only else [words]
    if any(map(asks_something, parts)) or _ASKS_WHETHER.search(words):
        return tool.read_only
    if tool.deletes and _DELETING.isdisjoint(words.split()):
        return False
    return not _NO_ORDER.search(words)


@lru_cache(256)
def _takes_reports(skill: Skill) -> bool:
    """A tool that keeps a log has examples such as "I drank two glasses"."""
    reports = sum(bool(re.match(rf"(?i){_SUBJECT} (?:{_PAST})\b", s)) for s in skill.samples)
    return len(skill.tool.examples) == 1 and 6 * reports >= len(skill.samples)


def reservation(skill: Skill, alignment: Alignment) -> str:
    """Why it should not be acted on without asking."""
    symbols = alignment.symbols
    if skill.only_tells:
        words = weighty(alignment.unexplained)
        # Any words fit free text, so it counts for nothing among several that have no place.
        if alignment.texts:
            words += alignment.unexplained[1:]
    else:
        left_out = [s for s in symbols if not is_slot(s) and s not in skill.templates.words]
        another = [
            second
            for first, second in pairwise(symbols)
            if first == "and"
            and second in COMMANDS
            and (first, second) not in skill.templates.steps
        ]
        words = [
            *weighty(left_out),
            *_NEGATIONS.intersection(left_out),
            *another,
            *alignment.stray[3:],
        ]
    if alignment.texts and not skill.only_tells and alignment.unexplained[:1] == symbols[:1]:
        words += symbols[:1]  # An unknown verb could mean "move" as well as "add".
    if skill.tool.deletes:
        words += alignment.unexplained
    return f'it has no place for "{words[0]}"' if words else ""


def caution(alignment: Alignment, text: str, *, is_template: bool) -> str:
    """Why a cautious tool asks first."""
    if not is_template:
        return "it is not worded like any example"
    has_no_verb = is_slot(alignment.symbols[0])  # "Kitchen lights on?"
    return "it may be a question" if has_no_verb and text.rstrip().endswith("?") else ""


def stray_talk(skill: Skill, alignment: Alignment) -> str:
    """A name or an item that sounds like talk to the assistant is not stored without asking."""
    for name, text in alignment.texts.items():
        is_stored = not (skill.only_tells or skill.types[name].exists or name in skill.dictated)
        talk = _TALK if is_stored else _SECOND_THOUGHTS if skill.tool.deletes else None
        if name in skill.dictated and any(slot.takes for slot in skill.slots.values()):
            talk = _PART_OF_A_TIME
        if talk and (found := talk.search(" ".join(split_words(text).words))):
            return f'"{found[0]}" may be no part of the {name}'
        words = split_words(text).words
        is_no_name = is_statement(words) or _TIME_WORDS.issuperset(words)
        if is_stored and name in skill.names and is_no_name:
            return f'"{text}" is no {name}'
    return ""


def hides_verb(skill: Skill, alignment: Alignment) -> bool:
    """In "cancel timer for an hour", the first word is not the name of a new timer."""
    text = alignment.texts.get("".join(alignment.symbols[:1])[1:-1], "")
    is_name = bool(text) and alignment.symbols[0][1:-1] in skill.names
    return is_name and is_verb(split_words(text).words[0])


def could_be_stray(words: Iterable[str]) -> bool:
    return (FUNCTION_WORDS | _NEGATIONS | _CONDITIONS | _VERBS).isdisjoint(words)


def is_verb(word: str) -> bool:
    return word in _VERBS


def has_condition(words: Iterable[str]) -> bool:
    return not _CONDITIONS.isdisjoint(words)


def weighty(words: Iterable[str]) -> list[str]:
    """The words that could change what is to be done, if they were left out."""
    return [
        word
        for word in words
        if word in _CONDITIONS | _TIME_WORDS
        or (word != "one" and (parse_number(word) is not None or Moment.parse(word)))
    ]
