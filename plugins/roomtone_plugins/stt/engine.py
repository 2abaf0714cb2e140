"""Whisper itself: the words of some audio, and the chance of given words. Runs in a child."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from roomtone import SAMPLE_RATE, Samples, parse_number
from roomtone_plugins.stt.features import LogMel

LONGEST_WINDOW = 30
SILENCE_AFTER = 1.8
"""Without some silence at the end of its window, Whisper repeats itself."""
TOKENS_PER_SECOND = 6
SPARE_TOKENS = 6
MOST_CONTEXT_TOKENS = 200
CLEAR = 0.6
"""A word with less chance than this may well have been another."""
_RIVALS = 8
_NEGLIGIBLE = -12
_ALIGNED_FRAMES = 100  # Only the tokens' probabilities are used, and they do not depend on this.


class Encoded(NamedTuple):
    states: Any
    seconds: float


@dataclass
class Word:
    """A decoded word. A decoding's last word has no text, and stands for the choice to end."""

    text: str
    """With the space before it and the punctuation after it."""
    tokens: list[int]
    chance: float
    """Other spellings of it count toward this, and punctuation does not count against it."""
    rival: str = ""
    rival_odds: float = 0
    """How likely the next best word was, beside this one."""
    watched: Sequence[float] = field(default_factory=list)
    """The log-probability that each watched token had in its place."""

    @property
    def closing_mark(self) -> str:
        return re.sub(r"^.*\w", "", self.text)


def tokens_of(words: Sequence[Word]) -> list[int]:
    return [token for word in words if word.text for token in word.tokens]


def once_each(scores: Iterable[tuple[Word, float]]) -> list[float]:
    """Each word's first score. Whisper is sure of a repeated word, however little it heard."""
    firsts: dict[str, float] = {}
    for word, score in scores:
        firsts.setdefault(_spelling(word.text), score)
    return [score for text, score in firsts.items() if text]


