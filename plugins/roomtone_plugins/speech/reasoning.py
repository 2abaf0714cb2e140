"""Takes out of a reply the reasoning that opens it with no tag before it."""

import re

from roomtone import ends_sentence
from roomtone_plugins.speech.hidden import END_OF_THOUGHT

_LEAD = r"(?:(?:okay|ok|alright|hmm+|so|now|first|also|but|wait|then),? ){0,6}"
_OPENER = re.compile(
    rf"{_LEAD}(?:(?:the )?user(?:'s (?:question|request)"
    r"| (?:is ask|is say|ask|want|said|say|just|has))"
    r"|(?:i|we) (?:need to|should|must) (?:respond|answer the|figure out|parse|produce|craft)"
    r"|let(?: me|'s) (?:think (?:about (?:this|how|what)|step|through)|see[.,] the user)"
    r"|(?:thinking|thought) process|(?:thought|reasoning|analysis):)",
    re.IGNORECASE,
)
_MORE_REASONING = re.compile(
    rf"{_LEAD}(?:(?:the )?user\b|they (?:want|ask|might|probably|are asking)|let(?: me(?! know)|'s)"
    r"|(?:i|we) (?:need|should|must|can just|could)|i'll (?:just|answer|respond|keep|say)|maybe i"
    r"|(?:keep|make) (?:it|the answer)|(?:the|my) (?:response|reply) should|no (?:need|tools?) )",
    re.IGNORECASE,
)
_MUSING = re.compile(rf"{_LEAD}(?:let(?: me|'s) see|hmm+)\.", re.IGNORECASE)
_LABEL = re.compile(r"\A(?:thought[ \r]*\n\s*|analysis(?=[A-Z]))")
_MAY_BE_REASONING = re.compile(
    r"\b(?:the user|the question (?:is|asks)|(?:i|we) (?:need to|should)|hmm+|okay, so"
    r"|(?:they're|they are) asking|let(?: me|'s) (?:think|see|recall|tackle|figure|start by))\b",
    re.IGNORECASE,
)
_SHORTEST_CLAUSE = 30
_LONGEST_OPENING = 200


class UntaggedReasoning:
    """Holds the first clause, as the voice must anyway, and all of a reply that opens in thought.

    Some chat templates write the opening tag themselves, so only the closing one arrives. If it
    does, what came before it goes. If not, the sentences about "the user" and how to answer go.
    """

    def __init__(self) -> None:
        self._held: list[str] | None = []
        self._is_suspect = False

    def feed(self, text: str) -> str:
        return "".join(map(self._next, text))

    def flush(self) -> str:
        held, self._held = "".join(self._held or ()), None
        return _without_thoughts(_LABEL.sub("", held))

    def _next(self, character: str) -> str:
        if character == END_OF_THOUGHT:
            is_late, self._held = self._held is None, None
            return " " * is_late
        if self._held is None:
            return character
        if self._held or not character.isspace():
            self._held.append(character)
        if self._is_suspect or not (self._held and character.isspace()):
            return ""
        held = "".join(self._held)
        if not _has_a_clause(held):
            return ""
        opening = _plain(held)
        if _LABEL.match(held) or _OPENER.match(opening) or _MAY_BE_REASONING.search(opening):
            self._is_suspect = True
            return ""
        self._held = None
        return held


def _has_a_clause(text: str) -> bool:
    *earlier, last = text.split()
    at_comma = last[-1] in ",;" and len(text) >= _SHORTEST_CLAUSE
    return at_comma or len(text) > _LONGEST_OPENING or any(map(ends_sentence, earlier))


def _plain(text: str) -> str:
    return " ".join(text.replace("\u2019", "'").replace("*", "").split())


def _without_thoughts(text: str) -> str:
    pattern, start, answer = _OPENER, 0, 0
    for end in re.finditer(r"""[.?!]["')\u2019\u201d]?\s+|\Z""", text):
        sentence, start = _plain(text[start : end.end()]), end.end()
        if _MUSING.fullmatch(sentence):
            continue
        if not pattern.match(sentence):
            break
        pattern, answer = _MORE_REASONING, start
    return text[answer:]
