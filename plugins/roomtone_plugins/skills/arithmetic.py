"""Sums, worked exactly: small models get them wrong."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field

from roomtone import Effect, Intent, RoomtoneError, Tool, hookimpl, tool
from roomtone_plugins.skills.durations import with_digits

LARGEST = 10**100
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
_SPOKEN = {
    r"(?<=\d),(?=\d{3})": "",
    r"([\d.]+) thousand(?: and)? (\d+)": r"(\1*1000+\2)",
    r"([\d.]+) hundred(?: and)? (\d+)": r"(\1*100+\2)",
    r"([\d.]+) hundred": r"(\1*100)",
    r"([\d.]+) thousand": r"(\1*1000)",
    r"([\d.]+) million": r"(\1*1000000)",
    r"(?:the )?square root of ([\d.]+)": r"sqrt(\1)",
    r" ?(?:percent|%) of": " / 100 *",
    r"half of": "0.5 *",
    r"plus": "+",
    r"minus|negative|\u2212": "-",
    r"times|multiplied by|(?<=[\d ])x(?=[\d ])|\u00d7": "*",
    r"divided by|over|\u00f7": "/",
    r"to the power of|\^": "**",
    r"squared": "** 2",
    r"cubed": "** 3",
}
_QUESTION = re.compile(
    r"(?:(?:what(?:.s| is)|how much is|calculate|work out) )?(?P<sum>.{3,150}?)\s*[=?.]*",
    re.IGNORECASE,
)


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=int() | float() as number):
            result = Fraction(str(number))
        case ast.Call(func=ast.Name("sqrt"), args=[inner]):
            result = Fraction(math.sqrt(_value(inner)))
        case ast.UnaryOp(op, inner) if type(op) in _OPERATORS:
            result = _OPERATORS[type(op)](_value(inner))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            first, second = _value(left), _value(right)
            if isinstance(op, ast.Pow) and abs(second) > 400:
                raise OverflowError
            result = Fraction(_OPERATORS[type(op)](first, second))
        case _:
            raise ValueError
    if abs(result) > LARGEST:
        raise OverflowError
    return result.limit_denominator(LARGEST)


@tool(effect=Effect.NONE, foreign=False, private=False)
async def calculate(expression: Annotated[str, Field(max_length=200)]) -> str:
    """Calculate a sum exactly. It may use + - * / % ** ( ) and sqrt()."""
    try:
        value = _value(ast.parse(expression.strip(), mode="eval").body)
    except ZeroDivisionError:
        raise RoomtoneError("Nothing can be divided by zero.") from None
    except OverflowError:
        raise RoomtoneError("That number is too large for me.") from None
    except (SyntaxError, ValueError, TypeError):
        raise RoomtoneError("That has no answer that I can work out.") from None
    if value.denominator == 1:
        return f"That's {value.numerator:,}."
    places = max(4, 3 - math.floor(math.log10(abs(value))))
    digits = f"{float(value):.{places}f}".rstrip("0").rstrip(".")
    return f"That's {'' if Fraction(digits) == value else 'about '}{digits}."


def _as_sum(slots: dict[str, str]) -> dict[str, str] | None:
    text = with_digits(re.sub(r"(?<=[a-z])-(?=[a-z])", " ", slots["sum"].lower()))
    if re.fullmatch(r"\d+([-/]\d+){2}|9/11|24/7", text):  # A date, or a saying.
        return None
    for spoken, written in _SPOKEN.items():
        text = re.sub(spoken, written, text)
    try:
        is_sum = isinstance(ast.parse(text.strip(), mode="eval").body, ast.BinOp | ast.Call)
    except (SyntaxError, ValueError):
        return None
    return {"expression": text} if is_sum and re.fullmatch(r"(sqrt|[-+*/\d.() ])+", text) else None


@hookimpl
def register_tools() -> list[Tool]:
    return [calculate]


@hookimpl
def register_intents() -> list[Intent]:
    return [Intent(calculate, [_QUESTION], _as_sum)]