class Whisper:
    def __init__(self, folder: Path, shortest_window: float) -> None:
        self._shortest_window = shortest_window
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.device = "cuda" if ctranslate2.get_cuda_device_count() else "cpu"
        try:
            self._load(folder)
        except RuntimeError:
            if self.device == "cpu":
                raise
            self.device = "cpu"  # A GPU whose CUDA libraries are not installed.
            self._load(folder)

    def encode(self, samples: Samples) -> Encoded:
        """The encoder's cost follows its window, so use far less than the usual 30 s."""
        seconds = math.ceil(5 * (len(samples) / SAMPLE_RATE + SILENCE_AFTER)) / 5
        window = np.zeros(
            round(min(max(seconds, self._shortest_window), LONGEST_WINDOW) * SAMPLE_RATE),
            np.float32,
        )
        window[: len(samples)] = samples[: len(window)]
        features = np.ascontiguousarray(self._features(window)[np.newaxis], np.float32)
        states = self._model.encode(ctranslate2.StorageView.from_array(features))
        return Encoded(states, len(samples) / SAMPLE_RATE)

    def decode(
        self, sound: Encoded, context: str, opening: Sequence[int] = (), watched: Sequence[int] = ()
    ) -> list[Word]:
        """The words in the sound, forced to begin with the tokens of `opening`."""
        prompt = [*self._prompt(context), self._id("<|notimestamps|>"), *opening]
        most = max(SPARE_TOKENS + round(TOKENS_PER_SECOND * sound.seconds), len(opening) + 1)
        # CTranslate2 generates at most half of max_length, and counts the prompt in it.
        length = min(most + max(most, len(prompt)), 448)
        (result,) = self._model.generate(
            sound.states, [prompt], beam_size=1, max_length=length, return_logits_vocab=True
        )
        words: list[Word] = []
        tokens = [*result.sequences_ids[0], self._end]
        for token, step in zip(tokens, result.logits[0], strict=False):
            if token > self._end:  # A timestamp.
                continue
            logits = np.array(step.to_device(ctranslate2.Device.cpu), np.float32).ravel()
            piece = self._piece(token, logits, watched)
            if words and token != self._end and not piece.text.startswith(" "):
                words[-1].tokens.append(token)
                # A mark that was forced on it, where it would have gone on, is not written.
                is_forced = not _spelling(piece.text) and self._is_word(int(logits.argmax()))
                if not is_forced:
                    words[-1].text = self._tokenizer.decode(words[-1].tokens)
                words[-1].chance *= piece.chance
                words[-1].rival = "" if _spelling(piece.text) else words[-1].rival
            else:
                words.append(piece)
        if not words or words[-1].tokens != [self._end]:  # It looped, and was cut off.
            words = _before_loop(words)
            words.append(Word("", [self._end], 0.0, watched=[-math.inf] * len(watched)))
        return words

    def log_chances(self, sound: Encoded, context: str, tokens: Sequence[int]) -> list[float]:
        """The log-probability of each token in turn, if the sound begins with them."""
        (aligned,) = self._model.align(
            sound.states, self._prompt(context), [list(tokens)], _ALIGNED_FRAMES
        )
        return [math.log(chance + 1e-30) for chance in aligned.text_token_probs]

    def tokens(self, words: str) -> list[int]:
        return list(self._tokenizer.encode(f" {words.strip()}", add_special_tokens=False).ids)

    def _piece(self, token: int, logits: Samples, watched: Sequence[int]) -> Word:
        shifted = logits - logits.max()
        likely = np.flatnonzero(shifted > _NEGLIGIBLE)
        chances = np.exp(shifted[likely])
        total = float(chances.sum())
        text = self._tokenizer.decode([token])
        seen = [float(shifted[each]) - math.log(total) for each in watched]
        if not (spelling := _spelling(text)) and token != self._end:
            return Word(text, [token], 1.0, watched=seen)
        shares, written = {spelling: 1e-30}, {}
        for other in {token, *likely[np.argsort(chances)[-_RIVALS:]].tolist()}:
            other_text = self._tokenizer.decode([other])
            if ((key := _spelling(other_text)) and other < self._end) or other == self._end:
                shares[key] = shares.get(key, 0) + math.exp(shifted[other])
                written[key] = other_text
            else:
                total -= math.exp(shifted[other])
        own = shares.pop(spelling)
        rival = max(shares, key=shares.__getitem__, default="")
        chance = min(own / max(total, own), 1)
        return Word(text, [token], chance, written.get(rival, ""), shares.get(rival, 0) / own, seen)

    def _is_word(self, token: int) -> bool:
        return bool(_spelling(self._tokenizer.decode([token])))

    def _prompt(self, context: str) -> list[int]:
        earlier = [self._id("<|startofprev|>"), *self.tokens(context)[:MOST_CONTEXT_TOKENS]]
        return [*(earlier if context else []), *self._task]

    def _id(self, token: str) -> int:
        return self._tokenizer.encode(token, add_special_tokens=False).ids[0]

    def _load(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), self.device, compute_type="auto")
        self._features = LogMel(self._model.n_mels)
        language = ["<|en|>", "<|transcribe|>"] if self._model.is_multilingual else []
        self._task = [self._id(token) for token in ("<|startoftranscript|>", *language)]
        self._end = self._id("<|endoftext|>")
        self.decode(self.encode(np.zeros(SAMPLE_RATE, np.float32)), "")


def _before_loop(words: list[Word]) -> list[Word]:
    spelt = [_spelling(word.text) for word in words]
    runs = list(zip(spelt, spelt[1:], spelt[2:], strict=False))
    return words[: next((at for at, run in enumerate(runs) if run in runs[:at]), len(words))]


def _spelling(text: str) -> str:
    """Without what cannot be heard: case, punctuation, and figures in place of words."""
    letters = "".join(filter(str.isalnum, text.lower()))
    return letters if (number := parse_number(letters)) is None else str(number)
