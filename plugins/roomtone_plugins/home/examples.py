"""How people ask about the house. Only wording is here. See `skills` for what it calls."""

import re
from typing import NamedTuple


class Group(NamedTuple):
    fixed: dict[str, object]
    """The arguments that the wording implies. A slot's own value takes the place of one."""
    sentences: list[str]
    requires: tuple[str, ...] = ("target",)
    unit: str = ""
    """Of an amount that is said without one."""

    @property
    def templates(self) -> list[str]:
        """A room cannot follow "it", or the room alone would be taken for the target."""
        made = []
        for sentence in self.sentences:
            made.append(sentence.replace("|device)", ")") if _WHERE in sentence else sentence)
            if _WHERE in sentence and "|device)" in sentence:
                made.append(
                    re.sub(r"\({target[^}]*}\|device\)", "device", sentence.replace(_WHERE, ""))
                )
        return made


def _a(samples: str) -> str:
    """The word "device" is what "it" is spelt out as."""
    return f"({{target:{samples}}}|device)"


_LIGHTS = _a(
    "the lights|the kitchen lights|the bedroom light|my desk lamp|the lights in the living room"
    "|all the lights|the hall lights"
)
_ANY = _a(
    "the lights|the kitchen lights|the lamp|the fan|the tv|the heating|the plug"
    "|all the lights in the bedroom|everything|the living room lights|the smart socket"
)
_HEAT = _a("the heating|the thermostat|the bedroom|the air conditioning|the heating in the office")
_LEVEL = _a("the lights|the heating|the fan|the thermostat|the blinds|the lights in the hall")
_COVER = _a("the blinds|the garage|the curtains|the garage door|the gate|all the blinds in the den")
_DOOR = _a("the front door|the back door|the doors|all the doors|the door in the garage")
_SCENE = _a("movie night|the bedtime scene|the vacuum|the good morning routine|the robot vacuum")
_VACUUM = _a("the vacuum|the hoover|the robot vacuum|the vacuum on the first floor")
_ALARM = _a("the security system|the burglar alarm|the alarm system in the garage")
_ROOM = "{area:the kitchen|the bedroom|the living room|the office|the room over the garage}"
_IN = f"[(in|for) {_ROOM}|[in] {{here}}]"
_WHERE = "[in {target:the kitchen|the bedroom|the hall}|[in] {here}]"
"""The rest of a target, as in "turn the lights off in the kitchen"."""
_NOW = "[now|right now|again]"
_BIT = "[a bit|a little [bit]|slightly|a touch|a notch|a tad|some|a lot] [more]"
_BY = f"({_BIT}|by {{value}}|{{measure}})"
_WANT = "(i|we) (want|need|would like)"
_HAVE = "(can|could|may) (i|we) (have|get)"
_MODE = "[[for|in|to] {value} [mode]]"
_COLOUR = "(colour|color|colours|colors)"


def _switching(state: str, verbs: str) -> list[str]:
    return [
        f"(turn|switch|put|power|flip|flick{verbs}) [back] {state} {_ANY} {_NOW}",
        f"(turn|switch) {state} {_ANY}",
        f"(turn|switch|put|power|flip|flick|toggle|get{verbs}) {_ANY} [back] {state}"
        f" {_WHERE} {_NOW}",
        f"(turn|switch) {_ANY} {state}",
        f"{_ANY} {state} {_WHERE}",
        f"({_WANT}|{_HAVE}) {_ANY} [to be] [turned|switched] {state} {_WHERE}",
    ]


def _stepping(way: str, verbs: str) -> list[str]:
    return [
        f"(turn|put|bring|bump|crank|knock) {way} {_LEVEL} {_BY}",
        f"(turn|put|bring|bump|crank|knock|roll|pull) {_LEVEL} {way} {_BY} {_WHERE}",
        f"({verbs}) {_LEVEL} {_BY}",
        f"{_LEVEL} {way} {_BIT}",
    ]


