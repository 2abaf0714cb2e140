"""A small model copies "eighty six dollars" from the request into a field that wants 86."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from roomtone import Tool, ToolCall, parse_number, with_amounts

_WORDS = re.compile(r"[A-Za-z -]+")
_MONEY = re.compile(
    r"(\d+) (?:pound|dollar|euro|quid|buck)s?(?:(?: and)? (\d\d?)(?: cents| pence)?)?"
)


def with_figures(call: ToolCall, tools: Sequence[Tool]) -> ToolCall:
    """A skill reads such words itself, and a tool's own choices must stay as they are."""
    tool = next((each for each in tools if each.name == call.name and not each.examples), None)
    if tool and isinstance(call.arguments, str):
        with suppress(ValueError, AttributeError):  # The call itself will say what is wrong.
            shapes = tool.parameters.get("properties") or {}
            arguments = {
                name: value if "enum" in shapes.get(name, ()) else _in_digits(value)
                for name, value in json.loads(call.arguments).items()
            }
            return replace(call, arguments=json.dumps(arguments))
    return call


def _in_digits(value: object) -> object:
    if not (isinstance(value, str) and _WORDS.fullmatch(value)):
        return value
    if money := _MONEY.fullmatch(with_amounts(value)):
        return money[1] + (f".{money[2]:0>2}" if money[2] else "")
    number = parse_number(re.sub(r"^(?=hundred|thousand)", "a ", value))
    return value if number is None else f"{number:.12g}"
