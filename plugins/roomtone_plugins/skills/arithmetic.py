"""Sums, worked exactly: small models get them wrong."""

import ast
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field

from roomtone import Effect, Result, RoomtoneError, SlotType, Subject, Tool, hookimpl, tool
from roomtone_plugins.skills.sums import amend_sum, is_sum_word, parse_sum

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
_SUM = (
    "{expression:12 times 8|250 divided by 4|15% of 80|the square root of 81|47 plus 38|100 minus"
    " 37|2 to the power of 10|half of 90}"
)
_VERBED = (
    "{expression:add 14 and 29|multiply 6 by 9|divide 84 by 7|subtract 18 from 50|split 96 between"
    " 4|double 35}"
)

Sum = Annotated[
    str,
    Field(max_length=200),
    SlotType(parse=parse_sum, takes=is_sum_word, amend=amend_sum, ask="What's the sum?"),
]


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


@tool(
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="do sums",
    examples=[
        f"[what is|how much is|calculate|work out|solve|compute|tell me|do you know|know|find]"
        f" {_SUM}",
        f"what (does|do|would) {_SUM} (equal|make|come to|be)",
        f"{_SUM} (is|equals|makes) (what|how much)",
        f"what is the (answer to|result of|value of|solution to) {_SUM}",
        f"what do (you|i) get (if|when) (you|i) {_VERBED}",
        _VERBED,
        "how many times does {expression:7 go into 56}",
        "(do|solve|i need help with|work out|answer)"
        " (a sum|some maths|some math|a math problem|this equation|a calculation)",
        "(open|use) the calculator",
    ],
    counter_examples=[
        "what is my interest rate",
        "how much tax do I owe",
        "calculate my route home",
        "how much did I spend on food",
        "what is my credit limit",
        "move 200 dollars into savings",
        "what is the price of Apple shares",
    ],
)
async def calculate(expression: Sum) -> Result:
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
        return Result(f"That's {value.numerator:,}.", Subject("number", words=[str(value)]))
    places = max(4, 3 - math.floor(math.log10(abs(value))))
    digits = f"{float(value):.{places}f}".rstrip("0").rstrip(".")
    subject = Subject("number", words=[f"{float(value):.12f}".rstrip("0")])
    return Result(f"That's {'' if Fraction(digits) == value else 'about '}{digits}.", subject)


@hookimpl
def register_tools() -> list[Tool]:
    return [calculate]
