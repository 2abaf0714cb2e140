"""Cuts streaming text into the pieces that are synthesised one by one."""

import re
from collections.abc import Sequence

from sentence_stream import SentenceBoundaryDetector

from roomtone.protocols import SpeechFilter

# A cut at a comma gets sound out sooner, but short fragments sound clipped.
SHORTEST_CLAUSE = 30
LONGEST_CLAUSE = 200


class Clauses:
    """Filters and splits one reply. Working word by word makes chunking irrelevant."""

    def __init__(self, filters: Sequence[SpeechFilter] = ()) -> None:
        self._filters = filters
        self._sentences = SentenceBoundaryDetector()
        self._partial_word = ""
        self._length = 0

    def feed(self, text: str) -> list[str]:
        for speech_filter in self._filters:
            text = speech_filter.feed(text)
        return self._split(text)

    def flush(self) -> list[str]:
        text, filters, self._filters = "", self._filters, ()
        for speech_filter in filters:
            text = speech_filter.feed(text) + speech_filter.flush()
        return self._split(f"{text} ") + self._cut()

    def _split(self, text: str) -> list[str]:
        *words, self._partial_word = re.split(r"\s", self._partial_word + text)
        clauses = []
        for word in filter(None, words):
            if finished := list(self._sentences.add_chunk(f"{word} ")):
                clauses += finished
                self._length = 0
            self._length += len(word) + 1
            if self._length >= (SHORTEST_CLAUSE if word[-1] in ",;:" else LONGEST_CLAUSE):
                clauses += self._cut()
        return clauses

    def _cut(self) -> list[str]:
        self._length = 0
        return [clause] if (clause := self._sentences.finish()) else []


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"')\u2019\u201d").endswith((".", "?", "!"))
