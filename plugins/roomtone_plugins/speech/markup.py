"""Keeps markup, code, link targets and emoji from the voice. A sign with a meaning stays."""

import re
import unicodedata

CODE_LEFT_OUT = "See the written answer for the code."
_LONGEST_PATH = 24
_BULLET = re.compile(r"#{1,6}|[-*+\u2022\u25e6]|>+")
_NUMBERED = re.compile(r"(\d{1,3})[.)]")
_RULE = re.compile(r"[-=_*]{3,}")
_LINK_TARGET = re.compile(r"\]\((?:[^()]|\([^()]*+\))*+\)")
_URL = re.compile(r"<?https?://(?:www\.)?([\w-]++(?:\.[\w-]++)*+(?::\d+)?)([^\s*`|>]*+)>?")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|sub)>|</sup>")
_MARK = re.compile(r"\\[*_#`~|$]|`+|\*+|_+|~~+|!?\[|\]")
_TICKS, _CROSSES = "\u2705\u2713\u2714\u2611", "\u274c\u2717\u2718\u274e"
_MEANINGFUL = "\u00b0^\u00a9\u2103\u2109\u2116\u266d\u266f\u2605\u2b50"


class PlainWords:
    """Cleans word by word, so that no chunk boundary can hide markup."""

    voice_only = True

    def __init__(self) -> None:
        self._partial: list[str] = []
        self._fence = ""
        self._line = _Line()

    def feed(self, text: str) -> str:
        *pieces, rest = re.split(r"(\s)", text)
        said = list(map(self._word, pieces[::2], pieces[1::2]))
        self._partial.append(rest)
        return "".join(said)

    def flush(self) -> str:
        return self._word("", "") + CODE_LEFT_OUT * bool(self._fence)

    def _word(self, ending: str, space: str) -> str:
        word, self._partial = "".join([*self._partial, ending]), []
        ends_line = space in {"\r", "\n"}
        if self._fence:
            _, fence, rest = word.partition(self._fence)
            self._fence = "" if fence else self._fence
            said = f"{CODE_LEFT_OUT} {self._line.clean(rest, space)}".strip() if fence else ""
        elif (fence := _opening_fence(word)) and word.count(fence) == 1:
            self._fence, said = fence, self._line.clean(word.partition(fence)[0], space)
        else:
            said = self._line.clean(word, space) if word else ""
        if ends_line:  # A heading or a list item is a sentence of its own.
            said += "." * said[-1:].isalnum()
            self._line = _Line()
        return f"{said} " if said else ""


def _opening_fence(word: str) -> str:
    found = re.search(r"`{3,}|^~{3,}(?=\w*$)", word)
    return found[0] if found else ""


class _Line:
    """What has been opened on this line tells the closing mark of `*5*` from the sign of `5*`."""

    def __init__(self) -> None:
        self._previous = ""
        self._open: set[str] = set()
        self._is_row = False

    def clean(self, word: str, space: str) -> str:
        is_first = not self._previous
        # "42." alone on its line is an answer, and not the marker of a list.
        if is_first and space in {" ", "\t"} and (number := _NUMBERED.fullmatch(word)):
            self._previous = ","
            return f"{number[1]},"
        if is_first and (_RULE.fullmatch(word) or (space == " " and _BULLET.fullmatch(word))):
            self._open |= {">"} if word == ">" else set()
            return ""
        if is_first and ">" in self._open and word[:1].isdigit():
            word = f"> {word}"
        self._is_row |= is_first and word[:1] == "|" and word.count("|") != 2
        if self._is_row and re.fullmatch(r"[|:-]+", word) and ("--" in word or ":-" in word):
            return ""
        word = _URL.sub(_address, _LINK_TARGET.sub("]", word))
        if "`" not in self._open and "`" not in word:
            word = re.sub("<br/?>", ", ", _TAG.sub("", word)).replace("<sup>", "^")
            word = re.sub("</?(?:s|del)>", "~~", word)
        word = _MARK.sub(self._mark, word)
        if self._is_row:
            word = (word.lstrip("|") if is_first else word).replace("|", ", ")
        is_verdict = is_first or self._is_row
        word = " ".join("".join(_spoken(c, is_verdict=is_verdict) for c in word).split())
        self._previous = word or self._previous
        return word

    def _mark(self, found: re.Match[str]) -> str:
        mark, word = found[0], found.string
        before, after = (
            word[max(found.start() - 1, 0) : found.start()],
            word[found.end() : found.end() + 1],
        )
        kind = mark[-1]
        if mark[0] == "\\":
            return kind
        is_inside = before.isalnum() and after.isalnum()
        if kind == "`":
            self._open ^= {kind}
            return " " * is_inside
        if "`" in self._open:
            return mark
        opener = "[" if kind == "]" else kind
        if opener in self._open and kind != "[" and (kind == "]" or (before and not is_inside)):
            self._open.remove(opener)
            return ")" if kind == "~" else " " * is_inside
        multiplies = mark == "*" and after.isdigit() and self._previous[-1:].isdigit()
        follows_a_term = before.isalnum() or (before and before in ")]")
        if kind == "]" or follows_a_term or multiplies or not after or mark + after == "*.":
            return mark
        self._open.add(kind)
        return "(crossed out: " if kind == "~" else ""


def _address(found: re.Match[str]) -> str:
    host, path = found[1], found[2].rstrip(".,;:!?)]\"'")
    after = found[2][len(path) :]
    if len(path) > _LONGEST_PATH or re.search(r"[?#%]", path):
        return f"a page on {host}{after}"
    return f"{host}{path.rstrip('/')}{after}"


def _spoken(character: str, *, is_verdict: bool) -> str:
    if character in _CROSSES or (is_verdict and character in _TICKS):
        return " no " if character in _CROSSES else " yes "
    if "\u3380" <= character <= "\u33df":  # Units in one character, such as that for "kg".
        return unicodedata.normalize("NFKC", character)
    kind = unicodedata.category(character)
    if kind in {"Cf", "Me"} or character == "\ufe0f":
        return ""
    is_picture = kind in {"So", "Sk"} and character not in _MEANINGFUL
    return " " if is_picture or kind.startswith("C") else character
