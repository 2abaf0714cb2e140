"""A tool: an async function, the shape of its arguments, and what it declares about itself."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model
from pydantic.json_schema import GenerateJsonSchema

Function = Callable[..., Awaitable[str]]
Arguments = dict[str, Any]


class Effect(Enum):
    NONE = auto()
    """It only reads, and sends nothing anywhere."""
    OWN_STATE = auto()
    """It changes only what Roomtone itself stores."""
    MEMORY = auto()
    """It stores text that later prompts will trust."""
    OUTSIDE = auto()
    """It changes something else, or sends data off the machine."""


@dataclass(frozen=True)
class Implementation:
    validate: Callable[[Arguments], Arguments]
    run: Callable[[Arguments, object], Awaitable[str]]
    phrase: Callable[[Arguments], str] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Tool:
    """Made by `tool` or `Tool.from_schema`."""

    name: str
    description: str
    parameters: Mapping[str, Any]
    """The JSON Schema of its arguments."""
    effect: Effect
    foreign: bool
    private: bool
    risky: bool
    for_model: bool = True
    group: str = ""
    """A name, such as its server's, by which the settings can trust it along with others."""
    implementation: Implementation = field(repr=False)
    """For the kernel, which applies the policy first. Plugins use `Conversation.call`."""

    @classmethod
    def from_schema(
        cls,
        name: str,
        description: str,
        parameters: Mapping[str, Any],
        function: Callable[[Arguments], Awaitable[str]],
        *,
        effect: Effect = Effect.OUTSIDE,
        risky: bool = False,
        group: str = "",
    ) -> "Tool":
        """A tool that lives elsewhere and checks its own arguments. It is foreign and private."""
        return cls(
            name=name,
            description=description,
            parameters=parameters,
            effect=effect,
            foreign=True,
            private=True,
            risky=risky,
            group=group,
            implementation=Implementation(dict, lambda arguments, turn: function(arguments)),
        )


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def _schema(model: type[BaseModel]) -> dict[str, Any]:
    """Titles only repeat the names, and every word of a prompt costs time."""
    schema = model.model_json_schema(schema_generator=_Untitled)
    return {key: value for key, value in schema.items() if key != "title"}


def tool(
    *,
    effect: Effect = Effect.OUTSIDE,
    foreign: bool = True,
    private: bool = True,
    risky: bool = False,
    for_model: bool = True,
    phrase: Callable[..., str] | None = None,
) -> Callable[[Function], Tool]:
    """Make a tool of an async function with type hints and a docstring.

    It returns a sentence, which is spoken as it is when an intent called it. It refuses by raising
    `RoomtoneError`, and raises `TimeoutError` if it cannot tell whether it acted. A parameter named
    `turn` receives the current `Turn`.

    `foreign`: the result may hold someone else's words. `private`: it reads the owner's data, so
    guests never get it. `risky`: every call is confirmed first. Without `for_model`, only intents
    and `Conversation.call` reach it.

    `phrase` takes the tool's arguments, without `turn`, and words the call for "Shall I ...?". It
    must leave none out. Without it, the question gives the tool's name and each argument.
    """

    def make(function: Function) -> Tool:
        if not inspect.iscoroutinefunction(function) or not function.__doc__:
            raise TypeError(f"the tool {function.__name__} must be an async def with a docstring")
        hints = get_type_hints(function, include_extras=True)
        signature = inspect.signature(function).parameters
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in signature.items()
            if name != "turn"
        }
        model = create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)

        def validate(given: Arguments) -> Arguments:
            return {name: value for name, value in model.model_validate(given) if name in given}

        def run(arguments: Arguments, turn: object) -> Awaitable[str]:
            return function(**arguments, **({"turn": turn} if "turn" in signature else {}))

        def in_words(arguments: Arguments) -> str:
            assert phrase
            return phrase(**dict(model.model_construct(**arguments)))  # With the defaults.

        return Tool(
            name=function.__name__,
            description=inspect.cleandoc(function.__doc__),
            parameters=_schema(model),
            effect=effect,
            foreign=foreign,
            private=private,
            risky=risky,
            for_model=for_model,
            implementation=Implementation(validate, run, in_words if phrase else None),
        )

    return make
