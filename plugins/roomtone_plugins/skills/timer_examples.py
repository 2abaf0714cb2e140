"""How people ask about timers."""

from typing import Any

from roomtone import Examples, SlotType, parse_duration

_NAME = "{name:pasta|tea|egg|rice|laundry|oven|pizza|workout|boiled eggs}"
_ONE = f"(the timer|the {_NAME} timer|the timer (for|called|named) the {{name}})"
_SOME = f"({_ONE}|my timers)"
_CANCEL = "(cancel|stop|delete|clear|remove|turn off|switch off|end|kill|scrap|get rid of)"
_START = (
    "(set|set up|set me|start|create|make|(put|stick|pop) on|give (me|us)|i need|i"
    " want|(can|could|may) i (have|get)|do)"
)
_FOR = "(for|called|named|labelled|labeled|and (call|name) it)"


def parse_length(words: str) -> int | None:
    """In seconds. A bare number means minutes."""
    return parse_duration(words) or parse_duration(f"{words} minutes")


def _less(values: dict[str, Any]) -> dict[str, Any]:
    return {**values, "seconds": -values["seconds"]}


SET = [
    f"[{_START}] a [new|another] timer [(for|to|of)] {{seconds}} [from now]",
    f"[{_START}] a timer [(for|to)] {{seconds}} {_FOR} the {_NAME}",
    f"[{_START}] a timer {_FOR} the {_NAME} [for] {{seconds}}",
    f"[{_START}] a [another] {{seconds}} timer [{_FOR} the {_NAME}]",
    f"[{_START}] a {_NAME} timer [(for|to)] {{seconds}}",
    f"[{_START}] a {{seconds}} {_NAME} timer",
    f"{_START} [a new|another] timer",
    f"{_START} a (timer for the {_NAME}|{_NAME} timer)",
    "[put] {seconds} on the clock [for the {name}]",
    "(put|stick|pop) a timer on for ({seconds} [for the {name}]|the {name} [for] {seconds})",
    "(set|start) a timer (to go off|to ring|that goes off) (in|after) {seconds}",
    "time {seconds} [for the {name}]",
    "time (me|the {name}) for {seconds}",
    "(count down|countdown) [for|from] {seconds}",
    "(start|set|begin) a (countdown|count down) [(for|of|from) {seconds}]",
    "(start|set) a {seconds} countdown",
    "(tell me|let me know|alert me) when {seconds} (is|are|has|have) (up|over|passed|gone by)",
    "(let me know|alert me|buzz me|ping me|beep|give me a shout) (in|after) {seconds}",
    "give me {seconds} [on the (timer|clock)] [for the {name}]",
    "set a time (for|after) {seconds}",  # How recognisers often hear "a timer for".
    "(set|start) [two|both] timers for {seconds}",
    "{seconds} (for|on) the {name}",
]
CHANGE: list[str | Examples] = [
    f"(add|put|stick|pop|throw|tack) [on] {{seconds}} (to|on|onto) {_ONE}",
    "(add|put|stick) {seconds} (to|on|onto) the {name}",
    f"(increase|extend|lengthen) {_ONE} by {{seconds}}",
    f"give ({_ONE}|the {{name}}|it) {{seconds}}",
    "(add|add on|extend by) {seconds:five more minutes|another minute|two minutes|30 seconds}",
    f"add (more time|time) to {_ONE}",
    f"(extend|increase) {_ONE}",
    Examples(
        [
            f"(remove|subtract|take|knock|cut|take away) {{seconds}} (from|off|off of) {_ONE}",
            "(take|knock) {seconds} off [the {name}]",
            f"(take|knock) off {{seconds}} [from {_ONE}]",
            f"(decrease|reduce|shorten|cut) {_ONE} by {{seconds}}",
            "subtract {seconds}",
            "{seconds} less",
        ],
        _less,
    ),
    Examples(
        [
            f"(change|reset|update|adjust|switch) {_ONE} to {{seconds}}",
            f"make the [{_NAME}] timer {{seconds}}",
            "make the {name} {seconds}",
            f"(change|adjust) {_ONE}",
        ],
        lambda values: {**values, "to": True},
        {"seconds": SlotType(parse=parse_length, ask="To how long?")},
    ),
    Examples(
        [f"(restart|reset) {_ONE}", f"start {_ONE} (again|over)"],
        lambda values: {**values, "seconds": 0, "to": True},
        requires=(),
    ),
]
PAUSE = [
    f"(pause|hold|freeze|suspend) {_ONE} [for (now|a bit|a moment)]",
    f"put {_ONE} on (hold|pause)",
]
RESUME = [f"(resume|continue|unpause|carry on with) {_ONE}", f"keep {_ONE} going"]
CANCEL: list[str | Examples] = [
    f"{_CANCEL} {_ONE}",
    f"(turn|switch|shut) {_ONE} off",
    f"(i|we) do not need {_ONE} [anymore|any more|now]",
    f"forget [about] {_ONE}",
    Examples(
        [
            f"{_CANCEL} [all|all of|both|both of] [the|my] timers",
            f"{_CANCEL} every timer",
            f"{_CANCEL} [all|every] [the|my] (timers|timer) (except [for]|apart from|but) the"
            f" {{keep:roast|pasta}} [one|timer]",
            "(turn|switch) [all] the timers off",
        ],
        lambda values: {**values, "every": True},
    ),
]
STATUS = [
    f"how (long|much time|much longer|many minutes) [is|is there|are|do i have|have i got]"
    f" [left|remaining] (on|for|in) {_SOME}",
    "how (long|much time|much longer|many minutes) [is|is there|do i have|have i got]"
    " (left|remaining|to go)",
    "how (long|much time|much longer) [is] [left] (on|for) the {name}",
    "how long (has|have|does|do) the {name} (got|have) [left|to go]",
    f"how long (has|does) {_ONE} (got|have) [left|to go]",
    f"how (long|much longer) (until|till|before) {_ONE}"
    f" (goes off|is done|is up|ends|finishes|rings)",
    "how (long|much longer) (until|till) the {name} (is|are) (done|ready)",
    "how much longer",
    f"[what is the] time (left|remaining) on {_SOME}",
    f"(what|how much) is left on {_SOME}",
    f"[what is the] status of {_SOME}",
    "[the {name}] timer status",
    f"check [on] {_SOME}",
    f"is {_ONE} [still] (running|going|on|set|done|up)",
    f"(how is|where is) {_ONE} [doing|going|at]",
    f"when (does|will) {_ONE} (go off|end|finish|ring)",
    "(what|which|how many) timers (are (running|going|set|on)|do i have|have i got)"
    " [running|going|set|on]",
    "(is there|are there|do i have|have i got) (a timer|any timers) [running|going|set|on]",
    "(list|show|show me|tell me) [all] my timers",
]
OTHERS = [
    "how do egg timers work",
    "where can I buy a kitchen timer",
    "how long does it take to boil an egg",
    "how long should I bake a potato",
    "how long do I cook rice for",
    "how many minutes should salmon go in the oven",
    "how long will it take to get to the airport",
    "how long is the film",
    "how long until my parcel arrives",
    "how much longer is this song",
    "how long does cooked chicken keep",
    "how much time off do I have left",
    "how much fuel is left",
    "how much is left in my account",
    "skip ahead thirty seconds",
    "rewind two minutes",
    "turn the lights off in ten minutes",
    "pause the music",
    "resume the podcast",
    "stop the video",
    "preheat the oven for twenty minutes",
]