def _brightening(word: str, verb: str, way: str, verbs: str) -> list[str]:
    return [
        f"({verb}) {_LIGHTS} {_BY}",
        f"(make|turn|{_WANT}|{_HAVE}) {_LIGHTS} {_BIT} ({word}) {_WHERE}",
        f"{_LIGHTS} {_BIT} ({word})",
        f"({verbs}|turn {way}) the brightness (of|on|in|for) {_LIGHTS} {_BY}",
        f"({verbs}|turn {way}) {_LIGHTS} brightness {_BY}",
    ]


def _bare_brightening(word: str, way: str, verbs: str, complaints: str) -> list[str]:
    return [
        f"[make [it|them]] {_BIT} ({word}) {_IN}",
        f"(even|still) ({word})",
        f"({verbs}|turn {way}) the brightness {_BY} {_IN}",
        f"[turn the] brightness {way} {_BIT}",
        f"(it is|this is|that is|the room is) [a bit|a little|way|far|much] ({complaints}) {_IN}",
    ]


def _tempering(action: str, words: str, verbs: str, way: str) -> list[Group]:
    more = f"({_BIT}|{{value}}) ({words})"
    named = [f"make {_HEAT} {more}", f"({verbs}) {way} {_HEAT}", f"({verbs}) {_HEAT} {way}"]
    bare = [f"make it {more} {_IN}", f"({verbs}) it {way} {_IN}"]
    return [
        Group({"action": action}, named),
        Group({"action": action, "target": "the thermostat"}, bare, ()),
    ]


