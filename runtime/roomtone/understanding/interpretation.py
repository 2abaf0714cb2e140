"""One way to take a request: a call, what it still lacks, and how sure that is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from roomtone.language.words import COMMANDS, FUNCTION_WORDS
from roomtone.messages import ToolCall
from roomtone.tools.examples import Examples
from roomtone.tools.results import Subject
from roomtone.tools.tool import Tool
from roomtone.understanding.alignment import Alignment
from roomtone.understanding.skills import Skill

Source = Literal["intent", "example", "meaning", "context", "model"]


@dataclass(frozen=True)
class Interpretation:
    skill: Skill
    values: Mapping[str, Any]
    by: Source
    alignment: Alignment = field(default_factory=Alignment, repr=False)
    score: float = 1.0
    doubt: str = ""
    """Why it is not acted on as it stands."""
    objection: str = ""
    """Why it is ruled out."""
    corrects: bool = False
    """It takes the place of the last change."""

    @classmethod
    def of_call(cls, tool: Tool, arguments: Mapping[str, Any], by: Source) -> "Interpretation":
        return cls(Skill(tool, Examples(())), arguments, by)

    @property
    def missing(self) -> list[str]:
        return [name for name in self.skill.required if name not in self.values]

    @property
    def call(self) -> ToolCall | None:
        """None while something is missing, or if the skill declines these values."""
        arguments = None if self.missing else self.skill.arguments(self.values)
        return None if arguments is None else ToolCall(self.skill.tool.name, arguments)

    @property
    def names_topic(self) -> bool:
        """A word in it, or a choice such as "alarm", says what it is about."""
        skill = self.skill
        choices = (value for name, value in self.values.items() if name not in skill.free)
        chosen = any(
            isinstance(value, str) and value and value in skill.tool.ability for value in choices
        )
        return chosen or not skill.topic.isdisjoint(self.alignment.symbols)

    @property
    def open_texts(self) -> dict[str, str]:
        """Its free text, less what a slot recognises."""
        return self.skill.unrecognised(self.alignment.texts)

    @property
    def is_evident(self) -> bool:
        """Any words fit free text, so "add {items}" alone does not show that it is about a list."""
        if self.by != "example":
            return self.by == "intent"
        texts, skill = self.open_texts.keys(), self.skill
        own = skill.templates.words.intersection(self.alignment.symbols) - FUNCTION_WORDS - COMMANDS
        return not texts or self.names_topic or bool(own and texts <= skill.dictated)

    @property
    def last_text_slot(self) -> str:
        """The slot of free text that it ends in, if it does."""
        last = self.alignment.symbols[-1][1:-1] if self.alignment.symbols else ""
        return last if last in self.alignment.texts else ""

    def with_values(self, values: Mapping[str, Any]) -> "Interpretation":
        return replace(self, values={**self.values, **values})


@dataclass(frozen=True)
class Context:
    """What the last turn did, for the sentences that lean on it."""

    last: Interpretation | None = None
    subject: Subject | None = None
    changed: bool = False
    """It changed something, and that can be undone."""
    by_meaning: bool = True
    """False spares the encoder, for part of a sentence that only a template could take."""
