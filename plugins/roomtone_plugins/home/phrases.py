"""What words such as "all the lights upstairs" say, and which devices they could mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from roomtone_plugins.home import words
from roomtone_plugins.home.catalogue import Catalogue, Device

LONGEST = 200
MOST_STRANGE_WORDS = 2
_EXCEPT = re.compile(r"(?i),? (?:except(?: for)?|apart from|but not|but|other than) ")
_AND = re.compile(r"(?i),? and |, ")
_NEVER_IN_A_NAME = re.compile(
    r"i|im|we|you|he|she|they|it|its|is|are|was|were|do|dont|did|not|no|never|if|to|for|with|at"
    r"|when|what|whats|which|why|how|and|or|keep|leave|left|turn|turned|off|new"
)


@dataclass(frozen=True)
class Phrase:
    text: str
    key: str
    noun: str
    """The word that says what kind of thing it is, if any does."""
    others: tuple[str, ...]
    plural: bool
    every: bool
    """It says "all", or "in the house"."""
    here: bool
    is_plausible: bool
    """It could name something in another house, whether or not it does in this one."""

    @property
    def kind(self) -> str:
        return words.KIND_OF.get(self.noun, "")


@dataclass(frozen=True)
class Candidates:
    devices: set[Device]
    is_place: bool = False
    """A room or floor was named, so the devices in this room are not preferred."""
    is_name: bool = False


@dataclass(frozen=True)
class Description:
    wanted: Sequence[Phrase]
    unwanted: Sequence[Phrase] = ()


@lru_cache(64)
def describe(catalogue: Catalogue, text: str) -> Description:
    whole = _phrase(catalogue, text := text.removeprefix("record:"))
    if whole.key in catalogue.by_name or whole.key in catalogue.places:
        return Description([whole])  # A name may have "and" in it.
    wanted, *unwanted = _EXCEPT.split(text, maxsplit=1)
    return Description(_listed(catalogue, wanted), _listed(catalogue, "".join(unwanted)))


def _listed(catalogue: Catalogue, text: str) -> list[Phrase]:
    """In "the hall and kitchen lights", the noun serves both."""
    phrases = [_phrase(catalogue, part) for part in _AND.split(text) if part.strip()]
    if not (headed := [phrase for phrase in phrases if phrase.noun]):
        return phrases
    return [
        replace(phrase, noun=headed[-1].noun, plural=headed[-1].plural)
        if not (phrase.noun or phrase.text in catalogue.devices)
        and (phrase.key in catalogue.places or not _named(catalogue, phrase))
        else phrase
        for phrase in phrases
    ]


def _phrase(catalogue: Catalogue, text: str) -> Phrase:
    if text in catalogue.devices:
        return Phrase(text, text, "", (text,), False, False, False, True)
    said = list(_respelt(catalogue, words.split(text[: LONGEST + 1])))
    is_place = words.key(said) in catalogue.places
    nouns = [i for i, word in enumerate(said) if words.singular(word) in words.KIND_OF]
    before_in = [i for i in nouns if "in" not in said[:i]]
    head = None if is_place or not nouns else (before_in or nouns)[-1]
    noun = "" if head is None else words.singular(said[head])
    rest = [word for i, word in enumerate(said) if i != head]
    # "House" may also be part of a name, as in "the pool house".
    is_wide = not words.EVERYWHERE.isdisjoint(rest) and not (
        len(telling := words.telling(rest)) > 1 and catalogue.having(telling)
    )
    flags = words.ALL | {"here"} | (words.EVERYWHERE if is_wide else set())
    others = tuple(words.telling(word for word in rest if word not in flags))
    every = is_wide or not words.ALL.isdisjoint(rest) or words.KIND_OF.get(noun) == "everything"
    plural = every or noun == "lighting" or (head is not None and said[head] != noun)
    is_plausible = len(text) <= LONGEST and _is_plausible(catalogue, said, head, flags)
    return Phrase(text, words.key(said), noun, others, plural, every, "here" in rest, is_plausible)


def _respelt(catalogue: Catalogue, said: list[str]) -> Iterator[str]:
    """As this house spells them: "bed room" for "bedroom", or "lounge" for "living room"."""
    known, rest = catalogue.vocabulary, said[::-1]
    while rest:
        word = rest.pop()
        if rest and word not in words.FILLERS and words.singular(word + rest[-1]) in known:
            yield word + rest.pop()
        elif words.singular(word) in known or words.singular(word) in words.KIND_OF:
            yield word
        else:
            halves = ((word[:cut], word[cut:]) for cut in range(3, min(len(word) - 2, 15)))
            options = (words.OTHER_WORDS.get(word, (word,)), *halves)
            yield from next((o for o in options if known.issuperset(words.telling(o))), (word,))


def _is_plausible(
    catalogue: Catalogue, said: list[str], head: int | None, flags: frozenset[str]
) -> bool:
    """Strange words may stand only just before the noun, as in "the closet light"."""
    stems = list(map(words.singular, said))
    if head is None and stems and stems[-1] in words.APPLIANCES:
        head = len(stems) - 1
    ordinary = words.FILLERS | flags
    if head is None:
        return bool(stems) and all(s in ordinary or s in words.ROOMS for s in stems)
    start = next(i for i, word in enumerate(said) if word not in ordinary)
    before = [s for s in stems[start:head] if s not in words.ROOMS and s not in words.KIND_OF]
    if before and (stems[head] in words.VAGUE_NOUNS or before[MOST_STRANGE_WORDS:]):
        return False
    if any(word in ordinary or _NEVER_IN_A_NAME.fullmatch(word) for word in said[start:head]):
        return False
    after = [words.singular(word) for word in said[head + 1 :] if word not in ordinary]
    return words.ROOMS.issuperset(after) or "".join(after) in catalogue.places


def _named(catalogue: Catalogue, phrase: Phrase) -> set[Device]:
    return catalogue.by_name.get(phrase.key, set())


def candidates(catalogue: Catalogue, phrase: Phrase) -> Iterator[Candidates]:
    """The likeliest reading first. In each, every word of the phrase is accounted for."""
    if device := catalogue.devices.get(phrase.text):
        yield Candidates({device}, is_name=True)
        return
    named, kind, others = _named(catalogue, phrase), phrase.kind, phrase.others
    is_of_any_kind = kind in {"", "everything"}
    scenes = catalogue.by_kind.get("scene", set())  # Part of a name never starts one.
    pool = (
        set(catalogue.devices.values()) - scenes
        if is_of_any_kind
        else catalogue.by_kind.get(kind, set())
    )
    having = pool & catalogue.having(others) if others else pool
    placed = None
    if (place := "".join(others)) in catalogue.places:
        inside = catalogue.by_place.get(place, set()) | {d for d in having if not d.place}
        placed = Candidates(_narrowed(pool & inside, phrase), is_place=True)
    if placed and (phrase.plural or not kind):
        yield placed
    if others or (kind != "light" and not phrase.plural):
        yield Candidates(named, is_name=True)
    if placed:
        yield placed
    elif kind or phrase.every or phrase.here or (others and not named):
        yield Candidates(_narrowed(having, phrase))
    if kind and others and not named and not (placed and phrase.plural):
        yield Candidates(catalogue.having([*others, phrase.noun]) - scenes)


def _narrowed(devices: set[Device], phrase: Phrase) -> set[Device]:
    """A lamp is any light, unless some are called lamps."""
    is_general = phrase.noun in {"", "lighting", "temperature", "switch", phrase.kind} - {"blind"}
    return devices if is_general else {d for d in devices if phrase.noun in d.words} or devices


def is_known(catalogue: Catalogue, text: str) -> bool:
    """These words name something that a house has, and say nothing else."""
    description = describe(catalogue, text)
    return bool(description.wanted) and all(
        phrase.is_plausible
        or phrase.key in catalogue.places
        or any(each.devices for each in candidates(catalogue, phrase))
        for phrase in (*description.wanted, *description.unwanted)
    )


def amended(catalogue: Catalogue, earlier: str | None, text: str) -> str:
    """After "the kitchen blinds", a bare "the hall" means its blinds."""
    before, now = describe(catalogue, earlier or "").wanted, describe(catalogue, text).wanted
    if not (before and now) or now[-1].noun or not (noun := before[-1].noun):
        return text
    is_place = now[-1].key in catalogue.places or not _named(catalogue, now[-1])
    is_plural = before[-1].plural and not noun.endswith(("ing", "ch"))
    return f"{text.removeprefix('in ')} {noun}{'s' * is_plural}" if is_place else text
