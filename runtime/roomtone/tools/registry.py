"""Tools: typed async functions that intents and the model call through one door."""

import inspect
import json
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from roomtone.errors import RoomtoneError, root_cause

log = logging.getLogger(__name__)

Function = Callable[..., Awaitable[str]]


class Effect(Enum):
    NONE = auto()
    """It only reads, and sends nothing anywhere."""
    OWN_STATE = auto()
    """It changes only what Roomtone itself stores."""
    OUTSIDE = auto()
    """It changes something else, or sends data off the machine."""


@dataclass(frozen=True)
class Tool:
    """Made by `tool`."""

    name: str
    description: str
    effect: Effect
    foreign: bool
    _function: Function

    @property
    def parameters(self) -> dict[str, Any]:
        """The JSON Schema of its arguments."""
        return self._arguments.model_json_schema()

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self._function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(self._function).parameters.items()
            if name != "turn"
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)

    def _check(self, arguments: Mapping[str, Any] | str) -> dict[str, Any]:
        try:
            given = json.loads(arguments or "{}") if isinstance(arguments, str) else arguments
            return dict(self._arguments.model_validate(given))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise RoomtoneError(f"Wrong arguments. {'; '.join(faults)}") from None
        except ValueError:
            raise RoomtoneError("The arguments were not valid JSON.") from None


def tool(*, effect: Effect = Effect.OUTSIDE, foreign: bool = True) -> Callable[[Function], Tool]:
    """Make a tool of an async function with type hints and a docstring.

    It returns a sentence, which is spoken as it is when an intent called it, and refuses by
    raising `RoomtoneError`. A parameter named `turn` receives the current `Turn`. `foreign` says
    that the result may hold someone else's words. The defaults are the cautious ones.
    """

    def make(function: Function) -> Tool:
        if not inspect.iscoroutinefunction(function) or not function.__doc__:
            raise TypeError(f"the tool {function.__name__} must be an async def with a docstring")
        return Tool(
            function.__name__, inspect.cleandoc(function.__doc__), effect, foreign, function
        )

    return make


@dataclass(frozen=True)
class Caller:
    turn: object
    composed: bool
    """The model made this call up; the owner's own words did not spell it out."""
    tainted: bool
    """The conversation holds foreign text."""


@dataclass(frozen=True)
class Outcome:
    ok: bool
    text: str
    foreign: bool = False


class ToolRegistry:
    def __init__(self, refusal: Callable[[Tool, Caller], str | None]) -> None:
        self._refusal = refusal
        self._tools: dict[str, Tool] = {}

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def add(self, tools: Iterable[Tool]) -> None:
        for tool in tools:
            if tool.name in self._tools:
                raise RoomtoneError(f"another plugin already has a tool named {tool.name}.")
            tool.parameters  # noqa: B018 - a bad signature should fail its plugin now, not a turn
            self._tools[tool.name] = tool

    def accepts(self, name: str, arguments: Mapping[str, Any]) -> bool:
        try:
            self._find(name)._check(arguments)
        except RoomtoneError:
            return False
        return True

    async def call(self, name: str, arguments: Mapping[str, Any] | str, caller: Caller) -> Outcome:
        """Never raises: a refusal or a crash is an outcome too."""
        foreign = False
        try:
            tool = self._find(name)
            checked = tool._check(arguments)
            if refusal := self._refusal(tool, caller):
                return Outcome(False, refusal)
            if "turn" in inspect.signature(tool._function).parameters:
                checked["turn"] = caller.turn
            foreign = tool.foreign
            return Outcome(True, str(await tool._function(**checked)), foreign)
        except Exception as error:
            if isinstance(cause := root_cause(error), RoomtoneError):
                return Outcome(False, str(cause), foreign)
            log.exception("The tool %s crashed", name)
            return Outcome(False, "Sorry, that went wrong.")

    def _find(self, name: str) -> Tool:
        if name not in self._tools:
            raise RoomtoneError(f"There is no tool named {name}.")
        return self._tools[name]
