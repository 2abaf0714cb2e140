"""Do words that come without the name belong to the conversation, or to the people in the room?"""

import re

from roomtone.language.records import keywords
from roomtone.language.words import (
    DETERMINERS,
    is_question,
    is_request,
    is_sentence,
    is_statement,
    split_words,
    without_padding,
)
from roomtone.text import split_sentences, word_set

LONGEST_ELLIPSIS = 3
"""In words. "Since when?" leaves out what it is about, so that is what was just said."""

_GOES_ON = word_set(
    "and or plus with without to for at on in by from of about called named until every except "
    "but that than if because after before"
)
_OPENS_A_FOLLOW_UP = re.compile(r"(?i)\W*(?:(?:oh|ok|okay|so)\W+)*(?:and|but|(?:what|how) about)\b")
_POINTS_BACK = word_set(
    "it its that they them their those he she him his her there else more another again other "
    "one ones too instead"
)
_ABOUT_WORDS = word_set(
    "tell explain say repeat describe give list name translate summarise summarize make try read "
    "spell show continue go keep write elaborate simplify shorten compare convert rephrase"
)
"""The verbs of an order that an answer can obey. "Put it on the table" is for a person."""
_PERSONAL = re.compile(
    r"\b(?:did|do|does|have|are|were|will|shall|should) (?:not )?(?:you|we)\b"
    r"(?! (?:know|think|mean|say|sure|certain|recommend|suggest|spell))"
)
_PEOPLE = word_set("i my me we our us you your")
_YES_OR_NO = word_set("yes yeah yep sure okay ok no nope nah not maybe please")


def goes_on(text: str) -> bool:
    """It is the rest of a sentence: "and twenty minutes", "in the kitchen"."""
    words = split_words(text).words
    return bool(words[1:]) and words[0] in _GOES_ON


def follows_on(text: str, request: str, reply: str) -> bool:
    """It answers what the reply asked, or asks something that leans on that exchange."""
    words = split_words(without_padding(text)).words or split_words(text).words
    shares_a_word = not keywords(text).isdisjoint(keywords(f"{request} {reply}"))
    if not words or _PERSONAL.search(" ".join(words)):
        return False
    if reply.rstrip().endswith("?") and _answers(text, split_sentences(reply)[-1], shares_a_word):
        return True
    if _OPENS_A_FOLLOW_UP.match(text) and not is_statement(words):
        return not is_request(text) or is_question(words) or words[0] in _ABOUT_WORDS
    points_back = not _POINTS_BACK.isdisjoint(words)
    if is_question(words) or (text.rstrip().endswith("?") and not is_statement(words)):
        # "What is the population?" asks for a part of what was being spoken of.
        is_general = words[0] in {"what", "how"} and "the" in words and _PEOPLE.isdisjoint(words)
        return shares_a_word or points_back or is_general or _is_elliptical(words)
    return (is_request(text) and shares_a_word) or (words[0] in _ABOUT_WORDS and points_back)


def _is_elliptical(words: tuple[str, ...]) -> bool:
    return len(words) <= LONGEST_ELLIPSIS and DETERMINERS.isdisjoint(words)


def _answers(text: str, question: str, shares_a_word: bool) -> bool:
    words, asked = split_words(text).words, split_words(without_padding(question)).words
    is_open = asked[:1] and (asked[0].startswith(("wh", "how")) or "or" in asked)
    if not is_open:
        return words[0] in _YES_OR_NO
    is_bare = not (is_sentence(text) or is_statement(words))
    return is_bare or shares_a_word or words[0] in {"i", "it"}
