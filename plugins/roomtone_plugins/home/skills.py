"""The two tools, and how the words of a sentence become their arguments."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from roomtone import (
    Ask,
    Choices,
    Confirm,
    Effect,
    Examples,
    MissingError,
    Result,
    RoomtoneError,
    SlotType,
    Tool,
    Turn,
    tool,
)
from roomtone_plugins.home import answers, examples, phrases, values, wording, words
from roomtone_plugins.home.commands import Action
from roomtone_plugins.home.control import control, in_words, order_of, purpose_of
from roomtone_plugins.home.house import Home
from roomtone_plugins.home.targets import Purpose, choose

Words = Annotated[str, Field(max_length=1000)]

_ADJUSTMENTS = {"brighter", "dimmer", "colour", "set", "warmer", "cooler"}
_HERE = Choices(
    {
        "here": ["here", "this room", "inside", "indoors"],
        **{floor: [floor] for floor in ("upstairs", "downstairs")},
    }
)
_JOINT = re.compile(
    r"(?i)\b(?!(?:in|of|on|and|all|but|for|not|except|from|than|both) )(\w+) (?=(?:the|my|our) )"
)
"""Where the two parts of a target meet, in "turn the lights off in the kitchen"."""
_ARMING = Choices({"away": ["away"], "home": ["home", "stay"], "night": ["night"]})
_ARMED = Choices({"armed": ["armed", "arm"], "disarmed": ["disarmed", "disarm"]})
_STATES = Choices(
    {
        "on": ["on", "running"],
        "off": ["off"],
        "open": ["open", "opened"],
        "closed": ["closed", "close", "shut"],
        "locked": ["locked", "lock"],
        "unlocked": ["unlocked", "unlock"],
        "armed": ["armed"],
        "disarmed": ["disarmed"],
    }
)


class Hearing:
    """What the interpreter asks about a sentence. None of it has any effect."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self.area = SlotType(
            recognises=self._is_known, exists=self._exists, names=self._place_names
        )
        self.target = SlotType(
            ask="Which device?",
            refers_to="device",
            recognises=self._is_known,
            exists=self._exists,
            names=self._device_names,
            amend=lambda earlier, text: phrases.amended(home.catalogue, earlier, text),
        )

    def groups(self, groups: Sequence[examples.Group]) -> list[Examples]:
        return [
            Examples(
                group.templates, partial(self._arguments, group), _slots(group), group.requires
            )
            for group in groups
        ]

    def _arguments(self, group: examples.Group, said: dict[str, Any]) -> Mapping[str, Any] | None:
        """None for words that name nothing in a house, so that no stray word is ever dropped."""
        if "here" in said:
            said["area"] = said.pop("here")
        if "measure" in said:
            said["value"] = said.pop("measure")
        if group.unit and (amount := values.parse_amount(said.get("value", ""))):
            said["value"] = str(amount) if amount.unit else f"{amount} {group.unit}"
        if "target" in said and not self._is_name(said["target"]):
            said["target"] = _JOINT.sub(r"\1 in ", said["target"])
        arguments = {**group.fixed, **said}
        if "target" in group.fixed and not self._is_about_subject(arguments):
            arguments["target"] = group.fixed["target"]
        if not self._home.is_known:  # The tool says why, or looks the words up once it can.
            return arguments
        target, area = str(arguments.get("target", "")), str(arguments.get("area", ""))
        if not all(self._is_known(part) for part in (target, area) if part):
            return None
        wanted = phrases.describe(self._home.catalogue, target).wanted
        if [phrase.key for phrase in wanted] == ["alarm"]:
            return None  # That is one that wakes someone. Arming has examples of its own.
        if "action" not in arguments:
            if arguments.get("which"):
                arguments["target"] = f"all {target}"
            return arguments if self._is_question(arguments, target) else None
        is_vague = arguments["action"] in {"up", "down", "start", "stop", "set"}
        is_named = any(phrase.noun for phrase in wanted) or self._is_name(target)
        return None if is_vague and not (is_named or self._can(arguments)) else arguments

    def _is_about_subject(self, arguments: Mapping[str, Any]) -> bool:
        """A bare "brighter" is about the last device, if that is a light. "Lock up" never is."""
        is_adjustment = arguments.get("action") in _ADJUSTMENTS
        return is_adjustment and "area" not in arguments and self._can(arguments)

    def _is_question(self, arguments: Mapping[str, Any], target: str) -> bool:
        """Whether it is about the house, as "what is the ...?" mostly is not."""
        wanted = phrases.describe(self._home.catalogue, target).wanted
        if arguments["about"] == "state":
            found = (c for p in wanted for c in phrases.candidates(self._home.catalogue, p))
            return all(p.others for p in wanted) and any(
                device.domain in {"sensor", "climate"}
                and not (each.is_place and not wanted[0].noun)
                for each in found
                for device in each.devices
            )
        if arguments["about"] in {"temperature", "humidity"} or any(p.noun for p in wanted):
            return True
        return self._finds(arguments, answers.purpose_of(self._home, arguments["about"]))

    def _can(self, arguments: Mapping[str, Any]) -> bool:
        try:
            order = order_of(arguments["action"], arguments.get("value", ""))
        except RoomtoneError:
            return True
        return self._finds(arguments, purpose_of(self._home, order))

    def _finds(self, arguments: Mapping[str, Any], purpose: Purpose) -> bool:
        target, area = arguments.get("target", ""), arguments.get("area", "")

        def finds_from(here: str) -> bool:
            try:
                return bool(choose(self._home.catalogue, target, area, here, purpose))
            except RoomtoneError as error:
                return isinstance(error, MissingError)

        return any(map(finds_from, self._home.areas))

    def _is_known(self, text: str) -> bool:
        return phrases.is_known(self._home.catalogue, text)

    def _is_name(self, text: str) -> bool:
        return words.key(words.split(text)) in self._home.catalogue.by_name

    async def _exists(self, text: str) -> bool:
        await self._home.first_sight()
        return self._is_known(text)

    async def _place_names(self) -> Sequence[str]:
        return self._home.catalogue.place_names

    async def _device_names(self) -> Sequence[str]:
        """Only so many are used, the last first. So our rooms' come last, and sensors first."""
        here, devices = self._home.areas, self._home.catalogue.devices.values()
        ranked = sorted(devices, key=lambda d: (not d.domain.endswith("sensor"), d.area in here))
        return [name for device in ranked for name in device.names]


