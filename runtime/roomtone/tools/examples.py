"""The sentences by which a tool is asked for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from roomtone.language.slots import SlotType

SLOT = re.compile(r"{(\w+)(?::([^{}]*))?}")


@dataclass(frozen=True, eq=False)
class Examples:
    """Sentences that use a tool in one way, where it has several: louder, and quieter.

    In a sentence, `(a|b)` is a choice, `[a]` is optional, and `{slot:some words}` marks the value
    of a parameter. Numbers, lengths of time, moments and choices are found without being marked.
    """

    sentences: Sequence[str]
    arguments: Callable[[dict[str, Any]], Mapping[str, Any] | None] = dict
    """From the slots' values to the tool's arguments, or None to decline. It has no effects."""
    slots: Mapping[str, SlotType] = field(default_factory=dict)
    """How these sentences differ from the parameters' own types."""
    requires: Sequence[str] | None = None
    """The slots to ask for, where those are not the parameters without a default."""


def grouped(examples: Iterable[str | Examples], slots: Mapping[str, SlotType]) -> list[Examples]:
    """Raises `ValueError` for a slot that the tool lacks, or a bracket that is not closed."""
    if isinstance(examples, str):
        raise ValueError("examples must be a list of sentences")
    listed = list(examples)
    plain = [example for example in listed if isinstance(example, str)]
    groups = [Examples(plain)] * bool(plain) + [e for e in listed if isinstance(e, Examples)]
    for group in groups:
        for sentence in group.sentences:
            known = [*slots, *group.slots]
            for name in {found[1] for found in SLOT.finditer(sentence)} - set(known):
                choices = f"It has {', '.join(known)}." if known else "It has none."
                raise ValueError(
                    f'"{sentence}" names no parameter that words can fill: {name}. {choices}'
                )
            rest, count = SLOT.sub("", sentence), 1
            while count:
                rest, count = re.subn(r"\([^][()]*\)|\[[^][()]*\]", "", rest)
            if re.search(r"[][(){}|]", rest):
                raise ValueError(f'the brackets in "{sentence}" do not pair up')
    return groups
