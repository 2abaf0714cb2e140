"""Takes out of a reply what should never be read aloud: reasoning, markup, code and emoji."""

import re
import unicodedata
from collections.abc import Callable

from roomtone import SpeechFilter, hookimpl

_HIDDEN = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<tool_call>": "</tool_call>",
    "```": "```",
}
_MARKERS = [*_HIDDEN, *_HIDDEN.values()]
_LINE_MARKER = re.compile(r"#+|[-*+\u2022>]+|\d{1,2}[.)]")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_URL = re.compile(r"<?https?://(?:www\.)?([\w.-]*\w)(?:\S*[\w/>])?")
_MARKUP = re.compile(r"^-{2,}$|[`~\[\]|]|(?<!\d)\*+|\*+(?!\d)|(?<!\w)_+|_+(?!\w)|</?\w+/?>")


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


class PlainWords:
    """Cleans word by word, so that no chunk boundary can hide markup."""

    def __init__(self) -> None:
        self._partial = ""
        self._line_start = True

    def feed(self, text: str) -> str:
        *pieces, self._partial = re.split(r"(\s)", self._partial + text)
        return "".join(map(self._word, pieces[::2], pieces[1::2]))

    def flush(self) -> str:
        return self._word(self._partial, "")

    def _word(self, word: str, space: str) -> str:
        ends_line = space in {"\r", "\n"}
        # "42." alone on its line is an answer, and not the marker of a list.
        is_marker = self._line_start and space == " " and _LINE_MARKER.fullmatch(word)
        self._line_start = ends_line or (self._line_start and not word)
        word = _MARKUP.sub("", _URL.sub(r"\1", _LINK_TARGET.sub("", word)))
        word = "" if is_marker else "".join(filter(_is_speakable, word))
        if ends_line and word[-1:].isalnum():  # A heading or a list item is a sentence of its own.
            word += "."
        return f"{word} " if word else ""


def _is_speakable(character: str) -> bool:
    kind = unicodedata.category(character)
    pictorial = kind in {"So", "Sk", "Me"} or character == "\ufe0f"
    return character in "\u00b0^" or not (pictorial or kind.startswith("C"))


@hookimpl
def register_speech_filters() -> list[Callable[[], SpeechFilter]]:
    return [HiddenBlocks, PlainWords]
