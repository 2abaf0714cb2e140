"""What `control_home` does: work out the targets, ask if that could open the house, then act."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from roomtone import Confirm, MissingError, Result, RoomtoneError, Subject, Turn, join_with_and
from roomtone_plugins.home import guard, wording
from roomtone_plugins.home.acting import is_needless, perform
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import Device
from roomtone_plugins.home.commands import Action, Command, Order, OutOfRangeError, plan, restoring
from roomtone_plugins.home.house import Home
from roomtone_plugins.home.phrases import describe
from roomtone_plugins.home.targets import Purpose, choose
from roomtone_plugins.home.values import parse_amount, parse_colour

if TYPE_CHECKING:
    from roomtone_plugins.home.mirror import Mirror

_VERBS: dict[Action, str] = {
    "on": "turn on",
    "off": "turn off",
    "up": "turn up",
    "down": "turn down",
    "colour": "change the colour of",
    "brighter": "brighten",
    "dimmer": "dim",
    "warmer": "warm",
    "cooler": "cool",
}
_FOR_LIGHTS = {"on", "off", "colour", "brighter", "dimmer", "up", "down"}
MOST_IN_A_SUBJECT = 12
"""More than these are remembered by the words that found them."""
_STEPS = {"brighter", "dimmer", "up", "down"}


def _verb(action: Action) -> str:
    return _VERBS.get(action, action)


def in_words(action: Action, target: str, area: str, value: str) -> str:
    joint = "for" if action == "arm" else "to" if action in {"set", "colour"} else "by"
    parts = [_verb(action), target, area and f"in {area}", value and f"{joint} {value}"]
    return " ".join(filter(None, parts))


def order_of(action: Action, value: str) -> Order:
    amount, colour = parse_amount(value), parse_colour(value)
    if action in {"on", "set", "colour"} and colour:
        return Order("colour", word=colour)
    if action in {"on", "open", "set"} and amount:
        return Order("set", amount)
    if action in {"set", "colour"}:
        raise MissingError("value", "To what?" if action == "set" else "Which colour?")
    if action == "arm":
        return Order(action, word=value.lower())
    if value and not (amount and action in {*_STEPS, "warmer", "cooler"}):
        raise RoomtoneError(f"I can't {in_words(action, 'that', '', value)}.")
    return Order(action, amount)


def security_target(target: str) -> str:
    """In a request about arming, a bare "alarm" or no target at all is the security system."""
    is_bare = target.lower().removeprefix("the ") in {"", "alarm"}
    return "the security system" if is_bare else target


def purpose_of(home: Home, order: Order) -> Purpose:
    def can(device: Device, kind: str) -> bool:
        if not (entity := home.state_of(device.id)):
            return False
        try:
            # An unavailable device may not say what it can do.
            is_silent = not entity.available and order.action not in {"on", "off"}
            return bool(plan(entity, order, kind)) or (is_silent and kind in device.kinds)
        except OutOfRangeError:
            return True

    unit = order.amount.unit if order.amount else ""
    is_for_heat = order.action in {"warmer", "cooler"} or unit == "degrees"
    is_for_lights = order.action in _FOR_LIGHTS or unit == "percent"
    usual = ["thermostat"] if is_for_heat else ["light"] * is_for_lights
    return Purpose(_verb(order.action), can, usual)


def subject_of(devices: Sequence[Device], target: str, area: str) -> Subject:
    said = f"{target} in {area}" if target and area else target or area
    ids = " and ".join(device.id for device in devices)
    return Subject("device", said if devices[MOST_IN_A_SUBJECT:] else ids)


async def control(
    home: Home, turn: Turn, action: Action, target: str, area: str, value: str
) -> Result | Confirm:
    mirror = await home.mirror()
    order = replace(order_of(action, value), temperature_unit=mirror.temperature_unit)
    if action in {"arm", "disarm"}:
        target = security_target(target)
    wanted = describe(mirror.catalogue, target or area).wanted
    is_room = any(not phrase.noun and phrase.key in mirror.catalogue.places for phrase in wanted)
    if is_room and order.action == "set" and order.amount and not order.amount.unit:
        raise MissingError("value", f"{order.amount} percent, or {order.amount} degrees?")
    chosen = choose(mirror.catalogue, target, area, home.area_of(turn), purpose_of(home, order))
    commands = _commands(mirror, chosen, order)
    is_everything = "everything" in chosen.values()
    if is_everything and order.action in {"on", "off"}:  # That is never meant to work a gate.
        commands = [command for command in commands if not _danger(mirror, command)]
    if not commands:
        raise RoomtoneError(f"There is nothing there to {_verb(action)}.")
    subject = subject_of(list(chosen), target, area)
    ids = {command.entity.id for command in commands}
    agreed = _dangers(mirror, commands)

    async def act() -> Result:
        """The house may have changed while the question was open."""
        now = await home.mirror()
        kept = {now.catalogue.devices.get(d.id): k for d, k in chosen.items() if d.id in ids}
        fresh = _commands(now, {device: kind for device, kind in kept.items() if device}, order)
        if len(fresh) != len(commands) or not set(_dangers(now, fresh)) <= set(agreed):
            raise RoomtoneError("Something changed while I was asking, so please ask again.")
        return await _act(home, now, fresh, subject)

    if agreed:
        rest = sum(not (_danger(mirror, c) or is_needless(c)) for c in commands)
        more = [f"{_verb(action)} {rest} more"] * bool(rest)
        return Confirm(join_with_and([*agreed, *more]), act, risky=True, always=True)
    plugs = [c.entity.name for c in commands if c.entity.domain == "switch" and not is_needless(c)]
    if is_everything and plugs and len({device.area for device in chosen}) > 1:
        # One of them may be the freezer's.
        return Confirm(f"{_verb(order.action)} everything, including {wording.names(plugs)}", act)
    return await _act(home, mirror, commands, subject)


def _commands(mirror: "Mirror", chosen: dict[Device, str], order: Order) -> list[Command]:
    entities = [(mirror.states[d.id], kind) for d, kind in chosen.items() if d.id in mirror.states]
    lit = [(e, kind) for e, kind in entities if e.domain != "light" or e.state != "off"]
    if order.action in _STEPS and any(entity.state == "on" for entity, _ in lit):
        entities = lit  # "Brighter" leaves alone the lights that someone has turned off.
    planned = (
        plan(entity, order, kind) if entity.available else Command(entity, "", "", None)
        for entity, kind in entities
    )
    return list(filter(None, planned))


def _danger(mirror: "Mirror", command: Command) -> str:
    if not command.entity.available or is_needless(command):
        return ""  # Nothing will be sent.
    return guard.danger(command.entity, command.service, mirror.states, mirror.catalogue)


def _dangers(mirror: "Mirror", commands: Sequence[Command]) -> list[str]:
    return list(filter(None, (_danger(mirror, command) for command in commands)))


async def _act(
    home: Home, mirror: "Mirror", commands: Sequence[Command], subject: Subject
) -> Result:
    states = dict(mirror.states)
    report = await perform(mirror, commands)
    if not report.successes:
        raise RoomtoneError(str(report))
    touched = (
        states.get(id, command.entity)
        for command in report.sent
        for id in _moved_by(command.entity, mirror)
    )
    before = list({entity.id: entity for entity in touched}.values())
    return Result(str(report), subject, partial(_undo, home, before) if before else None)


def _moved_by(entity: Entity, mirror: "Mirror") -> list[str]:
    """A group's members may have differed, so each is put back, if each is within reach."""
    members = guard.members(entity)
    is_whole = entity.domain == "scene" or all(id in mirror.catalogue.devices for id in members)
    return members if members and is_whole else [entity.id]


async def _undo(home: Home, before: Sequence[Entity]) -> str:
    """It never opens the house, since nobody could confirm by name what "undo" would do."""
    mirror = await home.mirror()
    refusals, restored, lost = list[str](), list[list[Command]](), list[str]()
    for old in before:
        steps = restoring(old, now) if (now := home.state_of(old.id)) else None
        if steps is None:
            lost.append(old.name)
        elif dangers := _dangers(mirror, steps):
            refusals += dangers
        else:
            restored.append(steps)
    said, failed = list[str](), set[str]()
    for place in range(max(map(len, restored), default=0)):
        report = await perform(mirror, [steps[place] for steps in restored if steps[place:]])
        for clause, names in report.failures.items():
            said += [wording.sentence(names, clause)] * (not failed.issuperset(names))
            failed.update(names)
    if done := [steps[0].entity.name for steps in restored if steps[0].entity.name not in failed]:
        said.insert(0, f"I've put {wording.names(done)} back.")
    if lost:
        said.append(f"I can't undo {wording.names(lost)}.")
    if refusals:
        said.append(f"Undoing that would {join_with_and(refusals)}. Ask me for that directly.")
    if not done:
        raise RoomtoneError(" ".join(said))
    return " ".join(said)
