"""JSON in a reply: a written tool call goes altogether, and other data is shown but not said."""

import json
import re

from roomtone_plugins.speech.markup import CODE_LEFT_OUT

_BRACKETS = r"(?:\[\s{0,16})?(?:\{\s{0,16})?"
_NAMES = {"name", "tool", "tool_name", "function", "action"}
_ARGUMENTS = {"arguments", "parameters", "args", "action_input"}
_BROKEN_CALL = re.compile(r'"(?:tool_calls|arguments)"\s*:|"name"\s*:\s*"[a-z]+_')


class _Objects:
    """Holds each JSON object, or list of them, until it is whole."""

    beginning = re.compile(_BRACKETS)
    """What may yet turn out to open one."""

    def __init__(self) -> None:
        self._unsure = ""
        self._held: list[str] = []
        self._depth = 0
        self._quoted = self._escaped = False
        self._owes_fence = False

    def rewrite(self, data: str) -> str:
        raise NotImplementedError

    def feed(self, text: str) -> str:
        return "".join(map(self._next, text))

    def flush(self) -> str:
        return self._finish() if self._depth else self._unsure

    def _next(self, character: str) -> str:
        if self._depth:
            return self._hold(character)
        if character == '"' and self._unsure.rstrip().endswith("{"):
            self._unsure, bracket, rest = self._unsure.partition(
                "[" if "[" in self._unsure else "{"
            )
            return "".join(map(self._hold, bracket + rest + character))
        text = self._unsure + character
        if self._owes_fence and text == "```":
            self._unsure, self._owes_fence = "", False
            return ""
        start = next(at for at in range(len(text) + 1) if self.beginning.fullmatch(text, at))
        self._unsure = text[start:]
        return text[:start]

    def _hold(self, character: str) -> str:
        self._held.append(character)
        if not self._quoted:
            self._depth += (character in "{[") - (character in "}]")
        self._quoted ^= character == '"' and not self._escaped
        self._escaped = self._quoted and character == "\\" and not self._escaped
        return "" if self._depth else self._finish()

    def _finish(self) -> str:
        fence, data = self._unsure, self.rewrite("".join(self._held))
        self._unsure, self._held, self._depth = "", [], 0
        self._owes_fence = bool(fence and not data)
        return fence + data if data else ""


class WrittenCalls(_Objects):
    """Drops what a model writes when it fails to make a real call, and any fence around it."""

    beginning = re.compile(rf"`{{1,2}}|(?:```\w{{0,12}}\s{{0,4}})?{_BRACKETS}")

    def rewrite(self, data: str) -> str:
        try:
            return "" if _is_call(json.loads(data)) else data
        except (ValueError, RecursionError):
            return "" if _BROKEN_CALL.search(data) else data


class UnspokenData(_Objects):
    """Says that data was left out, unless it merely trails a finished sentence."""

    voice_only = True
    _follows_a_sentence = False

    def rewrite(self, data: str) -> str:
        if data[-1] not in "}]":  # A brace that is never closed took the rest of the answer.
            return data
        return " " if self._follows_a_sentence else f"{CODE_LEFT_OUT} "

    def _next(self, character: str) -> str:
        if (said := super()._next(character)).strip():
            self._follows_a_sentence = said.rstrip()[-1] in ".?!"
        return said


def _is_call(value: object) -> bool:
    match value:
        case [first, *_] | {"tool_calls": [first, *_]} | {"function": dict() as first}:
            return _is_call(first)
        case {"name": str(name), **rest} if not rest:
            return "_" in name
        case dict():
            keys = value.keys() - {"id", "type"}
            return bool(keys & _NAMES and keys & _ARGUMENTS) and keys <= _NAMES | _ARGUMENTS
    return False
