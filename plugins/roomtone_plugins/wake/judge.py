"""Is the name in these words said to the assistant, or about it? And what was asked?"""

import re
import unicodedata
from dataclasses import dataclass, replace

import jellyfish

from roomtone import (
    Rejection,
    Stage,
    Utterance,
    fold,
    sound_of,
    split_sentences,
    word_set,
)

_GREETINGS = word_set(
    "hey hay hi hello yo ok okay oh um uh so well and good morning evening excuse me please"
)
_QUESTION_WORDS = word_set(
    "what what's whats who who's when when's where where's why which how how's"
)
_AUXILIARIES = word_set(
    "is are was were has have had does did can could will would should might must "
    "isn't wasn't hasn't doesn't didn't can't couldn't won't wouldn't"
)
_OPENERS = (
    _QUESTION_WORDS
    | _AUXILIARIES
    | word_set(
        "do set start stop cancel turn tell give play pause resume add remind repeat say show open "
        "close lock make please thanks thank never go run"
    )
)
_PRONOUNS = word_set("i you we it there he she they anyone anything everything")
_DETERMINERS = word_set("a an the my your his her our their this that")
_SAID_OF_IT = word_set(
    "and or but said told thought got went made gave took heard knew kept woke broke who that "
    "always also really still sometimes usually itself himself herself here"
)
_NOT_SAID_OF_IT = _QUESTION_WORDS | word_set(
    "let's it's that's yes news status pass press guess thanks lights feed need speed"
)
_TAKES_AN_OBJECT = _DETERMINERS - {"this", "that"} | word_set(
    "to about with of for from at by like than and or is was ask tell told call say said says use "
    "using know knows love hate try meet met word name up off on"
)
_INTRODUCTION = re.compile(
    r"(this|that|here) is|meet|(i|we) (call|named|have)|\w+ name|\w+ (is )?called"
)


@dataclass(frozen=True)
class _Word:
    plain: str
    start: int
    end: int
    mark: str
    """The punctuation that follows it."""


def _split(text: str) -> list[_Word]:
    found = re.finditer(r"(\w+(?:['\u2019]\w+)*)([^\w\s]*)", text)
    return [_Word(_without_accents(m[1]), m.start(), m.end(), m[2]) for m in found]


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFKD", fold(word))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class WakeJudge:
    stage = Stage.WAKE

    def __init__(self, name: str) -> None:
        parts = [word.plain for word in _split(name)]
        if len(parts) > 1 and parts[0] in {"hey", "hi", "ok", "okay"}:
            del parts[0]
        self._name = "".join(parts)
        self._longest = len(parts) + 1  # A recogniser may write "Jar vis".

    def judge(self, utterance: Utterance) -> Utterance | Rejection:
        sentences = split_sentences(utterance.text)
        for index in range(len(sentences)):
            request = self._request(sentences, index, utterance.crowded)
            if request is not None:
                return replace(utterance, text=request, named=True)
        return utterance

    def _request(self, sentences: list[str], index: int, crowded: bool) -> str | None:
        """What was asked, if this sentence addresses the assistant."""
        sentence = sentences[index]
        words = _split(sentence)
        for first, last in self._mentions(words):
            before, after = words[:first], words[last + 1 :]
            greeted = all(word.plain in _GREETINGS for word in before)
            stray_word = crowded and first == 1 and before[0].plain not in _TAKES_AN_OBJECT
            if (greeted or stray_word) and not after:
                return self._around_bare_name(sentences, index)
            exact = "".join(word.plain for word in words[first : last + 1]) == self._name
            paused = bool(words[last].mark)
            if not after:
                before = _without_last_hey(before)
                if _ends_a_request(before, sentence, words[first]) and (exact or before[-1].mark):
                    return sentence[: before[-1].end].rstrip(",;:- ") + words[last].mark
            elif (
                greeted
                or _is_misheard_hey(before, after, paused)
                or (crowded and paused and _cuts_in(before, after))
            ):
                hailed = any(word.plain in {"hey", "hay", "hi", "yo"} for word in before)
                twice = after[0].plain == self._name
                if hailed or twice or ((exact or paused) and not _is_about(after, paused)):
                    rest = " ".join([sentence[after[0].start :], *sentences[index + 1 :]])
                    return self._without_more_names(rest)
        return None

    def _around_bare_name(self, sentences: list[str], index: int) -> str:
        if following := [s for s in sentences[index + 1 :] if not self._is_bare(s)]:
            return self._without_more_names(" ".join(following))
        previous = _split(sentences[index - 1]) if index else []
        return sentences[index - 1] if previous and previous[0].plain in _OPENERS else ""

    def _without_more_names(self, text: str) -> str:
        again = self._request([text], 0, crowded=False)
        return text if again is None else again

    def _is_bare(self, text: str) -> bool:
        words = [word for word in _split(text) if word.plain not in _GREETINGS]
        return not words or (0, len(words) - 1) in self._mentions(words)

    def _mentions(self, words: list[_Word]) -> list[tuple[int, int]]:
        return [
            (first, last)
            for first in range(len(words))
            for last in range(first, min(first + self._longest, len(words)))
            if self._sounds_like_name([word.plain for word in words[first : last + 1]])
        ]

    def _sounds_like_name(self, parts: list[str]) -> bool:
        heard, name = "".join(parts), self._name
        if heard == name:
            return True
        if "'" in heard or heard == f"{name}s" or (len(parts) > 1 and name in parts):
            return False
        distance = jellyfish.damerau_levenshtein_distance(heard, name)
        if sound_of(heard) == sound_of(name):
            return distance <= (2 if len(name) > 4 else 1) and (
                len(name) > 4 or _vowel(heard) == _vowel(name)
            )
        return distance == 1 and len(name) > 5 and heard[0] == name[0]


