"""Checks a flow against the tools that there are, and spells each step as its tool does."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for

from roomtone import MisuseError, Tool
from roomtone_plugins.flows.flow import BROWSER, Flow, Step
from roomtone_plugins.flows.references import steps_in
from roomtone_plugins.flows.wording import spelling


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
        """Those whose results are typed into a field, and so may be passwords."""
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
        if not error.path:
            yield f"{error.message}."
        elif not any(steps_in(error.instance)):  # What a result will be is not known yet.
            place = ".".join(map(str, error.path))
            if error.validator == "maxLength":  # The library's message would quote all of it.
                yield f"{place} is over the limit of {error.validator_value:,} characters."
            elif (error.validator, error.validator_value) == ("type", "string"):
                yield f"{place} must be text, in quotes."  # It may be a password.
            else:
                yield f"{place}: {error.message}."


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
