"""The plugin that the `orders` benchmark installs. It declares its menu, and nothing of hearing."""

from typing import Literal

from roomtone import hookimpl, tool

AMOUNTS = ("", "some ", "a bit of ", "a little bit of ", "a lot of ", "lots of ")
MILKS = ("milk", "soy milk", "almond milk", "skim milk", "whole milk", "cream")
SUGARS = ("sugar", "brown sugar", "sweetener")

Drink = Literal[
    "coffee",
    "house coffee",
    "drip coffee",
    "iced coffee",
    "mocha",
    "iced mocha",
    "latte",
    "cappuccino",
    "espresso",
    "americano",
]
Size = Literal[
    "small", "medium", "large", "eight ounce", "twelve ounce", "sixteen ounce", "twenty ounce"
]
Roast = Literal["light roast", "medium roast", "dark roast"]
Shots = Literal["single shot", "double shot", "triple shot"]
Milk = Literal[tuple(amount + milk for amount in AMOUNTS for milk in MILKS)]
Sugar = Literal[tuple(amount + sugar for amount in AMOUNTS for sugar in SUGARS)]


@tool(
    examples=[
        "can I get a large dark roast latte with some soy milk",
        "I'd like a twelve ounce double shot mocha with cream and a bit of sugar",
        "make me a light roast small house coffee with sweetener",
        "give me a triple shot medium roast espresso with lots of brown sugar and whole milk",
        "brew a single shot eight ounce americano",
        "I want an iced coffee",
        "may I have a cappuccino",
    ]
)
async def order_drink(
    drink: Drink,
    size: Size | None = None,
    roast: Roast | None = None,
    shots: Shots | None = None,
    milk: Milk | None = None,
    sugar: Sugar | None = None,
) -> str:
    """Order a coffee."""
    return "Coming up."


@hookimpl
def register_tools():
    return [order_drink]
