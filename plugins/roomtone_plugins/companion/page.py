"""A page's text, and the parts of it that bear on a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from roomtone import split_sentences, stem

QUOTED_CHARACTERS = 280

_NUMBER = re.compile(r"\d+")
_COMMON = re.compile(
    r"an?|the|this|that|is|are|was|does|do|on|in|of|to|for|from|about|it|s|me|my|i|you|there|and"
    r"|what|who|when|where|which|why|how|much|many|says?|see|tell|read|summari[sz]e|describe|all"
    r"|according|shared|current|web|(?:web)?(?:page|site)|tab|article|please|out|aloud|right|now"
    r"|again|briefly|main|points?|gist|written|going"
)


@dataclass(frozen=True)
class Page:
    title: str
    text: str

    def bears_on(self, question: str) -> bool:
        """The question is about the page as a whole, or shares a telling word with it."""
        wanted = _stems(question)
        return not wanted or not wanted.isdisjoint(_stems(f"{self.title} {self.text}"))

    def has_figures_of(self, answer: str) -> bool:
        return set(_NUMBER.findall(answer)) <= set(_NUMBER.findall(f"{self.title} {self.text}"))

    def excerpt(self, question: str, characters: int) -> str:
        """The sentences that bear most on the question, or else the first, in the page's order."""
        sentences = self._sentences()
        hits = _hits(question, sentences)
        # A label's value, or a heading's answer, comes after it.
        scores = [2 * own + before for own, before in zip(hits, [0, *hits], strict=False)]
        chosen: dict[int, str] = {}
        for index in sorted(range(len(sentences)), key=lambda index: -scores[index]):
            if chosen and len(sentences[index]) >= characters:
                break
            chosen[index] = _closed(sentences[index][:characters])
            characters -= len(chosen[index]) + 1
        return " ".join(chosen[index] for index in sorted(chosen))

    def quote(self, question: str) -> str:
        """An answer that needs no model."""
        if not _stems(question):
            opening = self.excerpt("", QUOTED_CHARACTERS) or "It has no text."
            return f"{_closed(self.title)} {opening}".strip()
        sentences = self._sentences()
        if not any(hits := _hits(question, sentences)):
            return "I can't find that on the page."
        best = hits.index(max(hits))
        is_label = not sentences[best].endswith((".", "!"))
        passage = " ".join(map(_closed, sentences[best : best + 1 + is_label]))
        return f"The page says: {passage[:QUOTED_CHARACTERS]}"

    def _sentences(self) -> list[str]:
        lines = map(split_sentences, self.text.split("\n"))
        return [s for line in lines for s in line if s and s != self.title]


def _hits(question: str, sentences: Sequence[str]) -> list[int]:
    wanted = _stems(question)
    return [len(wanted & _stems(sentence)) for sentence in sentences]


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
    return {stem(word) for word in words if not _COMMON.fullmatch(word)}


def _closed(sentence: str) -> str:
    """A heading or a label has no full stop, and would run into what follows."""
    return f"{sentence}." if sentence[-1:].isalnum() else sentence
