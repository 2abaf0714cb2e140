"""How much evidence there is for one word at one place in the audio.

Unprompted, Whisper is sceptical of a rare name. Prompted with it, Whisper hears it in half words
and in noise. The mean of the two log-probabilities parts names from talk better than either.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from roomtone import SAMPLE_RATE, Samples, plain, sound_distance
from roomtone_plugins.stt.engine import Encoded, Whisper, Word, tokens_of

NAME_CONTEXT = "Hey {0}. {0}. {0}, the lights. {0}?"
STOP_CONTEXT = "Okay. Stop. Mhm. Yeah. Stop!"
NAME_OFFSET = 2.85
STOP_OFFSET = 4.3
"""The offsets make 0 the most evidence that talk and noise give by chance."""
RAREST = -15.0
"""A rare name gets back half of its log-probability in silence, which counts as at least this."""
UNHEARD = -14.0
"""A place where the name's first token has a lower log-probability is not looked at again."""
UNMISTAKABLE = -3.0
"""At this log-probability without the prompt, the name is taken as certain with the prompt."""
RESPELT = 3.0
RARELY_LOWER_CASE = 3.0

WORTH_PROMPTING = -1.0
LEAST_EVIDENCE = -4.0
SURE_EVIDENCE = 4.5
CERTAIN = 6.5
FOR_A_CLEAR_RIVAL = 3.0
"""Where it mishears the name, it is unsure what it heard. "Harvest" is heard with conviction."""
HEAD_SAMPLES = SAMPLE_RATE * 13 // 10
FOR_BEING_CUT = 0.5
"""Half a word can sound more like the name than the whole of it does."""


class Spot(NamedTuple):
    evidence: float
    lead: list[int]
    """The tokens that come before the name."""


class NameSpotter:
    def __init__(self, whisper: Whisper, name: str) -> None:
        self.name = name
        self.tokens = whisper.tokens(name.title())
        self._whisper = whisper
        self._last_sure = 0, 0, -math.inf
        """Speech is heard at each pause, so its name is often known before it ends."""
        self._spellings = [self.tokens, whisper.tokens(name.lower())]
        self.watched = [tokens[0] for tokens in self._spellings]
        silence = whisper.encode(np.zeros(SAMPLE_RATE, np.float32))
        rarity = [sum(whisper.log_chances(silence, "", tokens)) for tokens in self._spellings]
        self._allowance = -max(*rarity, RAREST) / 2
        if rarity[1] < rarity[0] - RARELY_LOWER_CASE:
            del self._spellings[1]

    def at_start(self, samples: Samples, sound: Encoded) -> Spot:
        """The words that follow a name distract from it, so in doubt it is heard without them."""
        length, fingerprint, evidence = self._last_sure
        if len(samples) > length > 0 and hash(samples[:length].tobytes()) == fingerprint:
            return Spot(evidence, [])
        evidence = self._evidence(sound, [])
        if LEAST_EVIDENCE <= evidence < SURE_EVIDENCE and len(samples) > 1.2 * HEAD_SAMPLES:
            head = self._evidence(self._whisper.encode(samples[:HEAD_SAMPLES]), [])
            evidence = max(evidence, head - FOR_BEING_CUT)
        if evidence >= SURE_EVIDENCE:
            self._last_sure = len(samples), hash(samples.tobytes()), evidence
        return Spot(evidence, [])

    def reconsidered(self, at_start: Spot, sound: Encoded, words: Sequence[Word]) -> Spot:
        """The best place for the name in `words`, decoded with `watched` and no name as context."""
        count = len(self.name.split())
        written = [self._as_written(words[at : at + count]) for at in range(len(words))]
        chances = [max(*word.watched, each) for word, each in zip(words, written, strict=True)]
        chances[0] = written[0]  # The start has been looked at already, but for its spelling.
        place = int(np.argmax(chances))
        lead = tokens_of(words[:place])
        within = (
            self._evidence(sound, lead, written[place]) if chances[place] >= UNHEARD else -math.inf
        )
        return Spot(within, lead) if within > at_start.evidence else at_start

    def against(self, spot: Spot, words: Sequence[Word], with_name: Sequence[Word]) -> float:
        """The evidence that is lost if the name has to take the place of a clear word."""
        place = next(at for at in range(len(words)) if len(tokens_of(words[:at])) >= len(spot.lead))
        rival, count = words[place], len(self.name.split())
        is_kept = plain(rival.text) in [plain(word.text) for word in with_name[place + count :][:1]]
        is_the_name = self._as_written(words[place : place + count]) > -math.inf
        return 0 if is_kept or is_the_name or not rival.text else FOR_A_CLEAR_RIVAL * rival.chance

    def _as_written(self, span: Sequence[Word]) -> float:
        """Whisper may have spelt it in a way of its own, which counts if it sounds the same."""
        text, name = plain("".join(word.text for word in span)), plain(self.name)
        chance = sum(math.log(word.chance + 1e-30) for word in span)
        differences = sum(a != b for a, b in zip(text, name, strict=False))
        is_alike = len(text) == len(name) and differences == 1 and not sound_distance(text, name)
        if text == name:
            return chance
        return chance - RESPELT if is_alike and len(name) > 4 else -math.inf

    def _evidence(self, sound: Encoded, lead: list[int], written: float = -math.inf) -> float:
        def chance(context: str, name: list[int]) -> float:
            return sum(self._whisper.log_chances(sound, context, lead + name)[len(lead) :])

        unprompted = written
        for spelling in self._spellings:
            if unprompted < UNMISTAKABLE:
                unprompted = max(unprompted, chance("", spelling))
        at_most = (unprompted + self._allowance) / 2 + NAME_OFFSET
        if unprompted >= UNMISTAKABLE:
            return at_most
        if at_most < WORTH_PROMPTING:
            return -math.inf
        return at_most + chance(NAME_CONTEXT.format(self.name.title()), self.tokens) / 2


def stop_evidence(whisper: Whisper, sound: Encoded) -> float:
    """The evidence that the sound begins with "stop"."""
    tokens = whisper.tokens("Stop")
    return (
        fmean(sum(whisper.log_chances(sound, each, tokens)) for each in ("", STOP_CONTEXT))
        + STOP_OFFSET
    )
