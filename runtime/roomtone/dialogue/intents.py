"""Sentences that call a tool with no model."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

from roomtone.messages import ToolCall
from roomtone.tools.registry import ToolRegistry
from roomtone.tools.tool import Tool

if TYPE_CHECKING:
    import hassil

log = logging.getLogger(__name__)

_Parser = Callable[[str], list[dict[str, str]]]
_LONGEST = 160  # Matching time grows quickly with length, and no command is this long.
_WORD = re.compile(r"(?:(?<!\w)[-.])?\d+(?:[.,:/]\d+)*\w*|[\w']+")
_HESITATION = r"u+[hm]+|erm?|[ao]h|hm+|well|so"
_POLITENESS = r"please|okay|ok|now|also|and|just|(?:can|could|would|will) you"
_OPENING = re.compile(rf"^\W*(?:(?:{_HESITATION}|{_POLITENESS})\W+)+", re.IGNORECASE)
_CLOSING = re.compile(r"(?: (?:please|for me|thanks|thank you))+$")


@dataclass(frozen=True)
class Intent:
    """`sentences` are lower-case hassil templates: `(a|b)`, `[optional]` and `{any_words}`.
    A compiled pattern is matched against the request as it was written.
    Hesitations and politeness around a sentence need not be spelt out.

    The slots become the tool's arguments, through `arguments` if it is given. If that returns
    None, or the tool's signature refuses them, the sentence only half fits and goes to the model.
    Intents are also tried on provisional transcripts, so `arguments` must have no effects.
    """

    tool: Tool
    sentences: Sequence[str | re.Pattern[str]]
    arguments: Callable[[dict[str, str]], Mapping[str, Any] | None] = dict


class IntentMatcher:
    def __init__(self, tools: ToolRegistry) -> None:
        self._tools = tools
        self._grammars: list[tuple[Intent, _Parser, list[re.Pattern[str]]]] = []

    def add(self, intents: Iterable[Intent]) -> None:
        for intent in intents:
            templates = [sentence for sentence in intent.sentences if isinstance(sentence, str)]
            patterns = [sentence for sentence in intent.sentences if not isinstance(sentence, str)]
            # Each request is matched twice: as it is heard, and as it is answered.
            parse = lru_cache(4)(partial(_parses, grammar=_compile(*templates)))
            self._grammars.append((intent, parse, patterns))

    def match(self, text: str) -> ToolCall | None:
        """Without what people say around a request, or else whole: "well done" is not "done"."""
        bare = _OPENING.sub("", text.strip())
        trimmed, whole = (bare, _CLOSING.sub("", _words(bare))), (text.strip(), _words(text))
        return self._match(*trimmed) or (self._match(*whole) if whole != trimmed else None)

    def _match(self, written: str, words: str) -> ToolCall | None:
        for intent, parse, patterns in self._grammars:
            try:
                matches = filter(None, (pattern.fullmatch(written) for pattern in patterns))
                readings = [match.groupdict("") for match in matches]
                for slots in readings + (parse(words) if len(words) <= _LONGEST else []):
                    arguments = intent.arguments(dict(slots))
                    if arguments is not None and self._tools.accepts(intent.tool.name, arguments):
                        return ToolCall(intent.tool.name, arguments)
            except Exception:
                log.exception("An intent for %s crashed", intent.tool.name)
        return None


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower().replace("\u2019", "'")))


@cache  # Most of the time that it takes to start an assistant in a test.
def _compile(*sentences: str) -> "hassil.Intents":
    import hassil

    for sentence in sentences:
        hassil.parse_sentence(sentence)  # hassil would otherwise find a mistake only on first use.
    slots = re.findall(r"{(\w+)}", " ".join(sentences))
    return hassil.Intents.from_dict(
        {
            "language": "en",
            "intents": {"intent": {"data": [{"sentences": list(sentences)}]}},
            "lists": {slot: {"wildcard": True} for slot in slots},
        }
    )


def _parses(request: str, grammar: "hassil.Intents") -> list[dict[str, str]]:
    """Every way to read the request, those that leave least to the slots first."""
    import hassil

    results = sorted(hassil.recognize_all(request, grammar), key=lambda r: -r.text_chunks_matched)
    return [{name: slot.text.strip() for name, slot in r.entities.items()} for r in results]
