"""From a request's words to the devices that are meant, or to a question. No I/O."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial

from roomtone import MissingError, NotFoundError, Record, RoomtoneError, join_with_and
from roomtone_plugins.home import wording, words
from roomtone_plugins.home.catalogue import Catalogue, Device
from roomtone_plugins.home.phrases import Candidates, Phrase, candidates, describe

MOST_OPTIONS = 6
_OF_THE_WHOLE_HOUSE = {"door", "lock", "window", "gate"}
"""To say "lock the doors" never means only this room's."""
_IN_EVERYTHING = {"light", "fan", "switch", "cover", "lock", "binary_sensor"}


class UnableError(RoomtoneError):
    """The device was found, and cannot do that."""


@dataclass(frozen=True)
class Purpose:
    verb: str
    """For "I can't ... it"."""
    can: Callable[[Device, str], bool]
    """Given the kind of thing that the device was called."""
    usual: Collection[str] = ()
    """The kinds that a room's name stands for. With none, it is whatever can."""
    reads: bool = False
    """It changes nothing, so where several devices fit, all are told of without asking which."""


def choose(
    catalogue: Catalogue, target: str, area: str, here: str, purpose: Purpose
) -> dict[Device, str]:
    """Each device with the kind of thing that it was called. `here` is this room's area."""
    if area and not target.startswith("record:"):
        target = f"{target} in {area}" if target else area
    description = describe(catalogue, target)
    if not description.wanted:
        raise MissingError("target", "Which device?")
    chosen = {
        device: phrase.kind
        for phrase in description.wanted
        for device in _meant(catalogue, phrase, here, purpose)
    }
    for phrase in description.unwanted:
        if not (
            left_out := set[Device]().union(*(c.devices for c in candidates(catalogue, phrase)))
        ):
            raise _not_found(phrase)
        if phrase.here:
            left_out = {device for device in left_out if device.area == here}
        chosen = {device: kind for device, kind in chosen.items() if device not in left_out}
    if not chosen:
        raise NotFoundError("That leaves nothing.")
    return chosen


def _meant(catalogue: Catalogue, phrase: Phrase, here: str, purpose: Purpose) -> list[Device]:
    unable: list[Device] = []
    for found in candidates(catalogue, phrase):
        devices = found.devices
        if not found.is_name and phrase.kind == "everything":
            devices = {d for d in devices if d.domain in _IN_EVERYTHING or "tv" in d.kinds}
        elif (
            not (found.is_name or phrase.kind)
            and purpose.usual
            and (found.is_place or not phrase.others)
        ):
            devices = {d for d in devices if not d.kinds.isdisjoint(purpose.usual)}
        if able := _in_order(d for d in devices if purpose.can(d, phrase.kind)):
            return _among(able, found, phrase, here, purpose)
        if found.is_name or phrase.kind not in {"", "everything"}:
            unable = unable or _in_order(devices)
    if unable:
        names = wording.names([device.names[0] for device in unable])
        raise UnableError(f"I can't {purpose.verb} {names}.")
    raise _not_found(phrase)


def _among(
    able: list[Device], found: Candidates, phrase: Phrase, here: str, purpose: Purpose
) -> list[Device]:
    near = [device for device in able if here and device.area == here]
    is_bare = not (phrase.others or found.is_name)
    are_lights = all("light" in device.kinds for device in able)
    # People say "the light" and "the heating" for all that a room has.
    is_mass = phrase.noun in {"light", "heating", "heat", ""} and (are_lights or bool(phrase.noun))
    several = phrase.plural or (is_mass and (is_bare or found.is_place))
    if phrase.here:
        if not here:
            raise RoomtoneError("I don't know which room I'm in. Set home.area, or name the room.")
        if not near:
            raise _not_found(phrase)
        able = near
    elif phrase.every or (phrase.plural and phrase.kind in _OF_THE_WHOLE_HOUSE):
        return able
    elif not found.is_place:
        # A door, a lock or a gate is not chosen just for being in this room.
        able = able if phrase.kind in _OF_THE_WHOLE_HOUSE - {"window"} else near or able
        is_elsewhere = is_bare and are_lights and several and here and not near
        if several and not purpose.reads and (is_elsewhere or len({d.area for d in able}) > 1):
            raise MissingError("area", "In which room?")
    if several or len(able) == 1 or purpose.reads:
        return able
    raise _which(able)


def _which(devices: list[Device]) -> MissingError:
    if len(devices) > MOST_OPTIONS:
        return MissingError("target", f"There are {len(devices)} of those. Which one?")
    names = [device.names[0] for device in devices]
    titles = [
        f"the {name} in the {device.area}"
        if device.area and names.count(name) > 1
        else f"the {name}"
        for name, device in zip(names, devices, strict=True)
    ]
    options = [
        Record(device.id, title, fits=partial(_fits, device))
        for device, title in zip(devices, titles, strict=True)
    ]
    return MissingError("target", f"Which one: {join_with_and(titles, 'or')}?", options)


def _fits(device: Device, answer: str) -> bool:
    said = words.telling(words.split(answer))
    return bool(said) and device.words.union(words.telling(words.split(device.area))) >= set(said)


def _in_order(devices: Iterable[Device]) -> list[Device]:
    return sorted(devices, key=lambda device: (device.names[0], device.id))


def _not_found(phrase: Phrase) -> NotFoundError:
    text = re.sub(r"(?i)^(?:(?:the|my|our|an?|all|of|any) )+", "", phrase.text.strip())[:80]
    if not phrase.noun and (phrase.here or words.ROOMS.issuperset(phrase.others)):
        place = f"the {text}" if not phrase.here else "this room"
        return NotFoundError(f"I can't find anything in {place} for that.")
    return NotFoundError(f'I can\'t find "{text}" among the devices that Home Assistant shares.')
