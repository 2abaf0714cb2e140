"""Cuts streaming text into the pieces that are synthesised one by one."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from sentence_stream import SentenceBoundaryDetector

from roomtone.protocols import SpeechFilter

# A cut at a comma gets sound out sooner, but short fragments sound clipped.
SHORTEST_CLAUSE = 30
LONGEST_CLAUSE = 200
_STAR = "\ue000"  # The library would take asterisks for markup, which is the filters' to decide.
_SPOKEN_PIECE = re.compile(rf"\S{{1,{LONGEST_CLAUSE}}}")


class Clause(str):
    """The words for the voice, which are none if the stretch holds only something like an emoji."""

    __slots__ = ("written",)
    written: str
    """The same stretch for a screen. If it starts a line, it begins with the line break."""

    def __new__(cls, spoken: str, written: str) -> Self:
        clause = super().__new__(cls, spoken)
        clause.written = written
        return clause

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.written


def as_written(clause: str) -> str:
    return clause.written if isinstance(clause, Clause) else clause


class _Word(NamedTuple):
    gap: str
    text: str
    start: int
    """How many characters the voice had been given before it, not counting spaces."""
    is_silent: bool


class Clauses:
    """Filters and splits one reply. Working word by word makes chunking irrelevant."""

    def __init__(self, filters: Iterable[Callable[[], SpeechFilter]] = ()) -> None:
        made = [make() for make in filters]
        self._for_voice = [each for each in made if getattr(each, "voice_only", False)]
        self._for_all = [each for each in made if not getattr(each, "voice_only", False)]
        self._splitter = _Splitter()
        self._gap: list[str] = []
        self._partial: list[str] = []
        self._words: deque[_Word] = deque()
        self._given = self._taken = 0
        self._has_begun = False

    def feed(self, text: str) -> list[str]:
        return self._read(_through(self._for_all, text))

    def flush(self) -> list[str]:
        for_all, self._for_all = self._for_all, []
        clauses = self._read(f"{_rest_of(for_all)} ")
        for_voice, self._for_voice = self._for_voice, []
        spoken = self._splitter.feed(f"{_rest_of(for_voice)} ") + self._splitter.cut()
        *earlier, last = spoken or [""]
        clauses += map(self._paired, earlier)
        return [*clauses, self._paired(last, is_last=True)] if last or self._words else clauses

    def of(self, text: str) -> list[str]:
        """What the voice is to say of a text that is already whole."""
        return list(filter(None, self.feed(text) + self.flush()))

    def _read(self, text: str) -> list[str]:
        *pieces, rest = re.split(r"(\s)", text)
        clauses = []
        for ending, space in zip(pieces[::2], pieces[1::2], strict=True):
            self._partial.append(ending)
            clauses += self._end_word(space)
        self._partial.append(rest)
        return clauses

    def _end_word(self, space: str) -> list[str]:
        word, self._partial = "".join(self._partial), []
        spoken = _through(self._for_voice, word + space)
        size, finished = _size(spoken), []
        if word:
            gap, self._gap = "".join(self._gap) * self._has_begun, []
            self._words.append(_Word(gap, word, self._given, not size))
            self._has_begun = True
            finished = self._splitter.cut() if "\n" in gap else []
        self._gap.append(space)
        self._given += size
        return list(map(self._paired, finished + self._splitter.feed(spoken)))

    def _paired(self, spoken: str, *, is_last: bool = False) -> str:
        self._taken += _size(spoken)
        pieces: list[str] = []
        while self._words and (is_last or self._belongs(self._words[0])):
            word = self._words.popleft()
            pieces += word.gap, word.text
        return Clause(spoken, re.sub(r"\A[^\S\n]+", "", "".join(pieces)))

    def _belongs(self, word: _Word) -> bool:
        """An emoji after a sentence is part of it, and the marker of the next line is not."""
        trails = word.is_silent and word.start == self._taken and "\n" not in word.gap
        return word.start < self._taken or trails


class _Splitter:
    def __init__(self) -> None:
        self._sentences = SentenceBoundaryDetector()
        self._partial: list[str] = []
        self._length = 0
        self._after_colon = False

    def feed(self, text: str) -> list[str]:
        whole = re.match(r".*\s", text, re.DOTALL)
        if not whole:
            self._partial.append(text)
            return []
        text, self._partial = "".join(self._partial) + whole[0], [text[whole.end() :]]
        return [clause for word in _SPOKEN_PIECE.findall(text) for clause in self._add(word)]

    def cut(self) -> list[str]:
        self._length, self._after_colon = 0, False
        return [clause.replace(_STAR, "*")] if (clause := self._sentences.finish()) else []

    def _add(self, word: str) -> list[str]:
        # A number stays with the words that tell how to say it, as in "Your code is: 482913".
        clauses = self.cut() if self._after_colon and not re.search(r"\d", word) else []
        if finished := list(self._sentences.add_chunk(f"{word} ".replace("*", _STAR))):
            clauses += [clause.replace(_STAR, "*") for clause in finished]
            self._length = 0
        self._length += len(word) + 1
        self._after_colon = word[-1] == ":" and self._length >= SHORTEST_CLAUSE
        if self._length >= (SHORTEST_CLAUSE if word[-1] in ",;" else LONGEST_CLAUSE):
            clauses += self.cut()
        return clauses


def _through(filters: Sequence[SpeechFilter], text: str) -> str:
    for speech_filter in filters:
        text = speech_filter.feed(text)
    return text


def _rest_of(filters: Sequence[SpeechFilter]) -> str:
    text = ""
    for speech_filter in filters:
        text = speech_filter.feed(text) + speech_filter.flush()
    return text


def _size(text: str) -> int:
    return sum(map(len, text.split()))