CONTROL = [
    Group(
        {"action": "on"},
        [*_switching("on", "|pop|stick"), f"(light up|fire up|power up|enable) {_LIGHTS}"],
    ),
    Group(
        {"action": "off"},
        [
            *_switching("off", "|shut|cut"),
            f"(kill|cut|douse|disable|deactivate|shut down|power down|turn out|put out) {_LIGHTS}",
            f"[turn|put] {_LIGHTS} out {_WHERE}",
        ],
    ),
    Group(
        {"action": "set"},
        [
            f"(set|put|turn|change|adjust|switch|bring) {_LEVEL} [up|down|on]"
            f" to {{value}} {_WHERE}",
            f"(turn|put) (up|down|on) {_LEVEL} to {{value}}",
            f"(raise|lower|increase|decrease|reduce|drop|heat|cool|warm) {_HEAT} to {{value}}",
            f"(make|set) {_LEVEL} {{value}}",
            f"{_LEVEL} to {{value}}",
        ],
        ("target", "value"),
    ),
    # Without its unit, "at ten" is a time.
    Group({"action": "set"}, [f"(set|put|turn [on]) {_LEVEL} [on] (at|on) {{measure}}"]),
    Group({"action": "set"}, [f"(set|adjust|change) {_HEAT}"], ("target", "value")),
    Group(
        {"action": "set"},
        [
            f"(dim|brighten) {_LIGHTS} [up|down] to [level] {{value}} [brightness]",
            f"(set|change|turn|put) {_LIGHTS} [up|down] to ({{value}} brightness|level {{value}})",
            f"(set|change|adjust) {_LIGHTS} brightness to {{value}}",
            f"(set|change|adjust) the brightness (of|on|in|for) {_LIGHTS} to {{value}}",
        ],
        ("target", "value"),
        "percent",
    ),
    Group(
        {"action": "set", "target": "the lights"},
        [f"[set|change|turn] the brightness [up|down] to {{value}} {_IN}"],
        ("value",),
        "percent",
    ),
    Group(
        {"action": "open"},
        [f"open {_COVER} (to {{value}}|{{measure}})"],
        ("target",),
        "percent",
    ),
    Group(
        {"action": "colour"},
        [
            f"(turn|make|set|change|switch|put) {_LIGHTS} [to] [a] {{value}} [{_COLOUR}] {_WHERE}",
            f"(set|change|switch) the {_COLOUR} (of|in|on) {_LIGHTS} [to {{value}}]",
            f"(set|change|switch) {_LIGHTS} {_COLOUR} [to {{value}}]",
            f"({_WANT}|{_HAVE}) {_LIGHTS} [to be] [changed to|turned|set to] {{value}}",
            f"({_WANT}|{_HAVE}|give me) {{value}} {_LIGHTS}",
            f"can {_LIGHTS} be [changed to|turned|set to] {{value}}",
            f"{_LIGHTS} [to] {{value}}",
            f"(turn|make|set|change) {_LIGHTS} [to]"
            f" [some|a|another] [different|random|other|new] {_COLOUR}",
        ],
        ("target", "value"),
    ),
    Group(
        {"action": "colour", "target": "the lights"},
        [
            f"(set|change|switch) the {_COLOUR} to {{value}} {_IN}",
            f"(give|show) (me|us) {{value}} [light|lights|lighting] {_IN}",
        ],
        ("value",),
    ),
    Group(
        {"action": "brighter"},
        [
            *_brightening(
                "brighter|lighter", "brighten [up]|lighten", "up", "increase|raise|boost"
            ),
            f"{_LIGHTS} (is|are) too (dim|dark)",
        ],
    ),
    Group(
        {"action": "dimmer"},
        [
            *_brightening(
                "dimmer|darker|softer|less bright",
                "dim [down]|darken|soften",
                "down",
                "decrease|lower|reduce",
            ),
            f"{_LIGHTS} (is|are) too bright",
        ],
    ),
    Group(
        {"action": "brighter", "target": "the lights"},
        [
            *_bare_brightening("brighter", "up", "increase|raise", "[too|so|very] dark|too dim"),
            f"[{_WANT}|{_HAVE}|give me] more light {_IN}",
        ],
        (),
    ),
    Group(
        {"action": "dimmer", "target": "the lights"},
        [
            *_bare_brightening(
                "dimmer|darker|less bright", "down", "decrease|lower|reduce", "too bright"
            ),
            f"[{_WANT}|{_HAVE}] less light {_IN}",
        ],
        (),
    ),
    Group({"action": "up"}, _stepping("up", "increase|raise|boost|speed up")),
    Group({"action": "down"}, _stepping("down", "decrease|lower|reduce|slow down")),
    *_tempering("warmer", "warmer|hotter", "warm|heat", "up"),
    *_tempering("cooler", "cooler|colder", "cool", "down"),
    Group(
        {"action": "open"},
        [
            f"open [up] {_COVER} {_NOW}",
            f"open {_COVER} (up|all the way|fully)",
            f"{_WANT} {_COVER} (open|opened)",
        ],
    ),
    Group(
        {"action": "close"},
        [
            f"(close|shut|draw) {_COVER} {_NOW}",
            f"(close|shut) {_COVER} (all the way|fully)",
            f"{_WANT} {_COVER} (closed|shut)",
        ],
    ),
    Group(
        {"action": "lock"},
        [
            f"(lock [up]|secure|bolt|engage) {_DOOR} {_NOW}",
            f"lock {_DOOR} [up]",
            f"{_WANT} {_DOOR} locked",
        ],
    ),
    Group(
        {"action": "lock", "target": "all the locks"},
        ["lock up [for the night]", "lock the house up", "lock the place up"],
        (),
    ),
    Group({"action": "unlock"}, [f"(unlock|unbolt) {_DOOR} {_NOW}", f"{_WANT} {_DOOR} unlocked"]),
    Group({"action": "arm"}, [f"arm {_ALARM} {_MODE}"]),
    Group(
        {"action": "arm", "target": "the security system"},
        [f"arm the (alarm|house) {_MODE}", "set the (burglar|house|security) alarm"],
        (),
    ),
    Group({"action": "disarm"}, [f"disarm {_ALARM}"]),
    Group({"action": "disarm", "target": "the security system"}, ["disarm the (alarm|house)"], ()),
    Group(
        {"action": "start"},
        [
            f"(start|run|activate|launch|trigger) {_SCENE}",
            f"(set|switch|change) the scene to {_SCENE}",
            f"(set|switch to|go into) {_SCENE} (scene|mode)",
        ],
    ),
    Group(
        {"action": "start", "target": "the vacuum"},
        ["(start|do the) (vacuuming|hoovering)", "(vacuum|hoover) the (house|floor|floors|flat)"],
        (),
    ),
    Group({"action": "stop"}, [f"(stop|halt) {_a('the vacuum|the blinds|the fan in the hall')}"]),
    Group(
        {"action": "dock"},
        [
            f"(send|return) {_VACUUM} [back] (home|to [its] (dock|base|charger))",
            f"(dock|park) {_VACUUM}",
            f"tell {_VACUUM} to (go home|dock|charge)",
        ],
    ),
]

