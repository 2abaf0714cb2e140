"""Conversions between units, those of the kitchen included.

The table of spoken names would be needed with any library, and pint takes over a second to load.
"""

import math
import time
from typing import Annotated, Any, NamedTuple

from roomtone import (
    Ask,
    Choices,
    Effect,
    Examples,
    MissingError,
    Result,
    RoomtoneError,
    Subject,
    Tool,
    hookimpl,
    tool,
)


class _Unit(NamedTuple):
    measures: str
    size: float
    """In the measure's first unit."""
    others: str = ""
    zero: float = 0


_UNITS = {
    "millilitre": _Unit("volume", 1, "milliliter,ml,mil,cc"),
    "centilitre": _Unit("volume", 10, "centiliter,cl"),
    "litre": _Unit("volume", 1000, "liter,l"),
    "teaspoon": _Unit("volume", 4.92892159375, "tsp,teaspoonful"),
    "tablespoon": _Unit("volume", 14.78676478125, "tbsp,tablespoonful"),
    "fluid ounce": _Unit("volume", 29.5735295625, "fl oz"),
    "cup": _Unit("volume", 236.5882365),
    "stick": _Unit("volume", 118.29411825),
    "pint": _Unit("volume", 473.176473),
    "quart": _Unit("volume", 946.352946),
    "gallon": _Unit("volume", 3785.411784),
    "gram": _Unit("mass", 1, "g,gramme"),
    "milligram": _Unit("mass", 0.001, "mg"),
    "kilogram": _Unit("mass", 1000, "kg,kilo"),
    "tonne": _Unit("mass", 1e6, "metric ton"),
    "ounce": _Unit("mass", 28.349523125, "oz"),
    "pound": _Unit("mass", 453.59237, "lb,lbs"),
    "stone": _Unit("mass", 6350.29318),
    "ton": _Unit("mass", 907_184.74),
    "metre": _Unit("length", 1, "meter,m"),
    "millimetre": _Unit("length", 0.001, "millimeter,mm"),
    "centimetre": _Unit("length", 0.01, "centimeter,cm"),
    "kilometre": _Unit("length", 1000, "kilometer,km,k"),
    "inch": _Unit("length", 0.0254),
    "foot": _Unit("length", 0.3048, "feet,ft"),
    "yard": _Unit("length", 0.9144),
    "mile": _Unit("length", 1609.344),
    "square metre": _Unit("area", 1, "square meter"),
    "square foot": _Unit("area", 0.09290304, "square feet"),
    "square mile": _Unit("area", 2_589_988.110336),
    "acre": _Unit("area", 4046.8564224),
    "hectare": _Unit("area", 10_000),
    "kilometre an hour": _Unit(
        "speed", 1, "kph,km/h,kilometer an hour,kilometre per hour,kilometer per hour"
    ),
    "mile an hour": _Unit("speed", 1.609344, "mph,mile per hour"),
    "knot": _Unit("speed", 1.852),
    "second": _Unit("time", 1),
    "minute": _Unit("time", 60),
    "hour": _Unit("time", 3600),
    "day": _Unit("time", 86_400),
    "week": _Unit("time", 604_800),
    "year": _Unit("time", 31_536_000),
    "degree Celsius": _Unit(
        "temperature", 1, "celsius,centigrade,c,degree c,degree centigrade,\u00b0c"
    ),
    "degree Fahrenheit": _Unit(
        "temperature", 5 / 9, "fahrenheit,f,degree f,\u00b0f", zero=-160 / 9
    ),
    "kelvin": _Unit("temperature", 1, zero=-273.15),
    "megabyte": _Unit("data", 1, "mb"),
    "gigabyte": _Unit("data", 1000, "gb,gig"),
    "terabyte": _Unit("data", 1e6, "tb"),
}
_IMPERIAL = {
    "fluid ounce": 28.4130625,
    "pint": 568.26125,
    "quart": 1136.5225,
    "gallon": 4546.09,
    "ton": 1_016_046.9088,
}
for _name, _size in _IMPERIAL.items():
    _UNITS[f"US {_name}"] = _UNITS[_name]._replace(others=f"american {_name}")
    _UNITS[f"imperial {_name}"] = _UNITS[_name]._replace(
        size=_size, others=f"uk {_name},british {_name}"
    )
_GRAMS_A_CUP = {
    "water": 237, "milk": 245, "cream": 238, "oil": 218, "butter": 227, "honey": 340, "flour": 125,
    "sugar": 200, "brown sugar": 220, "icing sugar": 120, "powdered sugar": 120, "rice": 185,
    "oats": 90, "cocoa": 85, "salt": 290, "yogurt": 245, "chocolate chips": 170,
}  # fmt: skip
_SUBDIVISIONS = {"foot": 12, "stone": 14, "pound": 16}
_OTHER_SCALE = {"degree Celsius": "degree Fahrenheit", "degree Fahrenheit": "degree Celsius"}

