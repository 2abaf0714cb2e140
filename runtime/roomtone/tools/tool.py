"""A tool: an async function, the shape of its arguments, and what it declares about itself."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model
from pydantic.json_schema import GenerateJsonSchema

from roomtone.errors import RoomtoneError
from roomtone.language.slots import SlotType, overlay, slot_type
from roomtone.text import as_words, split_sentences
from roomtone.tools.examples import Examples, grouped
from roomtone.tools.results import Records, Returned

Function = Callable[..., Awaitable[Returned]]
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
    run: Callable[[Arguments, object], Awaitable[Returned]]
    phrase: Callable[[Arguments], str] | None = None
    slots: Mapping[str, SlotType] = field(default_factory=dict)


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
    read_only: bool
    """It changes nothing, although it may send its arguments elsewhere."""
    for_model: bool = True
    group: str = ""
    """A name, such as its server's, by which the settings can trust it along with others."""
    guide: str = field(default="", repr=False)
    """What a model needs to know to use the tools of its group."""
    ability: str = ""
    deletes: bool = False
    cautious: bool = False
    undoable: bool = False
    examples: Sequence[Examples] = field(default=(), repr=False)
    counter_examples: Sequence[str] = field(default=(), repr=False)
    last_resort: str = ""
    secrets: Callable[[Any, Mapping[str, Any]], Awaitable[Iterable[str]]] | None = None
    """Given the turn and a call's unchecked arguments, it names those that must not be shown."""
    objects: Callable[[Any], Awaitable[Sequence[str]]] | None = None
    """Given the turn, it names what its first required parameter could be just now."""
    implementation: Implementation = field(repr=False)
    """For the kernel, which applies the policy first. Plugins use `Conversation.call`."""

    @property
    def title(self) -> str:
        """Its name as words: "hass turn on" for `HassTurnOn`."""
        return as_words(self.name)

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
        read_only: bool = False,
        group: str = "",
        guide: str = "",
        phrase: Callable[[Arguments], str] | None = None,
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
            read_only=read_only or effect is Effect.NONE,
            group=group,
            guide=guide,
            implementation=Implementation(dict, lambda given, turn: function(given), phrase),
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
    read_only: bool = False,
    for_model: bool = True,
    phrase: Callable[..., str] | None = None,
    ability: str = "",
    deletes: bool = False,
    cautious: bool = False,
    undoable: bool = False,
    examples: Iterable[str | Examples] = (),
    counter_examples: Iterable[str] = (),
    last_resort: str = "",
) -> Callable[[Function], Tool]:
    """Make a tool of an async function with type hints and a docstring.

    It returns a sentence, a `Result` or a `Confirm`, which is spoken as it is unless the model made
    the call. It refuses by raising `RoomtoneError`, and raises `TimeoutError` if it cannot tell
    whether it acted. A parameter named `turn` receives the current `Turn`.

    With `examples` it is a skill: sentences like those call it with no model, and the parameters'
    types find their values. See `Examples`. `counter_examples` sound like it, and are not for it.
    `ability` is for "what can you do?", in place of the docstring's first sentence. One that
    `deletes` needs a closer match. `last_resort` names a parameter that is given any question which
    nothing else takes, when there is no model. A `cautious` one acts unasked only on a sentence
    that fits an example. An `undoable` one gives an undo for what it does outside, so it need not
    wait to hear whether the sentence goes on.

    `foreign`: the result may hold someone else's words. `private`: it reads the owner's data, so
    guests never get it. `risky`: every call is confirmed first. `read_only`: it only looks
    something up, whatever its `effect`. Without `for_model`, only intents and `Conversation.call`
    reach it.

    `phrase` takes the tool's arguments, without `turn`, and words the call for "Shall I ...?". It
    must leave none out. Without it, the question gives the tool's name and each argument.
    """

    def make(function: Function) -> Tool:
        if not inspect.iscoroutinefunction(function) or not function.__doc__:
            raise TypeError(f"the tool {function.__name__} must be an async def with a docstring")
        summary = split_sentences(inspect.cleandoc(function.__doc__))[0]
        hints = get_type_hints(function, include_extras=True)
        signature = inspect.signature(function).parameters
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in signature.items()
            if name != "turn"
        }
        model = create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)

        slots = {name: slot for name in fields if (slot := slot_type(hints[name]))}
        records = {
            name: extra
            for name in fields
            for extra in get_args(hints[name])
            if isinstance(extra, Records)
        }
        for name, source in records.items():
            slots[name] = overlay(
                slots[name],
                SlotType(
                    refers_to=source.kind,
                    exists=source.exists,
                    names=source.names,
                    ask=slots[name].ask or f"Which {source.kind}?",
                ),
            )
        try:
            groups = grouped(examples, slots)
        except ValueError as error:
            raise RoomtoneError(f"in the examples of {function.__name__}, {error}") from None

        def validate(given: Arguments) -> Arguments:
            return {name: value for name, value in model.model_validate(given) if name in given}

        async def run(arguments: Arguments, turn: object) -> Returned:
            chosen = {
                name: await source.resolve(name, arguments.get(name, ""))
                for name, source in records.items()
            }
            return await function(
                **arguments | chosen, **({"turn": turn} if "turn" in signature else {})
            )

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
            read_only=read_only or effect is Effect.NONE,
            for_model=for_model,
            ability=ability or summary[0].lower() + summary[1:].rstrip("."),
            deletes=deletes,
            cautious=cautious,
            undoable=undoable,
            examples=groups,
            counter_examples=tuple(counter_examples),
            last_resort=last_resort,
            implementation=Implementation(validate, run, in_words if phrase else None, slots),
        )

    return make
