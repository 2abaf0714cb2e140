"""Takes out of a reply the markup, link targets and emoji."""

import re
import unicodedata

_LINE_MARKER = re.compile(r"#+|[-*+\u2022>]+|\d{1,2}[.)]")
_LINK_TARGET = re.compile(r"\]\([^)]*\)")
_URL = re.compile(r"<?https?://(?:www\.)?([\w.-]*\w)(?:\S*[\w/>])?")
_MARKUP = re.compile(r"^-{2,}$|[`~\[\]|]|(?<!\d)\*+|\*+(?!\d)|(?<!\w)_+|_+(?!\w)|</?\w+/?>")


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