_NAMES = Choices(
    {name: [name, *filter(None, unit.others.split(","))] for name, unit in _UNITS.items()}
)
_FROM = "{source:cups|miles|pounds|ounces|kilos|tablespoons|inches|litres|Fahrenheit|feet}"
_TO = "{target:grams|kilometres|kilograms|millilitres|teaspoons|centimetres|pints|Celsius|ounces}"
_OF = "[of {substance:flour|butter|sugar}]"
_SENTENCES = [
    f"(convert|change|turn|what is|how much is|what are) {{amount}} {_FROM} [{{half}}] {_OF}"
    f" (to|in|into|as) {_TO}",
    f"{{amount}} {_FROM} [{{half}}] {_OF} (to|in|into) {_TO}",
    f"(what is|convert) a {_FROM} [{{half}}] {_OF} (to|in|into) {_TO}",
    f"how many {_TO} [are|is] [there] (in|to|per|make|make up|equal|go into) [{{amount}}] a"
    f" {_FROM} [{{half}}] {_OF}",
    f"how many {_TO} {_OF} (is|are|in|is in|are in) [{{amount}}] {_FROM} [{{half}}] {_OF}",
    f"[{{amount}}] {_FROM} [{{half}}] {_OF} (is|equals|are|makes) how many {_TO}",
    f"how (do|can|would) (i|you) convert {_FROM} (to|into) {_TO}",
    f"what is the conversion (between|from|for) {_FROM} (and|to) {_TO}",
    "(what is|convert) {amount:180|350|20} [degrees] [{source:Celsius|Fahrenheit}] (in|to|into)"
    " {target:Fahrenheit|Celsius}",
    f"how (far|long|heavy|tall|fast|hot|big) is {{amount}} {_FROM} in {_TO}",
    f"how much does [{{amount}}] a {{source:cup|tablespoon}} of {{substance}} weigh in {_TO}",
    "(what is|convert) {amount:5|11} {source:foot|stone|pounds} {rest:10|4}"
    " [inches|pounds|ounces|oz] (in|to|into) {target:centimetres|kilos}",
]


def _with_half(values: dict[str, Any]) -> dict[str, Any]:
    half = values.pop("half", 0)
    return {**values, "amount": values.get("amount", 1) + half} if half else values


def _unit(words: str) -> str:
    if not (name := _NAMES.value(words)):
        raise RoomtoneError(f"I don't know the unit {words}.")
    return str(name)


def _local(name: str, other: str) -> str:
    """A pint is imperial in Britain and Ireland, unless it stands beside an American cup."""
    is_imperial = "GMT" in time.tzname and other not in {"cup", "stick"}
    return f"{'imperial' if is_imperial else 'US'} {name}" if name in _IMPERIAL else name


def _figure(value: float) -> str:
    places = max(2, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return (
        f"{value:,.{1 if abs(value) >= 100 else places}f}".rstrip("0").rstrip(".") if value else "0"
    )


def _counted(figure: str, name: str) -> str:
    noun = next(word for word in name.split() if word not in {"square", "fluid", "US", "imperial"})
    plural = {"foot": "feet", "inch": "inches", "stone": "stone", "kelvin": "kelvin"}.get(
        noun, f"{noun}s"
    )
    return f"{figure} {name if figure == '1' else name.replace(noun, plural)}"


@tool(
    effect=Effect.NONE,
    foreign=False,
    private=False,
    ability="convert units",
    examples=[Examples(_SENTENCES, _with_half, {"half": Choices({0.5: ["and a half"]})})],
    counter_examples=[
        "how many dollars is fifty euros",
        "convert a hundred pounds to yen",
        "what is the exchange rate for pesos",
        "how many calories are in a cup of rice",
        "how many grams of protein are in an egg",
        "how many miles is it to Boston",
        "how many miles per gallon does my car get",
        "how many pounds can my suitcase weigh",
        "how much does an elephant weigh",
        "what can I use instead of a cup of buttermilk",
        "convert this file to a PDF",
        "how many people live in Canada",
    ],
)
async def convert_units(
    target: Annotated[str, _NAMES, Ask("Into which unit?")],
    source: Annotated[str, _NAMES] = "",
    amount: float = 1,
    substance: Annotated[str, Choices({name: [name] for name in _GRAMS_A_CUP})] = "",
    rest: float = 0,
) -> Result:
    """Convert an amount from one unit to another. Between volume and weight, name the substance.

    `rest` is the inches after feet, the pounds after stone, or the ounces after pounds.
    """
    target = _unit(target)
    if not (source := _unit(source) if source else _OTHER_SCALE.get(target, "")):
        raise MissingError("source", "From which unit?")
    if rest and source not in _SUBDIVISIONS:
        raise RoomtoneError("I can't tell what the second number is of. Give me one unit.")
    amount += rest / _SUBDIVISIONS.get(source, 1)
    if (
        "ounce" in {source, target}
        and not substance
        and "volume" in {_UNITS[source].measures, _UNITS[target].measures}
    ):
        source, target = ("fluid ounce" if name == "ounce" else name for name in (source, target))
    source, target = _local(source, target), _local(target, source)
    given, wanted = _UNITS[source], _UNITS[target]
    value = amount * given.size + given.zero
    if {given.measures, wanted.measures} == {"volume", "mass"}:
        substance = substance or "butter" * (source == "stick")
        if substance not in _GRAMS_A_CUP:
            raise MissingError("substance", "Of what?")
        value *= (_GRAMS_A_CUP[substance] / _UNITS["cup"].size) ** (
            1 if wanted.measures == "mass" else -1
        )
    elif given.measures != wanted.measures:
        raise RoomtoneError(
            f"One is a measure of {given.measures}, and the other of {wanted.measures}."
        )
    value = round((value - wanted.zero) / wanted.size, 9)
    figure = _figure(value)
    about = "about " * (
        given.measures != wanted.measures or not math.isclose(float(figure.replace(",", "")), value)
    )
    said = (
        f"{_counted(_figure(amount), source)}{f' of {substance}' * bool(substance)} is"
        f" {about}{_counted(figure, target)}."
    )
    return Result(said, Subject("amount", words=[f"{value:.10g} {target}", f"{value:.10g}"]))


@hookimpl
def register_tools() -> list[Tool]:
    return [convert_units]
