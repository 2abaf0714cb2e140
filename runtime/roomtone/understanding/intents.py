"""Sentences that call a tool with no model."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any

from roomtone.errors import RoomtoneError
from roomtone.language.words import without_fillers, without_opening, without_padding
from roomtone.tools.registry import ToolRegistry
from roomtone.tools.tool import Tool
from roomtone.understanding.interpretation import Interpretation

if TYPE_CHECKING:
    import hassil

log = logging.getLogger(__name__)

_Parser = Callable[[str], list[dict[str, str]]]
_LONGEST = 160  # Matching time grows quickly with length, and no command is this long.
_WORD = re.compile(r"(?:(?<!\w)[-.])?\d+(?:[.,:/]\d+)*\w*|[\w']+")


@dataclass(frozen=True)
class Intent:
    """`sentences` are lower-case hassil templates: `(a|b)`, `[optional]` and `{any_words}`.
    A compiled pattern is matched against the request as it was written.
    Hesitations and politeness around a sentence need not be spelt out.

    The slots become the tool's arguments, each read as its parameter's type and with text kept as
    it was written. If `arguments` is given, it gets them as lower-case words instead. If it returns
    None, or the tool's signature refuses them, the sentence only half fits and goes on to others.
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
            names = {
                *re.findall(r"{(\w+)}", " ".join(templates)),
                *(n for p in patterns for n in p.groupindex),
            }
            if intent.arguments is dict and (
                unknown := names - set(intent.tool.parameters.get("properties", names))
            ):
                raise RoomtoneError(
                    f"an intent names the slot {min(unknown)}, which is no parameter of"
                    f" {intent.tool.name}."
                )
            # Each request is matched twice: as it is heard, and as it is answered.
            parse = lru_cache(4)(partial(_parses, grammar=_compile(*templates)))
            self._grammars.append((intent, parse, patterns))

    def match(self, text: str) -> Interpretation | None:
        """The first intent that fits. The text is tried without its padding, and then whole."""
        bare = without_padding(without_fillers(text))
        wordings = dict.fromkeys([bare, without_opening(without_fillers(text)), text.strip()])
        return next(filter(None, map(self._match, wordings)), None)

    def _match(self, written: str) -> Interpretation | None:
        words = _words(written)
        for intent, parse, patterns in self._grammars:
            try:
                matches = filter(None, (pattern.fullmatch(written) for pattern in patterns))
                readings = [match.groupdict("") for match in matches]
                for slots in readings + (parse(words) if len(words) <= _LONGEST else []):
                    typed = intent.arguments is dict
                    arguments = (
                        _typed(intent.tool, slots, written)
                        if typed
                        else intent.arguments(dict(slots))
                    )
                    if arguments is not None and self._tools.accepts(intent.tool.name, arguments):
                        return Interpretation.of_call(intent.tool, arguments, "intent")
            except Exception:
                log.exception("An intent for %s crashed", intent.tool.name)
        return None


def _typed(tool: Tool, slots: dict[str, str], written: str) -> dict[str, Any] | None:
    values = {}
    for name, words in slots.items():
        spelt = r"\W+".join(map(re.escape, words.split())).replace("'", "['\u2019]")
        found = re.search(rf"(?<!\w){spelt}(?!\w)", written, re.IGNORECASE)
        slot = tool.implementation.slots.get(name)
        values[name] = found[0] if found else words
        if slot and words:
            values[name] = slot.value(values[name])
    return None if None in values.values() else values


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
