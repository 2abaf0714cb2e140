"""Takes out of a reply what was never meant to be said: reasoning, code and tool calls."""

import re

from roomtone import ends_sentence

_HIDDEN = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<reasoning>": "</reasoning>",
    "[think]": "[/think]",
    "<|channel|>analysis": "<|channel|>final<|message|>",
    "<function=": "</function>",
    "<tool_call>": "</tool_call>",
    "```": "```",
}
_MARKERS = [*_HIDDEN, *_HIDDEN.values()]
_LEAD = r"(?:(?:okay|ok|alright|hmm+|so|now|first|also|but|wait|then),? )*"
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
_WORDS_TO_JUDGE = 8


class HiddenBlocks:
    """Drops everything between paired markers, even if the block is never closed."""

    def __init__(self) -> None:
        self._unsure = ""
        self._closer: str | None = None

    def feed(self, text: str) -> str:
        shown = []
        for character in text:
            self._unsure += character
            awaited = [self._closer] if self._closer else _MARKERS
            while not any(marker.startswith(self._unsure.lower()) for marker in awaited):
                shown.append("" if self._closer else self._unsure[0])
                self._unsure = self._unsure[1:]
            if self._unsure.lower() in awaited:
                self._closer = None if self._closer else _HIDDEN.get(self._unsure.lower())
                self._unsure = ""
        return "".join(shown)

    def flush(self) -> str:
        return "" if self._closer else self._unsure


class WrittenCalls:
    """Drops a JSON object, which is what a model writes when it fails to make a real call."""

    def __init__(self) -> None:
        self._unsure = ""
        self._depth = 0
        self._quoted = self._escaped = False

    def feed(self, text: str) -> str:
        return "".join(map(self._next, text))

    def flush(self) -> str:
        return self._unsure

    def _next(self, character: str) -> str:
        if self._depth:
            self._skip(character)
            return ""
        held = self._unsure + character
        if re.fullmatch(r'\{\s*"', held):
            self._unsure, self._depth, self._quoted = "", 1, True
            return ""
        self._unsure = held if re.fullmatch(r"\{\s*", held) else "{" * (character == "{")
        return held.removesuffix(self._unsure)

    def _skip(self, character: str) -> None:
        if not self._quoted:
            self._depth += (character == "{") - (character == "}")
        self._quoted ^= character == '"' and not self._escaped
        self._escaped = self._quoted and character == "\\" and not self._escaped


class UntaggedReasoning:
    """Drops the sentences that open a reply with thoughts about "the user" and how to answer."""

    def __init__(self) -> None:
        self._partial = ""
        self._sentence: list[str] = []
        self._pattern: re.Pattern[str] | None = _OPENER

    def feed(self, text: str) -> str:
        *words, self._partial = re.split(r"\s", self._partial + text)
        return "".join(map(self._word, filter(None, words)))

    def flush(self) -> str:
        return self.feed(" ") + self._judge(ended=True)

    def _word(self, word: str) -> str:
        if self._pattern is None:
            return f"{word} "
        self._sentence.append(word)
        if not re.search(r"\w", " ".join(self._sentence)):  # What a dropped call left behind.
            self._sentence.clear()
        musing = re.fullmatch(
            rf"{_LEAD}(?:let(?: me|'s) see|hmm+)\.", " ".join(self._sentence), re.I
        )
        return self._judge(ended=ends_sentence(word) and not musing)

    def _judge(self, *, ended: bool) -> str:
        if self._pattern is None or not (ended or len(self._sentence) >= _WORDS_TO_JUDGE):
            return ""
        sentence = " ".join(self._sentence)
        if not self._pattern.match(sentence.replace("\u2019", "'")):
            self._pattern = None
            return f"{sentence} "
        if ended:
            self._sentence, self._pattern = [], _MORE_REASONING
        return ""
