"""The English for the things in a house, and how names are compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from roomtone import plain, spell_number, word_set

KINDS = {
    "light": "light lighting lamp bulb spotlight downlight",
    "fan": "fan",
    "heating": "heating heat heater radiator furnace",
    "ac": "ac",
    "thermostat": "thermostat temperature",
    "humidity": "humidity",
    "blind": "blind curtain shade shutter drape awning",
    "window": "window",
    "door": "door",
    "gate": "gate",
    "lock": "lock deadbolt",
    "security": "security",
    "plug": "plug socket outlet switch",
    "tv": "tv",
    "vacuum": "vacuum",
    "scene": "scene script routine mode",
    "everything": "everything anything",
}
KIND_OF = {noun: kind for kind, nouns in KINDS.items() for noun in nouns.split()}
VAGUE_NOUNS = word_set("mode routine script switch heat temperature humidity security everything")
"""With a strange word before it, such a noun is seldom about the house."""
APPLIANCES = word_set("kettle dishwasher humidifier dehumidifier purifier boiler sprinkler")
ROOMS = word_set(
    """room bedroom bathroom kitchen lounge hall hallway landing stair office study garage garden
    yard backyard porch patio basement cellar attic loft closet pantry nursery toilet shed den
    living dining guest spare master upstair downstair"""
)
"""So that a room which this house lacks still gets an answer about the house."""
OTHER_WORDS = {
    "lounge": ("living", "room"),
    "sitting": ("living",),
    "hallway": ("hall",),
    "hall": ("hallway",),
    "study": ("office",),
    "yard": ("garden",),
    "backyard": ("garden",),
}
"""Tried where nothing in the house has the word itself."""
FILLERS = word_set("the a an my our your this that these those some of in on smart")
ALL = word_set("all every each both any")
EVERYWHERE = word_set("house home apartment everywhere anywhere whole entire")

_SAME = {
    "ac": r"air ?con(?:ditioning|ditioner)?|a c",
    "tv": r"television|telly",
    "vacuum": r"(?:robot )?(?:vacuum(?: cleaner)?|hoover|roomba)",
    "security": r"(?:burglar|security|house|home|intruder) alarm|(?:security|alarm) system",
    "outside": r"outdoors?",
    "heating": r"central heating",
    "plug": r"plug sockets?",
    "here": r"(?<=in )th(?:is|e) room$|^th(?:is|e) room",
    "everywhere": r"at home|(?:all|both)(?: of them| (?:the )?rooms)|every room",
}
_SYNONYM = re.compile("|".join(rf"\b(?P<{word}>{others})\b" for word, others in _SAME.items()))


def split(text: str) -> list[str]:
    """Without case, accents or punctuation, with numbers spelt out and one word for each thing."""
    bare = re.sub(r"[\u0300-\u036f']", "", unicodedata.normalize("NFKD", plain(text)))
    spelt = re.sub(r"(\d{1,6})(st\b|nd\b|rd\b|th\b)?", lambda n: _spelt(n[1], bool(n[2])), bare)
    return _SYNONYM.sub(lambda found: str(found.lastgroup), " ".join(spelt.split())).split()


@lru_cache(1024)
def _spelt(digits: str, is_ordinal: bool) -> str:
    return f" {plain(spell_number(int(digits), 'ordinal' if is_ordinal else 'cardinal'))} "


@lru_cache(4096)
def singular(word: str) -> str:
    """Only for comparing."""
    return re.sub(r"(?<=ch|sh|ss)es$|(?<=\w[^s])s$", "", word)


def telling(words: Iterable[str]) -> list[str]:
    return [singular(word) for word in words if word not in FILLERS]


def key(words: Iterable[str]) -> str:
    """The same for "the bed room's lights" and "Bedroom Light"."""
    return "".join(telling(words))
