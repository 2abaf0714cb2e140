"""A tool with one group of its examples, worked into what matching needs."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from roomtone.language.slots import SlotType, overlay, typed_spans
from roomtone.language.words import (
    COMMANDS,
    FUNCTION_WORDS,
    is_question,
    singular,
    split_words,
    without_padding,
)
from roomtone.text import join_with_and, plain
from roomtone.tools.examples import SLOT, Examples
from roomtone.tools.tool import Effect, Tool
from roomtone.understanding.templates import Templates, any_wording

MOST_SAMPLES = 5
"""How many of one example's wordings the classifier is shown."""
LONGEST_NAME = 3


class Skill:
    def __init__(self, tool: Tool, examples: Examples) -> None:
        self.tool = tool
        self.types = dict(tool.implementation.slots)
        """Every parameter that words can fill."""
        for name, given in examples.slots.items():
            self.types[name] = overlay(self.types.get(name, SlotType()), given)
        required = tool.parameters.get("required", ())
        self.required: Sequence[str] = required if examples.requires is None else examples.requires
        self._arguments = examples.arguments
        self._sentences = [self._marked(without_padding(each)) for each in examples.sentences]
        self._values = defaultdict[str, list[str]](list)
        for name, words in SLOT.findall(" ".join(self._sentences)):
            self._values[name] += filter(None, words.split("|"))
        self.templates = Templates(self._sentences)
        shown = [*self._values, *self.required] if self._sentences else self.types
        self.slots = {name: self.types[name] for name in shown if name in self.types}
        """The parameters that this group of examples fills."""
        self.free = [name for name, slot in self.slots.items() if not slot.takes]

    @cached_property
    def names(self) -> set[str]:
        """The slots of free text that hold a few words, and not whole sentences."""
        return {
            name
            for name in self.free
            if all(len(words.split()) <= LONGEST_NAME for words in self._values[name])
        }

    @cached_property
    def dictated(self) -> set[str]:
        """The slots that hold a sentence, which may contain anything, "and" included."""
        return {
            name
            for name in self.free
            if name not in self.names and not self.slots[name].join and not self.slots[name].exists
        }

    @cached_property
    def topic(self) -> set[str]:
        """The words that show a sentence to be about this tool: "timer", "remind", "list"."""
        own = set(
            map(singular, plain(f"{self.tool.name.replace('_', ' ')} {self.tool.ability}").split())
        )
        return {
            word
            for word in self.templates.words - FUNCTION_WORDS - COMMANDS
            if any(
                other == singular(word) or (len(word) > 5 and other[:6] == word[:6])
                for other in own
            )
            and 4 * sum(singular(word)[:6] in sample.lower() for sample in self.samples)
            >= len(self.samples)
        }

    @cached_property
    def only_tells(self) -> bool:
        """To call it by mistake changes nothing: it only reads, or it is asked for by questions."""
        questions = sum(is_question(split_words(sample).words) for sample in self.samples)
        asked_for = 3 * questions > len(self.samples) and not (self.tool.deletes or self.tool.risky)
        return self.tool.effect is Effect.NONE or asked_for

    @cached_property
    def samples(self) -> list[str]:
        """Whole sentences, for the classifier. They are the same on every run."""
        made = []
        for sentence in self._sentences:
            chance = random.Random(sentence)
            for _ in range(min(MOST_SAMPLES, 1 + len(re.findall(r"[|[]", sentence)) // 2)):
                made.append(
                    " ".join(self._filled(p, chance) for p in any_wording(sentence, chance))
                )
        return made

    def leaves_out(self, name: str, words: str) -> bool:
        """Its examples have one of these words just before the slot, and so outside its value."""
        return _comes_before(words, name, " . ".join(self._sentences))

    def unrecognised(self, texts: Mapping[str, str]) -> dict[str, str]:
        return {
            name: words
            for name, words in texts.items()
            if not ((recognises := self.slots[name].recognises) and recognises(words))
        }

    def sample_of(self, name: str) -> str:
        return next(iter(self._values[name]), name)

    def arguments(self, values: Mapping[str, Any]) -> Mapping[str, Any] | None:
        return self._arguments(dict(values))

    def question(self, name: str) -> str:
        slot, noun = self.types.get(name), name.replace("_", " ")
        schema = self.tool.parameters.get("properties", {}).get(name, {})
        if slot and slot.ask:
            return slot.ask
        if "enum" in schema:
            return f"Which {noun}: {join_with_and(list(map(str, schema['enum'])), 'or')}?"
        is_count = schema.get("type") in {"integer", "number"} and noun.endswith("s")
        return f"How many {noun}?" if is_count else f"What is the {noun}?"

    def _filled(self, piece: str, chance: random.Random) -> str:
        if not (slot := SLOT.fullmatch(piece)):
            return piece
        name, own = slot.groups()
        others = [*self._values[name], *self.types[name].samples]
        return chance.choice(own.split("|") if own else others or [name])

    def _marked(self, sentence: str) -> str:
        """An example with no choices in it, with the values that its types can find marked."""
        while not re.search(r"[([]", sentence):
            blanked = SLOT.sub(lambda marked: "x" * len(marked[0]), sentence)
            spans = [
                (name, start, end)
                for name, slot in self.types.items()
                if not re.search(rf"{{{name}\b", sentence)
                for start, end, _ in typed_spans(slot, blanked)
            ]
            if not spans:
                break
            # The longest choice first, or the size "medium" would be found in "medium roast".
            choices = [span for span in spans if self.types[span[0]].choices]
            spans = choices or [span for span in spans if span[0] == spans[0][0]]
            name, start, end = max(spans, key=lambda span: span[2] - span[1])
            words = split_words(blanked)
            value, at = words.written(start, end), words.places[start][0]
            sentence = f"{sentence[:at]}{{{name}:{value}}}{sentence[at + len(value) :]}"
        return sentence


@cache
def _comes_before(words: str, name: str, sentences: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{words})(?:\|[\w ]+)*[])]* [([]*{{{name}\b", sentences))
