"""Cuts streaming text into the pieces that are synthesised one by one."""

import re
from collections.abc import Callable, Iterable

from sentence_stream import SentenceBoundaryDetector

from roomtone.protocols import SpeechFilter

# A cut at a comma gets sound out sooner, but short fragments sound clipped.
SHORTEST_CLAUSE = 30
LONGEST_CLAUSE = 200
_STAR = "\ue000"  # The library would take asterisks for markup, which is the filters' to decide.


class Clauses:
    """Filters and splits one reply. Working word by word makes chunking irrelevant."""

    def __init__(self, filters: Iterable[Callable[[], SpeechFilter]] = ()) -> None:
        self._filters = [make() for make in filters]
        self._sentences = SentenceBoundaryDetector()
        self._partial_word = ""
        self._length = 0

    def feed(self, text: str) -> list[str]:
        for speech_filter in self._filters:
            text = speech_filter.feed(text)
        return self._split(text)

    def flush(self) -> list[str]:
        text, filters, self._filters = "", self._filters, []
        for speech_filter in filters:
            text = speech_filter.feed(text) + speech_filter.flush()
        return self._split(f"{text} ") + self._cut()

    def of(self, text: str) -> list[str]:
        """The clauses of a text that is already whole."""
        return self.feed(text) + self.flush()

    def _split(self, text: str) -> list[str]:
        *words, self._partial_word = re.split(r"\s", self._partial_word + text)
        clauses = []
        for word in filter(None, words):
            if finished := list(self._sentences.add_chunk(f"{word} ".replace("*", _STAR))):
                clauses += finished
                self._length = 0
            self._length += len(word) + 1
            if self._length >= (SHORTEST_CLAUSE if word[-1] in ",;:" else LONGEST_CLAUSE):
                clauses += self._cut()
        return [clause.replace(_STAR, "*") for clause in clauses]

    def _cut(self) -> list[str]:
        self._length = 0
        return [clause.replace(_STAR, "*")] if (clause := self._sentences.finish()) else []
