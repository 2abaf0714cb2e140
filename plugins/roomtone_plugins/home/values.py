"""Amounts and colours, as people say them."""

import re
from dataclasses import dataclass, replace
from typing import Any

from roomtone import Choices, SlotType, is_number_word, parse_number, plain, word_set

WHITES = {
    "candlelight": 2000,
    "warm white": 2700,
    "soft white": 3000,
    "white": 4000,
    "neutral white": 4000,
    "cool white": 5500,
    "cold white": 6000,
    "daylight": 6500,
}
"""In kelvin."""
HUES = {
    "red": 0,
    "orange": 28,
    "amber": 40,
    "gold": 48,
    "yellow": 58,
    "lime": 90,
    "green": 120,
    "turquoise": 168,
    "teal": 175,
    "cyan": 182,
    "blue": 235,
    "indigo": 260,
    "violet": 272,
    "purple": 280,
    "magenta": 300,
}
COLOURS = {
    **{name: (hue, 100) for name, hue in HUES.items()},
    **{f"{shade} {name}": (hue, 50) for name, hue in HUES.items() for shade in ("light", "pale")},
    **{f"{shade} {name}": (hue, 100) for name, hue in HUES.items() for shade in ("dark", "deep")},
    "pink": (330, 55),
    "lavender": (265, 40),
}
"""Hue and saturation."""
_LEVELS = {"full": 100, "max": 100, "maximum": 100, "half": 50, "halfway": 50, "half way": 50}
_LEVELS |= {"minimum": 1, "low": 25, "medium": 50, "high": 100}
_SCALE = r"(?P<scale>celsius|centigrade|fahrenheit|(?<![a-z])[cf])"
_UNIT = re.compile(rf" ?(?:(?P<percent>%|per ?cent)|(?:°|degrees?)? ?{_SCALE}|°|degrees?)$")
_UNIT_WORDS = word_set("percent per cent degree degrees celsius centigrade fahrenheit a and way")


@dataclass(frozen=True)
class Amount:
    number: float
    unit: str = ""
    """It is "percent", "degrees", or left unsaid."""
    scale: str = ""
    """It is "C", "F", or left unsaid."""

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.number:g}", self.unit, self.scale]))

    def degrees_in(self, unit: str, *, is_step: bool = False) -> float:
        if not self.scale or self.scale in unit:
            return self.number
        zero = 0 if is_step else 32
        return self.number * 1.8 + zero if self.scale == "C" else (self.number - zero) / 1.8


def parse_amount(text: str) -> Amount | None:
    text = text.lower().strip(" .")
    if text in _LEVELS:
        return Amount(_LEVELS[text], "percent")
    unit = _UNIT.search(text)
    if (number := parse_number(text[: unit.start()] if unit else text)) is None:
        return None
    if not unit:
        return Amount(number)
    return Amount(
        number,
        "percent" if unit["percent"] else "degrees",
        (unit["scale"] or " ")[0].strip().upper(),
    )


def parse_colour(text: str) -> str | None:
    return name if (name := plain(text)) in WHITES or name in COLOURS else None


def _amount(text: str) -> str | None:
    return str(amount) if (amount := parse_amount(text)) else None


def _measure(text: str) -> str | None:
    return str(amount) if (amount := parse_amount(text)) and amount.unit else None


def _amend_amount(earlier: Any, text: str) -> str | None:
    """After "20 degrees", the number "21" is degrees too. After "20", "degrees" is its unit."""
    before, now = parse_amount(earlier or ""), parse_amount(text)
    if before and not now:
        return _amount(f"{before.number:g} {text}") if _UNIT.fullmatch(text.lower()) else None
    if before and now and not now.unit:
        return str(Amount(now.number, before.unit, before.scale))
    return _amount(text)


AMOUNT = SlotType(
    parse=_amount,
    takes=lambda word: is_number_word(word) or word in _UNIT_WORDS or word in _LEVELS,
    amend=_amend_amount,
    ask="To what?",
    samples=("50 percent", "twenty percent", "21 degrees", "70%", "nineteen", "half"),
)
MEASURE = replace(AMOUNT, parse=_measure, amend=None, samples=("20 percent", "two degrees"))
"""With its unit, since the number in "dim lamp 2" is part of a name."""
COLOUR = SlotType(
    parse=parse_colour,
    takes=Choices({name: [name] for name in (*COLOURS, *WHITES)}).takes,
    ask="Which colour?",
    samples=("red", "blue", "green", "warm white", "purple", "orange"),
)
