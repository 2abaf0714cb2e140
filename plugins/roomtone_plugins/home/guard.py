"""Which service calls could let someone into the house. In doubt, a call could."""

from collections.abc import Iterator, Mapping

from roomtone import word_set
from roomtone_plugins.home import wording, words
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import SWITCHES, Catalogue

_WAYS_IN = word_set("garage gate door")
_WORKS_A_WAY_IN = _WAYS_IN | word_set("lock unlock opener alarm security deadbolt")
_INDOORS = word_set("light lamp lighting fan heater heating window blind curtain shade awning")
_ONLY_LIGHTS = {"hue", "deconz", "lifx_cloud"}
"""These integrations' scenes do not list their members, and can hold nothing else."""
_OPAQUE = {"scene", "script", "automation"}

States = Mapping[str, Entity]


def danger(entity: Entity, service: str, states: States, catalogue: Catalogue) -> str:
    """What the call could do, in words for "Shall I ...?". Empty if it is harmless."""
    name = wording.names([entity.name])
    match entity.domain:
        case "lock":
            return "" if service == "lock" else f"unlock {name}"
        case "alarm_control_panel" if service.startswith("alarm_arm"):
            # From away to home disarms the inside.
            return f"change how {name} is armed" if entity.state.startswith("armed") else ""
        case "alarm_control_panel":
            return f"disarm {name}"
        case "cover" if service in {"close_cover", "stop_cover"}:
            return ""
        case "cover" if _is_way_in(entity, catalogue):
            return f"open {name}"
    if _is_way_in(entity, catalogue):  # A relay opens a gate whichever way it is switched.
        return f"work {name}"
    action = f"run {entity.name}" if entity.domain in _OPAQUE else f"work {name}"
    reached = list(_reach(entity, states, set()))
    if ways_in := [each.name for each in reached if _is_way_in(each, catalogue)]:
        return f"{action}, which could unlock or open {wording.names(ways_in, len(ways_in))}"
    is_opaque = any(_is_opaque(each, catalogue) for each in (entity, *reached))
    if is_opaque and any(_is_way_in(each, catalogue) for each in states.values()):
        return f"{action}, which could unlock or open something"
    return ""


def members(entity: Entity) -> list[str]:
    """What a scene or a group says that it holds."""
    listed = entity.attributes.get("entity_id") or entity.attributes.get("group_entities")
    return list(map(str, listed)) if isinstance(listed, list) else []


def _reach(entity: Entity, states: States, seen: set[str]) -> Iterator[Entity]:
    for id in members(entity):
        if id not in seen:
            seen.add(id)
            # One that this token cannot see is taken for the worst of its domain.
            member = states.get(id) or Entity(id, id, "unknown", {"device_class": "garage"})
            yield member
            yield from _reach(member, states, seen)


def _is_opaque(entity: Entity, catalogue: Catalogue) -> bool:
    device = catalogue.devices.get(entity.id)
    is_known = members(entity) or (device and device.platform in _ONLY_LIGHTS)
    return entity.domain in _OPAQUE and not (entity.domain == "scene" and is_known)


def _is_way_in(entity: Entity, catalogue: Catalogue) -> bool:
    domain, sort = entity.domain, entity.attributes.get("device_class")
    if domain in {"lock", "alarm_control_panel"} or (domain == "cover" and sort in _WAYS_IN):
        return True
    if domain not in {"cover", "button", "input_button", *SWITCHES}:
        return False
    if domain == "cover" and sort in _INDOORS:
        return False
    device = catalogue.devices.get(entity.id)
    for name in device.names if device else [entity.name]:
        said = words.telling(words.split(name))
        if not _WORKS_A_WAY_IN.isdisjoint(said) and said[-1] not in _INDOORS:
            return True
    return False