_CHECK = "(check|see|verify|confirm|tell me|do you know|find out|make sure) [if|whether]"
_THINGS = "{target:lights|doors|windows|blinds|lights in the living room}"
_STILL = "[still|all]"

QUESTIONS = [
    Group(
        {},
        [
            f"(is|are) {_ANY} {_STILL} [turned|switched] {{about:on|off}} {_WHERE} [now|right now]",
            f"(is|are) {_DOOR} {_STILL} {{about:locked|unlocked|open}} [now|right now|yet]",
            f"(is|are) {_COVER} {_STILL} {{about:open|closed|shut}}",
            f"(did|have) (i|we|you|someone|anyone) (leave|left) {_ANY} {{about:on}} {_WHERE}",
            f"did (i|we|you) (turn|switch) {{about:off|on}} {_ANY}",
            f"did (i|we|you) (turn|switch) {_ANY} {{about:off|on}}",
            f"(did|have) (i|we|you|someone|anyone) [remember to] {{about:lock|close|shut}} {_DOOR}",
            f"has {_DOOR} been [left] {{about:locked|closed|open}}",
            f"{_CHECK} {_DOOR} (is|are) {_STILL} {{about:locked|closed|on}}",
        ],
        ("target", "about"),
    ),
    Group(
        {"target": "all the locks"},
        [
            "is the (house|flat|apartment|place) [all] {about:locked|unlocked} [up]",
            "(are we|is everything) [all] {about:locked} up",
            "did (i|we) {about:lock} up",
        ],
        ("about",),
    ),
    Group(
        {"target": "the security system"},
        ["is the (alarm|house) [still] {about:armed|disarmed}", "did (i|we) {about:arm} the alarm"],
        ("about",),
    ),
    Group(
        {"which": True},
        [
            f"(which|what|how many) {_THINGS} (is|are) [still]"
            f" [turned|switched|left] {{about}} {_WHERE}",
            f"(which|what) {_THINGS} (did|have) (i|we) (leave|left) {{about:on|open}}",
            f"(is|are) there {_THINGS} [still] [left] {{about:on|open}} {_WHERE}",
        ],
        ("target", "about"),
    ),
    Group(
        {"about": "temperature"},
        [
            f"how (warm|cold|hot|cool) is (it in {_ROOM}|{_HEAT})",
            "how (warm|cold|hot|cool) is it [in] {here}",
            f"(what is|tell me|do you know|check) the temperature ((in|of) {_ROOM}|[in] {{here}})",
            f"what temperature is (it in {_ROOM}|it [in] {{here}}|{_HEAT})",
            f"is it (warm|cold|hot) in {_ROOM}",
        ],
        (),
    ),
    Group(
        {"about": "humidity"},
        [
            f"how (humid|damp) is (it in {_ROOM}|it [in] {{here}}|{_HEAT})",
            f"what is the humidity ((in|of) {_ROOM}|[in] {{here}})",
        ],
        (),
    ),
    Group(
        {"about": "setting"},
        [
            f"what [temperature|level] (is|are) {_LEVEL} set (to|at|on)",
            f"how bright (is|are) {_LIGHTS}",
            f"(what is|check|tell me) the (status|state|brightness) of {_LEVEL}",
            f"what is {_VACUUM} doing",
            f"check [on] {_DOOR}",
        ],
    ),
    Group(
        {"about": "state"},
        ["(what is|tell me) {target:the bedroom temperature|the humidity in the cellar}"],
    ),
]

NOT_ORDERS = [
    "don't turn off the lights",
    "never unlock the front door",
    "do not open the garage",
    "who turned the lights off",
    "I turned the heating down",
    "how do I change a light bulb",
    "how do I unlock my phone",
    "lock my account",
    "open a bank account",
    "turn off notifications",
    "turn on bluetooth",
    "start the car",
    "what temperature do I bake chicken at",
    "is the bank open",
    "is my card locked",
]
