"""Checks a flow against the tools that there are, and spells each step as its tool does."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for

from roomtone import MisuseError, Tool, join_with_and
from roomtone_plugins.flows.flow import BROWSER, Flow, Step
from roomtone_plugins.flows.references import steps_in
from roomtone_plugins.flows.wording import spelling

_TYPES = {
    "string": "text, in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a table",
}
_LIMITS = {
    "maxLength": "is over the limit of {:,} characters",
    "minLength": "is too short",
    "maxItems": "is over the limit of {:,} items",
    "minItems": "has too few items",
    "maximum": "must be at most {}",
    "minimum": "must be at least {}",
    "exclusiveMaximum": "must be less than {}",
    "exclusiveMinimum": "must be more than {}",
}


@dataclass(frozen=True)
class Call:
    step: str
    tool: str
    arguments: dict[str, Any]
    may_take_secrets: bool


@dataclass(frozen=True)
class Plan:
    name: str
    calls: list[Call]
    say: str
    uses_browser: bool

    @property
    def typed_steps(self) -> set[str]:
        """The steps whose results are typed into a field, and so may be passwords."""
        calls = (call for call in self.calls if call.may_take_secrets)
        typed = [v for call in calls for name, v in call.arguments.items() if name != "selector"]
        return set(steps_in(typed))

    @classmethod
    def of(
        cls, name: str, flow: Flow, tools: Mapping[str, Tool], actions: Mapping[str, Tool]
    ) -> "Plan":
        """Raises `MisuseError` with the fault of every step that has one."""
        calls, faults = [], list[str]()
        for index, step in enumerate(flow.steps):
            try:
                calls.append(_call(step, _tool_for(step, tools, actions)))
                _check_references(step.arguments, flow.steps[:index])
            except MisuseError as fault:
                faults.append(f"Step {step.name}: {fault}")
        try:
            _check_references(flow.say, flow.steps)
        except MisuseError as fault:
            faults.append(f"In say: {fault}")
        if faults:
            raise MisuseError(f"The flow {name} cannot run. {' '.join(faults)}")
        return cls(name, calls, flow.say, flow.uses_browser)


def _tool_for(step: Step, tools: Mapping[str, Tool], actions: Mapping[str, Tool]) -> Tool:
    if not step.in_browser:
        tool = tools[_known("tool", step.tool, [*tools, BROWSER])]
        if step.action:
            raise MisuseError(f"only the tool {BROWSER} takes an action.")
        return tool
    if not actions:
        raise MisuseError(f"the tool {BROWSER} needs the plugin companion, which is not loaded.")
    if not step.action:
        raise MisuseError(f"the tool {BROWSER} needs an action: {', '.join(actions)}.")
    return actions[_known("action", step.action, actions)]


def _call(step: Step, tool: Tool) -> Call:
    schema = tool.parameters
    takes_any = schema.get("additionalProperties") or schema.get("patternProperties")
    arguments = {}
    for written, value in step.arguments.items():
        name = written if takes_any else _known("argument", written, schema.get("properties", {}))
        if name in arguments:
            raise MisuseError(f"{name} is given twice.")
        arguments[name] = value
    if fault := next(_schema_faults(arguments, schema), None):
        raise MisuseError(fault)
    return Call(step.name, tool.name, arguments, tool.secrets is not None)


def _schema_faults(arguments: dict[str, Any], schema: Mapping[str, Any]) -> Iterator[str]:
    validator = validator_for(schema, default=Draft202012Validator)(schema)
    for error in validator.iter_errors(arguments):
        if error.path and any(steps_in(error.instance)):
            continue  # What a result will be is not known yet.
        # The library's own messages quote the value, which may be long, or a password.
        place, wanted = ".".join(map(str, error.path)) or "its input", error.validator_value
        match error.validator, wanted:
            case "required", [*names]:
                missing = [name for name in names if name not in error.instance]  # type: ignore[operator]
                yield f"{place} lacks {join_with_and(missing)}."
            case "type", str(kind) if kind in _TYPES:
                yield f"{place} must be {_TYPES[kind]}."
            case "enum", [*choices]:
                yield f"{place} must be {join_with_and(list(map(str, choices)), 'or')}."
            case str(rule), int() | float() if rule in _LIMITS:
                yield f"{place} {_LIMITS[rule].format(wanted)}."
            case _:
                yield f"{place} is not something that this tool takes."


def _check_references(value: object, earlier: Collection[Step]) -> None:
    for name in steps_in(value):
        _known("earlier step", name, [step.name for step in earlier])


def _known(kind: str, written: str, names: Collection[str]) -> str:
    """The name as its owner spells it."""
    if written in names:
        return written
    by_spelling = {spelling(name): name for name in names}
    if name := by_spelling.get(spelling(written)):
        return name
    if nearest := difflib.get_close_matches(spelling(written), by_spelling, n=1):
        advice = f" Did you mean {by_spelling[nearest[0]]}?"
    elif kind == "tool":
        advice = " `roomtone flow tools` lists them."
    else:
        advice = f" There is {', '.join(names)}." if names else ""
    raise MisuseError(f"there is no {kind} {written}.{advice}")
