"""What a turn's calls really did, which is all that its answer may claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from roomtone import Message, Tool, Turn, keywords

NOT_DONE = "Sorry, I couldn't do that."
LONGEST_REASON = 200
_MISMADE = re.compile(r"Wrong arguments|The arguments|There is no tool")


@dataclass(frozen=True)
class Call:
    tool: Tool | None
    """None if there is no such tool."""
    result: Message
    round: int

    @property
    def acts(self) -> bool:
        return not (self.tool and self.tool.read_only)

    @property
    def speaks_for_itself(self) -> bool:
        """Its result is a sentence for the user, and not data."""
        return bool(self.tool and (self.tool.examples or not self.result.foreign))

    @property
    def is_mismade(self) -> bool:
        """The model named no tool, or gave it the wrong arguments, so nothing was tried."""
        return self.result.failed and bool(_MISMADE.match(self.result.text))

    def tells_of(self, question: str, asked: str) -> bool:
        """An action tells only of what it did, and a look-up of much that its result names."""
        wanted = keywords(question)
        untold = wanted - keywords(f"{asked} {self.result.text}")
        return not untold if self.acts else 2 * len(untold) <= len(wanted)

    def makes_up_for(self, failure: "Call") -> bool:
        mine, theirs = self.tool, failure.tool
        is_alike = mine and theirs and (mine.group or mine.name) == (theirs.group or theirs.name)
        is_second_try = not theirs or not failure.acts or (is_alike and self.acts)
        return self.round > failure.round and not self.result.failed and bool(is_second_try)

    def __str__(self) -> str:
        if not self.result.failed:
            return self.result.text if self.speaks_for_itself else "Done." * self.acts
        if self.is_mismade:
            return NOT_DONE
        reason = " ".join(self.result.text[:LONGEST_REASON].split())
        return self.result.text if self.speaks_for_itself else f"That didn't work: {reason}"


@dataclass(frozen=True)
class Record:
    calls: Sequence[Call]
    earlier: Sequence[Call]
    """Those of the turn before."""

    @classmethod
    def of(cls, turn: Turn) -> Self:
        tools, turns = {tool.name: tool for tool in turn.tools}, [list[Call]()]
        names, round_ = dict[str, str](), 0
        for message in turn.messages:
            if message.role == "user":
                turns.append([])
            elif message.calls:
                names, round_ = {call.id: call.name for call in message.calls}, round_ + 1
            elif message.role == "tool":
                turns[-1].append(Call(tools.get(names.get(message.call_id, "")), message, round_))
        return cls(turns[-1], turns[-2])

    @property
    def successes(self) -> list[Call]:
        return [call for call in self.calls if not call.result.failed]

    @property
    def failures(self) -> list[Call]:
        """Those that no later call has made up for."""
        failed = (call for call in self.calls if call.result.failed)
        return [call for call in failed if not any(c.makes_up_for(call) for c in self.calls)]

    def report(self) -> str:
        """What happened, in the tools' own words. Empty if there is nothing to tell."""
        told = (c for c in self.calls if not c.result.failed or c in self.failures)
        return " ".join(filter(None, dict.fromkeys(map(str, told))))
