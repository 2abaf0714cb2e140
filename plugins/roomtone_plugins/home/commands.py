"""From an action and a device's state to the service call that does it, and back. No I/O."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from roomtone import RoomtoneError
from roomtone_plugins.home import wording
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.catalogue import SWITCHES
from roomtone_plugins.home.values import COLOURS, WHITES, Amount

Action = Literal[
    "on", "off", "set", "colour", "brighter", "dimmer", "warmer", "cooler", "up", "down",
    "open", "close", "stop", "lock", "unlock", "arm", "disarm", "start", "dock",
]  # fmt: skip

PERCENT_STEP = 25
KELVIN_STEP = 800
_COLOUR_MODES = {"hs", "xy", "rgb", "rgbw", "rgbww"}
# Home Assistant's bits of `supported_features`.
_COVER_OPEN, _COVER_CLOSE, _COVER_POSITION, _COVER_STOP = 1, 2, 4, 8
_FAN_SPEED = _CLIMATE_TARGET = _ARM_HOME = 1
_ARM_AWAY, _ARM_NIGHT = 2, 4
_PLAYER_ON, _PLAYER_OFF = 128, 256
_VACUUM_STOP, _VACUUM_DOCK, _VACUUM_START = 8, 16, 8192


@dataclass(frozen=True)
class Order:
    action: Action
    amount: Amount | None = None
    word: str = ""
    """A colour, or how to arm."""
    temperature_unit: str = "°C"


@dataclass(frozen=True)
class Command:
    entity: Entity
    """As it was beforehand."""
    service: str
    outcome: str
    """What it will be: "off", "at 50 percent"."""
    reached: Callable[[Entity], bool] | None
    """None if no state would show it."""
    data: Mapping[str, Any] = field(default_factory=dict)
    meanwhile: str = ""
    """The state that shows it to be on its way, where that takes too long to wait for."""


class OutOfRangeError(RoomtoneError):
    pass


def plan(entity: Entity, order: Order, kind: str = "") -> Command | None:
    """None if it cannot do that. `kind` is what it was called, such as "heating"."""
    planner = _PLANNERS.get(entity.domain)
    return planner(entity, order, kind) if planner else None


def _to_state(
    entity: Entity, service: str, *states: str, meanwhile: str = "", **data: Any
) -> Command:
    outcome = states[0].replace("_", " ")
    return Command(entity, service, outcome, lambda now: now.state in states, data, meanwhile)


def _near(attribute: str, value: float, within: float) -> Callable[[Entity], bool]:
    def reached(now: Entity) -> bool:
        actual = now.attributes.get(attribute)
        return isinstance(actual, int | float) and abs(actual - value) <= within

    return reached


def _has(entity: Entity, feature: int) -> bool:
    return bool(entity.attributes.get("supported_features", 0) & feature)


def _percent(order: Order, now: float, step: float = PERCENT_STEP, least: int = 0) -> int | None:
    """Where "set", "up" or "down" leads. None for an amount in degrees."""
    amount = order.amount
    if amount and amount.unit == "degrees":
        return None
    if amount and not 0 <= amount.number <= 100:
        raise OutOfRangeError("That goes from 0 to 100 percent.")
    if order.action == "set":
        return round(amount.number) if amount else None
    sign = 1 if order.action in {"up", "brighter"} else -1
    return round(min(max(now + sign * (amount.number if amount else step), least), 100))


def _switch(entity: Entity, order: Order, kind: str = "") -> Command | None:
    action = {"start": "on", "stop": "off"}.get(order.action, order.action)
    return _to_state(entity, f"turn_{action}", action) if action in {"on", "off"} else None


def _player(entity: Entity, order: Order, kind: str) -> Command | None:
    if order.action == "on" and _has(entity, _PLAYER_ON):
        return _to_state(entity, "turn_on", "on", "idle", "playing", "paused", "buffering")
    if order.action == "off" and _has(entity, _PLAYER_OFF):
        return _to_state(entity, "turn_off", "off", "standby")
    return None


def _light(entity: Entity, order: Order, kind: str) -> Command | None:
    modes = set(entity.attributes.get("supported_color_modes") or ())
    match order.action:
        case "brighter" | "up" if entity.state != "on" and not order.amount:
            return _to_state(entity, "turn_on", "on")
        case "set" | "up" | "down" | "brighter" | "dimmer" if modes - {"onoff"}:
            return _brightness(entity, order)
        case "colour" if order.word in COLOURS and modes & _COLOUR_MODES:
            return _hue(entity, order.word, *COLOURS[order.word])
        case "colour" if order.word in WHITES and modes & {"color_temp", *_COLOUR_MODES}:
            return _white(entity, order.word, WHITES[order.word])
        case "warmer" | "cooler" if "color_temp" in modes and not order.amount:
            now = entity.attributes.get("color_temp_kelvin") or WHITES["white"]
            step = KELVIN_STEP if order.action == "cooler" else -KELVIN_STEP
            return _white(entity, f"a {order.action} white", now + step)
    return _switch(entity, order) if order.action in {"on", "off"} else None


def _brightness(entity: Entity, order: Order) -> Command | None:
    now = (entity.attributes.get("brightness") or 0) / 2.55
    if (percent := _percent(order, now, least=min(5, max(round(now), 1)))) is None:
        return None
    if not percent or (entity.state != "on" and order.action in {"down", "dimmer"}):
        return _to_state(entity, "turn_off", "off")
    data = {"brightness": (level := round(percent * 2.55))}
    return Command(entity, "turn_on", f"at {percent} percent", _near("brightness", level, 3), data)


def _hue(entity: Entity, name: str, hue: float, saturation: float) -> Command:
    def reached(now: Entity) -> bool:
        """A bulb shows the nearest colour that it can."""
        actual = now.attributes.get("hs_color")
        if not actual or now.attributes.get("color_mode") not in _COLOUR_MODES:
            return False
        off_by = abs((actual[0] - hue + 180) % 360 - 180)
        return bool(off_by < 25 and abs(actual[1] - saturation) < 30)

    return Command(entity, "turn_on", name, reached, {"hs_color": (hue, saturation)})


def _white(entity: Entity, name: str, kelvin: int) -> Command:
    least, most = (entity.attributes.get(f"{end}_color_temp_kelvin") for end in ("min", "max"))
    kelvin = min(max(kelvin, least or 2000), most or 6500)
    is_reported = "color_temp" in entity.attributes["supported_color_modes"]
    reached = _near("color_temp_kelvin", kelvin, 150) if is_reported else _is_on
    return Command(entity, "turn_on", name, reached, {"color_temp_kelvin": kelvin})


def _is_on(now: Entity) -> bool:
    return now.state == "on"


def _fan(entity: Entity, order: Order, kind: str) -> Command | None:
    if order.action not in {"set", "up", "down"}:
        return _switch(entity, order)
    step = entity.attributes.get("percentage_step") or 1
    now = (entity.attributes.get("percentage") or 0) * _is_on(entity)
    percent = _percent(order, now, max(int(step), PERCENT_STEP))
    if percent is None or not _has(entity, _FAN_SPEED):
        return None
    if not percent:
        return _to_state(entity, "turn_off", "off")
    percent = int(max(round(percent / step), 1) * step + 0.01)  # It has only so many speeds.
    reached = _near("percentage", percent, max(step / 2, 1))
    return Command(
        entity, "set_percentage", f"at {percent} percent", reached, {"percentage": percent}
    )


def _cover(entity: Entity, order: Order, kind: str) -> Command | None:
    action = (
        order.action
        if order.amount
        else {"up": "open", "down": "close"}.get(order.action, order.action)
    )
    position = entity.attributes.get("current_position")
    match action:
        case "open" if _has(entity, _COVER_OPEN):

            def is_open(now: Entity) -> bool:
                return now.state == "open" and now.attributes.get("current_position") in {None, 100}

            return Command(entity, "open_cover", "open", is_open, meanwhile="opening")
        case "close" if _has(entity, _COVER_CLOSE):
            return _to_state(entity, "close_cover", "closed", meanwhile="closing")
        case "stop" if _has(entity, _COVER_STOP):
            return Command(entity, "stop_cover", "stopped", None)
        case "set" | "up" | "down" if _has(entity, _COVER_POSITION):
            if (percent := _percent(order, position or 0)) is not None:
                return Command(
                    entity,
                    "set_cover_position",
                    f"{percent} percent open",
                    _near("current_position", percent, 2),
                    {"position": percent},
                    "opening" if percent > (position or 0) else "closing",
                )
    return None


def _climate(entity: Entity, order: Order, kind: str) -> Command | None:
    modes = entity.attributes.get("hvac_modes") or ()
    match order.action:
        case "off" | "stop" if "off" in modes:
            return _to_state(entity, "set_hvac_mode", "off", hvac_mode="off")
        case "on" | "start":
            wanted = {"heating": ["heat"], "ac": ["cool"]}.get(kind, [])
            fitting = [m for m in (*wanted, "heat_cool", "auto") if m in modes]
            fitting += [m for m in modes if m != "off" and not wanted]
            if fitting:
                data = {"hvac_mode": fitting[0]}
                return Command(
                    entity, "set_hvac_mode", "on", lambda now: now.state in fitting, data
                )
        case "set" | "up" | "down" | "warmer" | "cooler" if _has(entity, _CLIMATE_TARGET):
            return _temperature(entity, order)
    return None


def _temperature(entity: Entity, order: Order) -> Command | None:
    amount, attributes = order.amount, entity.attributes
    unit = order.temperature_unit
    if (amount and amount.unit == "percent") or (order.action == "set" and not amount):
        return None
    if amount and order.action == "set":
        target = amount.degrees_in(unit)
    elif (now := attributes.get("temperature")) is None:
        return None
    else:
        change = amount.degrees_in(unit, is_step=True) if amount else 2 if "F" in unit else 1
        target = now + (change if order.action in {"up", "warmer"} else -change)
    step = attributes.get("target_temp_step") or 0.5
    target = round(round(target / step) * step, 1)
    least, most = attributes.get("min_temp", target), attributes.get("max_temp", target)
    if not least <= target <= most:
        span = f"goes from {wording.number(least)} to {wording.number(most)} degrees"
        raise OutOfRangeError(wording.sentence([entity.name], span))
    caveat = {"off": ", but off", "cool": ", for cooling"}.get(entity.state, "")
    outcome = f"set to {wording.number(target)} degrees{caveat}"
    reached = _near("temperature", target, 0.26)
    return Command(entity, "set_temperature", outcome, reached, {"temperature": target})


def _lock(entity: Entity, order: Order, kind: str) -> Command | None:
    if order.action == "lock":
        return _to_state(entity, "lock", "locked")
    return _to_state(entity, "unlock", "unlocked", "open") if order.action == "unlock" else None


def _alarm(entity: Entity, order: Order, kind: str) -> Command | None:
    # A bare "alarm" is more likely one that wakes someone.
    action = {"on": "arm", "off": "disarm"}.get(order.action) if kind == "security" else None
    if (action := action or order.action) == "disarm":
        return _to_state(entity, "alarm_disarm", "disarmed")
    features = {"away": _ARM_AWAY, "home": _ARM_HOME, "night": _ARM_NIGHT}
    modes = [m for m, bit in features.items() if _has(entity, bit) and order.word in {"", m}]
    if action == "arm" and modes:
        return _to_state(entity, f"alarm_arm_{modes[0]}", f"armed_{modes[0]}", meanwhile="arming")
    return None


def _vacuum(entity: Entity, order: Order, kind: str) -> Command | None:
    match order.action:
        case "on" | "start" if _has(entity, _VACUUM_START):
            return _to_state(entity, "start", "cleaning")
        case "dock" | "off" if _has(entity, _VACUUM_DOCK):
            return _to_state(entity, "return_to_base", "docked", meanwhile="returning")
        case "stop" | "off" if _has(entity, _VACUUM_STOP):
            return _to_state(entity, "stop", "stopped", "idle", "paused", "docked")
    return None


def _scene(entity: Entity, order: Order, kind: str) -> Command | None:
    is_script = entity.domain == "script"
    if order.action in {"on", "start"}:
        return Command(entity, "turn_on", "started", None)
    return _switch(entity, order) if is_script else None


_PLANNERS: dict[str, Callable[[Entity, Order, str], Command | None]] = {
    **dict.fromkeys([*SWITCHES, "humidifier"], _switch),
    "light": _light,
    "fan": _fan,
    "cover": _cover,
    "climate": _climate,
    "lock": _lock,
    "alarm_control_panel": _alarm,
    "vacuum": _vacuum,
    "media_player": _player,
    "scene": _scene,
    "script": _scene,
}


def restoring(before: Entity, now: Entity) -> list[Command] | None:
    """The calls, in order, that put it back as it was. None if there are none that could."""
    was, state = before.attributes, before.state
    order: Order | None = None
    match before.domain, state:
        case "light", "on":
            return [_light_as(before, now)]
        case "climate", _ if state in was.get("hvac_modes", ()):
            steps = [_to_state(now, "set_hvac_mode", state, hvac_mode=state)]
            if (target := was.get("temperature")) is not None:
                data, reached = {"temperature": target}, _near("temperature", target, 0.26)
                steps.append(Command(now, "set_temperature", "", reached, data))
            return steps
        case "fan", "on" if was.get("percentage"):
            order = Order("set", Amount(was["percentage"]))
        case "cover", _ if _has(before, _COVER_POSITION) and was.get("current_position"):
            order = Order("set", Amount(was["current_position"]))
        case "alarm_control_panel", _ if state.startswith("armed_"):
            order = Order("arm", word=state.removeprefix("armed_"))
        case "media_player", _:
            order = Order("off" if state in {"off", "standby"} else "on")
        case domain, _ if state in _LEADS_TO and domain != "script":
            order = Order(_LEADS_TO[state])
    return [command] if order and (command := plan(now, order)) else None


_LEADS_TO: dict[str, Action] = {
    "on": "on",
    "off": "off",
    "open": "open",
    "closed": "close",
    "locked": "lock",
    "unlocked": "unlock",
    "disarmed": "disarm",
    "cleaning": "start",
    "docked": "dock",
    "idle": "stop",
}


def _light_as(before: Entity, now: Entity) -> Command:
    mode = before.attributes.get("color_mode")
    names = ("brightness", "color_temp_kelvin" if mode == "color_temp" else f"{mode}_color")
    data = {name: value for name in names if (value := before.attributes.get(name)) is not None}
    reached = _near("brightness", data["brightness"], 3) if "brightness" in data else _is_on
    return Command(now, "turn_on", "on", reached, data)
