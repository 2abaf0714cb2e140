"""Recognises the assistant's own words in a transcript, however the recogniser mangled them."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

import jellyfish

from roomtone import Rejection, Stage, Utterance, spell_number

OWN_SHARE = 0.5
"""A count of new words cannot tell an echo from a person. The proportion can."""
VERBATIM_SHARE = 0.8
SHORTEST_RUN = 2

_AS_SAID = {"one": "won", "two": "too", "eight": "ate"}  # Metaphone goes by their spelling.
_WORD = re.compile(r"[\w']+")


class EchoJudge:
    stage = Stage.ECHO

    def __init__(self, name: str) -> None:
        self._name = _sounds(name)

    def judge(self, utterance: Utterance) -> Utterance | Rejection:
        if not utterance.playback:
            return utterance
        played = _sounds(utterance.playback)
        text = _without_leading_echo(utterance.text, played)
        heard = _sounds(text)
        if utterance.person and self._name in (heard[: len(self._name)], heard[-len(self._name) :]):
            is_echo = len(heard) > len(self._name) + 2 and _is_verbatim(heard, played)
        elif utterance.outlasted_playback:
            # "Set a timer for ten minutes" is a fair answer to "Timer set for five minutes".
            is_echo = _is_verbatim(heard, played)
        else:
            is_echo = sum(sound in played for sound in heard) >= OWN_SHARE * len(heard)
        return Rejection("echo") if is_echo else replace(utterance, text=text)


def _is_verbatim(heard: list[str], played: list[str]) -> bool:
    """Several of its own words, in order. One is too few: "Tea" answers "Tea or coffee?"."""
    runs = SequenceMatcher(None, heard, played, autojunk=False).get_matching_blocks()
    return len(heard) > SHORTEST_RUN and sum(run.size for run in runs) >= VERBATIM_SHARE * len(
        heard
    )


def _without_leading_echo(text: str, played: list[str]) -> str:
    """Take off an echo that a person's words follow, provided that what is left is theirs."""
    words = list(_WORD.finditer(text))
    for cut in range(len(words) - 1, 0, -1):
        start = words[cut].start()
        head, rest = _sounds(text[:start]), _sounds(text[start:])
        ends_clause = bool(re.search(r"[.,?!]", text[words[cut - 1].end() : start]))
        is_echo = ends_clause and _is_verbatim(head, played)
        is_tail = len(head) >= SHORTEST_RUN and played[-len(head) :] == head
        # A lone new word with no pause before it is more likely the echo's own last word, misheard.
        theirs = sum(sound in played for sound in rest) < OWN_SHARE * len(rest)
        if (is_echo or is_tail) and theirs and (ends_clause or len(rest) > 1):
            return text[start:]
    return text


def _sounds(text: str) -> list[str]:
    spelt = re.sub(r"\d{1,6}", lambda digits: f" {spell_number(int(digits[0]))} ", text)
    words = (_AS_SAID.get(word, word) for word in _WORD.findall(spelt.lower()))
    return [jellyfish.metaphone(word) or word for word in words]