def _slots(group: examples.Group) -> dict[str, SlotType]:
    if group.fixed == {"target": "the security system"}:
        return {"about": _ARMED}
    value = {"colour": values.COLOUR, "arm": _ARMING}.get(str(group.fixed.get("action")))
    return {
        "here": _HERE,
        "value": value or values.AMOUNT,
        "measure": values.MEASURE,
        "about": _STATES,
    }


def make_tools(home: Home) -> list[Tool]:
    hearing = Hearing(home)

    def phrase(action: Action, target: str, area: str, value: str) -> str:
        known = [home.state_of(id) for id in target.removeprefix("record:").split(" and ")]
        names = wording.names([entity.name for entity in known if entity], len(known))
        return in_words(action, names if all(known) else target, area, value)

    @tool(
        foreign=False,
        cautious=True,
        undoable=True,
        ability="control the lights, heating and locks",
        phrase=phrase,
        examples=hearing.groups(examples.CONTROL),
        counter_examples=examples.NOT_ORDERS,
    )
    async def control_home(
        turn: Turn,
        action: Action,
        target: Annotated[Words, hearing.target] = "",
        area: Annotated[Words, hearing.area] = "",
        value: Words = "",
    ) -> Result | Confirm:
        """Control the smart home's lights, switches, fans, blinds, heating, locks and scenes.

        `target` is in the user's words: "kitchen lights", "front door". `area` is a room or floor.
        `value` is as "50 percent", "21 degrees" or "red". Scenes, scripts and vacuums "start".
        """
        return await control(home, turn, action, target, area, value)

    @tool(
        effect=Effect.NONE,
        foreign=False,
        read_only=True,
        ability="check on the house",
        examples=hearing.groups(examples.QUESTIONS),
    )
    async def ask_home(
        turn: Turn,
        target: Annotated[Words, hearing.target] = "",
        area: Annotated[Words, hearing.area] = "",
        about: Annotated[answers.About, Ask("What would you like to know about it?")] = "state",
        which: bool = False,
    ) -> Result:
        """Tell the state of the smart home's lights, doors, locks, heating and sensors.

        `target` is in the user's words: "front door", "all lights". `area` is a room or floor.
        With `which`, it lists only those that are as `about` says.
        """
        return await answers.answer(home, turn, about, target, area, which)

    return [control_home, ask_home]
