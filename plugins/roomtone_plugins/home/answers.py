"""What `ask_home` does: find the devices that a question is about, and say how they are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from roomtone import Result, Turn, as_words
from roomtone_plugins.home import wording
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import SWITCHES, Device
from roomtone_plugins.home.control import security_target, subject_of
from roomtone_plugins.home.house import Home
from roomtone_plugins.home.targets import Purpose, UnableError, choose

About = Literal[
    "state", "on", "off", "open", "closed", "locked", "unlocked", "armed", "disarmed",
    "temperature", "humidity", "setting",
]  # fmt: skip

MOST_NAMES = 8
MOST_CLAUSES = 6
_OPENINGS = {"door", "garage_door", "window", "opening"}
_SENSED = {
    **dict.fromkeys(_OPENINGS, ("open", "closed")),
    **dict.fromkeys(["motion", "occupancy", "presence"], ("sensing someone", "sensing nobody")),
    "lock": ("unlocked", "locked"),
    "moisture": ("wet", "dry"),
}
"""What a binary sensor's on and off mean."""
_COUNTS_AS = {
    "open": {"open", "opening", "closing"},
    "unlocked": {"unlocked", "unlocking", "locking", "open", "opening", "jammed"},
    "off": {"off", "standby", "docked"},
}
"""What is not yet shut or locked is still open."""
_POWERED = {"light", "fan", "climate", "media_player", "humidifier", "vacuum", *SWITCHES}
_UNITS = {
    "°C": "degrees",
    "°F": "degrees",
    "%": "percent",
    "W": "watts",
    "ppm": "parts per million",
}


async def answer(
    home: Home, turn: Turn, about: About, target: str, area: str, which: bool
) -> Result:
    catalogue = (await home.mirror()).catalogue
    if about in {"armed", "disarmed"}:
        target = security_target(target)
    target = target or (
        "" if area else "here" if about in {"temperature", "humidity"} else "everything"
    )
    try:
        devices = list(choose(catalogue, target, area, home.area_of(turn), purpose_of(home, about)))
    except UnableError:  # A lock cannot tell whether its door is open, but has something to say.
        about, which = "state", False
        devices = list(choose(catalogue, target, area, home.area_of(turn), purpose_of(home, about)))
    entities = list(filter(None, (home.state_of(device.id) for device in devices)))
    matching = [entity for entity in entities if _is(entity, about)]
    silent = [entity for entity in entities if entity.state in {"unavailable", "unknown"}]
    if which:
        none = f"{'None of the rest' if silent else 'None'} is {about}."
        text = _said([*matching, *silent], about) + f" {none}" * (not matching)
        devices = [catalogue.devices[entity.id] for entity in matching] or devices  # For "them".
    elif about in {"state", "temperature", "humidity", "setting"} or silent:
        text = _said(entities, about)
    else:
        verdict = "Yes. " if matching == entities else "" if matching else "No. "
        text = verdict + _said(entities, about)
    # A sensor's text could have been written by anyone.
    foreign = any(entity.domain == "sensor" and not _is_number(entity.state) for entity in entities)
    return Result(text.strip(), subject_of(devices, target, area), foreign=foreign)


def purpose_of(home: Home, about: About) -> Purpose:
    def can(device: Device, kind: str) -> bool:
        if not (entity := home.state_of(device.id)):
            return False
        domain, sort = device.domain, entity.attributes.get("device_class")
        match about:
            case "on" | "off":
                return domain in _POWERED or kind == "security"
            case "open" | "closed":
                return domain == "cover" or (domain == "binary_sensor" and sort in _OPENINGS)
            case "locked" | "unlocked":
                return domain == "lock" or (domain == "binary_sensor" and sort == "lock")
            case "armed" | "disarmed":
                return domain == "alarm_control_panel"
            case "temperature" | "humidity":
                is_sensor = domain == "sensor" and sort == about
                return is_sensor or entity.attributes.get(f"current_{about}") is not None
        return domain not in {"scene", "calendar", "todo"}

    usual = ["light"] * (about in {"on", "off"})
    return Purpose("check", can, usual, reads=True)


def _state(entity: Entity) -> str:
    if entity.domain == "binary_sensor" and entity.state in {"on", "off"}:
        meanings = _SENSED.get(entity.attributes.get("device_class", ""), ("on", "off"))
        return meanings[entity.state == "off"]
    return entity.state


def _is(entity: Entity, about: About) -> bool:
    state = _state(entity)
    if state in {"unavailable", "unknown"}:
        return False
    if about in {"on", "off"} and entity.domain == "alarm_control_panel":
        about = "armed" if about == "on" else "disarmed"
    if about == "on":
        return state not in _COUNTS_AS["off"]
    return state in _COUNTS_AS.get(about, {about}) or state.startswith(f"{about}_")


def _said(entities: Sequence[Entity], about: About) -> str:
    clauses = defaultdict[str, list[str]](list)
    for entity in entities:
        clauses[_clause(entity, about)].append(entity.name)
    said = [wording.sentence(names, clause, MOST_NAMES) for clause, names in clauses.items()]
    rest = sum(map(len, list(clauses.values())[MOST_CLAUSES:]))
    return " ".join(
        said[:MOST_CLAUSES] + [f"There {'are' if rest > 1 else 'is'} {rest} more."] * bool(rest)
    )


def _clause(entity: Entity, about: About) -> str:
    state, attributes = _state(entity), entity.attributes
    if state == "unknown":
        return "gave no reading"
    if not entity.available:
        return "{is} unavailable"
    if entity.domain == "sensor":
        unit = str(attributes.get("unit_of_measurement") or "")
        reading = wording.number(float(state)) if _is_number(state) else state[:100]
        return f"{{is}} {reading} {_UNITS.get(unit, unit)}".strip()
    if (current := attributes.get(f"current_{about}")) is not None:
        return f"reads {wording.number(current)} {'percent' if about == 'humidity' else 'degrees'}"
    if entity.domain == "climate":
        target = attributes.get("temperature")
        mode = "off" if state == "off" else f"in {as_words(state)} mode"
        return f"{{is}} {mode}" + (f", set to {wording.number(target)} degrees" if target else "")
    if about in {"state", "setting"} and state in {"on", "open"}:
        level = (attributes.get("brightness") or 0) / 2.55 or attributes.get("percentage")
        if level := level or attributes.get("current_position"):
            return f"{{is}} {state}, at {round(level)} percent"
    return f"{{is}} {as_words(state)}"


def _is_number(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()