def _vowel(word: str) -> str:
    return next((letter for letter in word if letter in "aeiou"), "")


def _is_about(after: list[_Word], paused: bool) -> bool:
    """Is the name the subject of what follows, as in "Jarvis is slow"?"""
    first, second = after[0].plain, after[1].plain if len(after) > 1 else ""
    if first in _AUXILIARIES:
        question = "?" in after[-1].mark or second in _PRONOUNS
        return not (question or (paused and second not in {"a", "an", "not", "so", "very", "be"}))
    if paused or first in _OPENERS or first in _NOT_SAID_OF_IT or first in _PRONOUNS:
        return False
    # "Jarvis keeps ...", "Jarvis answered ...", "Computer science is ..."
    return first in _SAID_OF_IT or first.endswith(("s", "ed")) or second in _AUXILIARIES


def _without_last_hey(before: list[_Word]) -> list[_Word]:
    """It belongs to the name in "Flip a coin, hey Jarvis", but not in "It was like, hey Jarvis"."""
    match before:
        case [*_, previous, _Word(plain="hey" | "hay")] if previous.mark:
            return before if previous.plain in _TAKES_AN_OBJECT else before[:-1]
    return before


def _ends_a_request(before: list[_Word], sentence: str, name: _Word) -> bool:
    opening = [word.plain for word in before if word.plain not in _GREETINGS] or [""]
    previous = before[-1]
    if previous.mark:
        reported = previous.plain in {"said", "say", "says", "shouted", "called", "named"}
        return not reported and not _INTRODUCTION.match(" ".join(opening))
    # Among capitalised sentences, "a quantum computer" is a thing and "the time Computer" a name.
    common_noun = sentence[0].isupper() and sentence[name.start].islower()
    is_object = previous.plain in _TAKES_AN_OBJECT or previous.plain.endswith(
        ("ied", "sed", "ked", "led")
    )
    return opening[0] in _OPENERS and not is_object and not common_noun


def _is_misheard_hey(before: list[_Word], after: list[_Word], paused: bool) -> bool:
    """Whisper writes "pay" for a breathy "hey". But "Pay Jarvis for it" is about someone."""
    return [word.plain for word in before] == ["pay"] and (paused or after[0].plain in _OPENERS)


def _cuts_in(before: list[_Word], after: list[_Word]) -> bool:
    """Someone spoke over other talk, and the recogniser ran the two together."""
    return after[0].plain in _OPENERS and before[-1].plain not in {
        "said",
        "say",
        "says",
        "ask",
        "asked",
        "told",
    }
