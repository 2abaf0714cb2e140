"""What a tool is for, as far as its name, description and parameters tell."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Self
from zoneinfo import available_timezones

import trio

from roomtone import (
    Encoder,
    RoomtoneError,
    Samples,
    Tool,
    Turn,
    as_words,
    keywords,
    split_sentences,
)
from roomtone_plugins.brain.labels import REQUESTS, Scores, embed

SERVES = 0.45
SKILL_SERVES = 0.55
ELSEWHERE = 0.55
MOST_PARAMETERS = 4
OBJECTS_SECONDS = 1
LONGEST_NAME = 60
MOST_NAMED = 4
# What is added to the likeness in meaning.
FOR_A_WORD_OF_ITS_NAME = 0.12
FOR_EACH_REQUIRED = -0.01
FOR_ONE_OF_ITS_OBJECTS = 0.4
FOR_A_CITY = 0.2


@dataclass(frozen=True)
class Description:
    tool: Tool
    meanings: Samples
    """Of its summary, and of each parameter that is described."""
    subjects: Scores

    @classmethod
    async def of(cls, tool: Tool, encoder: Encoder | None) -> Self:
        summary = f"{tool.title}. {split_sentences(tool.description)[0]}"
        parameters = [
            f"{tool.title}. {part['description']}"
            for part in _parameters(tool)
            if "description" in part and not tool.examples
        ]
        meanings = await embed([summary, *parameters[:MOST_PARAMETERS]], encoder)
        if zone_parameters(tool):
            await trio.to_thread.run_sync(_cities)  # It reads hundreds of files.
        return cls(tool, meanings, *await REQUESTS.scores([summary], encoder))

    def serves(self, subject: str) -> bool:
        bar = SKILL_SERVES if self.tool.examples else SERVES
        return bool(subject) and max(self.subjects[subject], self.subjects["anything"]) > bar

    def is_elsewhere(self, subject: str) -> bool:
        """It is plainly for something else. A browser's never is: a page can be about anything."""
        others = self.subjects.keys() - {subject, "page", "order", "tools"}
        plainness = min(max(self.subjects[other] for other in others), self.subjects["tools"])
        return bool(subject) and not self.serves(subject) and plainness > ELSEWHERE

    def likeness(self, meaning: Samples, words: set[str]) -> float:
        named = words & (keywords(self.tool.title) - keywords(as_words(self.tool.group)))
        required = len(self.tool.parameters.get("required") or ())
        closest = float((self.meanings @ meaning).max())
        closest += FOR_A_CITY * bool(zone_parameters(self.tool) and zones_in(words))
        return closest + FOR_A_WORD_OF_ITS_NAME * bool(named) + FOR_EACH_REQUIRED * required

    def has_choice_in(self, words: set[str]) -> bool:
        choices = (str(each) for part in _parameters(self.tool) for each in part.get("enum", ()))
        return bool(_named(choices, words))

    async def objects_in(self, turn: Turn, words: set[str]) -> list[str]:
        """Those of the things that it could act on which the request names."""
        return _named(await objects_of(self.tool, turn), words)


async def objects_of(tool: Tool, turn: Turn) -> list[str]:
    with suppress(RoomtoneError), trio.move_on_after(OBJECTS_SECONDS):
        names = await tool.objects(turn) if tool.objects else ()
        return [name for name in names if len(name) <= LONGEST_NAME]
    return []


def zone_parameters(tool: Tool) -> list[str]:
    listed = (tool.parameters.get("properties") or {}).items()
    return [
        name
        for name, part in listed
        if isinstance(part, Mapping) and "IANA" in part.get("description", "")
    ]


def zones_in(words: set[str]) -> list[str]:
    """Those whose city is named. By meaning, "Lisbon" is nothing like "IANA timezone"."""
    return [zone for zone, city in _cities().items() if city and city <= words]


@cache
def _cities() -> dict[str, set[str]]:
    regions = "Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific"
    zones = sorted(zone for zone in available_timezones() if re.match(f"(?:{regions})/", zone))
    return {zone: keywords(as_words(zone.rpartition("/")[2])) for zone in zones}


def _named(names: Iterable[str], words: set[str]) -> list[str]:
    """At least half of a name's words must have been said. The best come first."""
    shares = {name: len(own & words) / len(own) for name in names if (own := keywords(name))}
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    return [name for name in ranked if shares[name] >= 0.5][:MOST_NAMED]


def _parameters(tool: Tool) -> Iterator[Mapping[str, Sequence[object]]]:
    listed = tool.parameters.get("properties") or {}
    return (part for part in listed.values() if isinstance(part, Mapping))
