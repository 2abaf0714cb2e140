"""How people ask about alarms and reminders."""

from typing import Any

from roomtone import Choices, Examples, Moment, SlotType

_SET = (
    "(set|set up|set me|create|make|add|put on|schedule|give me|i need|i want|i would"
    " like|(can|could|may) i (have|get))"
)
_NAME = "{name:work|gym|school run|vitamins|medicine}"
_WHEN = (
    "{when:7 am|six thirty|tomorrow at 8|5:45 am on Friday|7 every weekday|noon|10 pm"
    " tonight|tomorrow morning}"
)
_AT = (
    "{when:at 6|at 7 am|tomorrow at half past five|in two hours|at 9 every Sunday|at five pm on"
    " Monday|tonight}"
)
_TO = (
    "{reminder:to call mum|to take the bins out|to pay the water bill|to pick up the dry cleaning"
    "|about the dentist appointment|to take my pills|to water the plants|that the rent is due|to"
    " book a haircut}"
)
_CANCEL = (
    "(cancel|delete|remove|clear|stop|dismiss|turn off|switch off|disable|erase|scrap|drop|get rid"
    " of)"
)
_WHICH = "{which:work|gym|dentist|school|wake up|bins}"
_TIME = "{when:7 am|6:30|tomorrow|Monday|8 o'clock|morning|weekday|Saturday morning}"
_ONE = (
    f"(the [{_TIME}|{_WHICH}] {{kind}}|the {{kind}} (for|set for|i set for) {{when}}|the {{kind}}"
    f" {{when:at 7|on Friday|tomorrow}}|the {{kind}} (to|about|for|called)"
    f" {{which:call the bank about my card|the dentist|the gym}})"
)
_THAT_DAY = "[just|only] [for] that [one] (day|morning)"
_NEW = "{to:6:15|8 am|half seven|tomorrow at 9|Friday}"


def _reminding(values: dict[str, Any]) -> dict[str, Any] | None:
    """To say "remind me what the capital is" is to ask a question."""
    first = values["reminder"].split()[0].lower()
    return None if first in {"what", "who", "where", "when", "why", "how", "which"} else values


def _waking(values: dict[str, Any]) -> dict[str, Any]:
    moment = Moment.parse(values["when"])
    is_open = moment and len(moment.clocks) > 1 and moment.hour not in {12, 1, 2}
    return {**values, "when": f"{values['when']} in the morning"} if is_open else values


def _days_of_the_week(words: str) -> str | None:
    """Only plural days count, since "take Friday off" may mean just this Friday."""
    moment = Moment.parse(words)
    return (
        words if moment and moment.repeat and moment.repeat.weekdays and not moment.clocks else None
    )


DAYS = SlotType(parse=_days_of_the_week, ask="Which days?")
KIND = Choices({"alarm": ["alarm", "wake up call", "alarm clock"], "reminder": ["reminder"]})
_PLURAL = {"kind": SlotType(samples=("alarms", "reminders", "alarms"))}

SET = [
    Examples(
        [
            f"[{_SET}] an [new|another] alarm [for|to] {_WHEN}",
            f"{_SET} an alarm {_AT}",
            f"{_SET} an alarm (for|to go off|to ring) {{when}} [{{when}}]",
            f"{_SET} a {{when:7 am|6:30|daily|weekday}} alarm [for {{when}}]",
            f"[{_SET}] an alarm [for] {{when}} (called|named|for|and (call|name) it) the {_NAME}",
            f"{_SET} an alarm (called|named|for) the {_NAME} [for] {{when}}",
            f"{_SET} a {_NAME} alarm [for] {{when}}",
            f"{_SET} an [new] alarm",
            f"{_SET} (alarms|two alarms) for {{when}}",
            "(put|turn) (an alarm|the alarm) on for {when}",
            "turn on the alarm [for {when}]",
            f"(ring|sound the alarm|alert me|notify me) {_AT}",
        ],
        slots={"when": SlotType(ask="For what time?")},
    ),
    Examples(
        [
            f"(wake|get) (me|us) [up] {_AT}",
            "wake me up",
            f"{_AT} (wake|get) me [up] {{when}}",
            f"wake me [up] {_AT} for {_NAME}",
            "(wake up|get up|be up|be awake|be woken [up])"
            " {when:at 6|by 7 tomorrow|at five thirty am}",
            "(i have|i have got|i got) to (be|get) up {when:at 5|by six tomorrow}",
            "make sure (i am|i get) (up|awake) {when:at 6|by 8 am}",
            f"{_SET} a wake up (call|alarm) [for {_WHEN}]",
            f"{_SET} an alarm to wake me [up] {_AT}",
        ],
        _waking,
        {"when": SlotType(ask="At what time?")},
    ),
    Examples(
        [
            f"remind (me|us) [{_AT}] {_TO}",
            f"remind (me|us) {_TO} {_AT}",
            f"{_AT} remind me {_TO}",
            f"remind me {{when}} {_TO} {{when}}",
            f"[{_SET}] a [new] reminder [for] [{{when}}] {_TO}",
            f"[{_SET}] a reminder [for me] {_TO} {_AT}",
            f"{_SET} a {{when:daily|weekly|7 pm}} reminder {_TO} [{{when}}]",
            f"{_SET} a [new] reminder [for] [{{when}}]",
            f"remind me [{_AT}|later|of something|to do something|about something]",
            f"{_SET} an alarm [for] {{when}} to remind me {_TO}",
            f"(do not let me forget|make sure i remember|be reminded|nudge me|prompt me) [to]"
            f" {_TO} [{_AT}]",
            f"(remember|do not forget) to {{reminder:call mum|feed the cat|renew the insurance}}"
            f" [{_AT}]",
            f"(tell me|nudge me|give me a nudge) {_AT} {_TO}",
            "i need (a reminder|reminding) [{reminder}]",
        ],
        _reminding,
        {"when": SlotType(ask="When shall I remind you?")},
        requires=("reminder", "when"),
    ),
]
CANCEL: list[str | Examples] = [
    f"{_CANCEL} [one of] {_ONE}",
    f"{_CANCEL} the ({_TIME} {_WHICH}|{_TIME}) {{kind}} [for] [{{when}}]",
    f"{_CANCEL} the {_WHICH} {{kind}} [for] {{when}}",
    f"(turn|switch|take) {_ONE} off",
    f"i do not (need|want) {_ONE} [anymore|any more]",
    Examples(
        ["(stop reminding|do not remind) me (to|about) {which:take my pills every day|the bins}"],
        lambda values: {**values, "kind": "reminder"},
    ),
    Examples(
        [
            f"{_CANCEL} (all|all of|every [single]|both|both of) [my] [{_TIME}] {{kind}}"
            f" [(for|on) {{when}}]",
            f"{_CANCEL} (all|all of|every) [my] {{kind}} (except [for]|apart from|but) the"
            f" {{keep:work|flight|7 am}} [one|{{kind}}]",
            "(turn|switch) all my {kind} off",
        ],
        lambda values: {**values, "every": True},
        _PLURAL,
    ),
]
SKIP: list[str | Examples] = [
    f"skip {_ONE} [[just|only] (this|the) (once|time)]",
    Examples(
        [f"skip {_ONE} {_THAT_DAY}", f"skip the {_WHICH} {{kind}} [for] {{when}} {_THAT_DAY}"],
        slots={"when": SlotType(ask="Which day?")},
        requires=("when",),
    ),
    f"skip the (next|{_TIME}|{_WHICH}) {{kind}} [for|just for|just] [{{when}}]",
    "no {kind} [for] {when:tomorrow|on Friday}",
    "do not wake me [up] {when:tomorrow|on Monday}",
    f"{_CANCEL} the [{_WHICH}] {{kind}} (just|only) [for] {{when:tomorrow|this Friday}}",
    f"(turn|switch) the [{_WHICH}] {{kind}} off [just|only] for {{when:tomorrow|this Friday}}",
]
CHANGE: list[str | Examples] = [
    f"(change|move|switch|reschedule|reset|update|shift|push|put) {_ONE} [back] to {_NEW}"
    f" [[at the] same time]",
    f"(change|move|switch) the [{_WHICH}] {{kind}} from {{when:7|6 am}} to {_NEW}",
    f"make {_ONE} [go off|ring|repeat] {_NEW} [instead]",
    f"(change|move|reschedule) {_ONE}",
    Examples([f"(rename|call|name|label) {_ONE} [to|as] {_NAME}"], requires=("name",)),
    Examples(
        [
            f"(push|move|put|set|make) {_ONE} (back [by] {{by}}|{{by}} later)",
            f"(delay|postpone|push back) {_ONE} [by|for] {{by}}",
        ],
        requires=("by",),
    ),
    Examples(
        [f"(move|make|set|bring) {_ONE} (forward [by] {{by}}|{{by}} earlier)"],
        lambda values: {**values, "by": -values["by"]},
        requires=("by",),
    ),
    Examples([f"add {{more_days:Fridays|weekends}} to {_ONE}"], requires=("more_days",)),
    Examples(
        [f"(take|remove|drop) {{fewer_days:Fridays|weekends}} (off|from|out of) {_ONE}"],
        requires=("fewer_days",),
    ),
]
SNOOZE = ["snooze [it|the alarm|the reminder] [[for] {seconds}]", "hit snooze"]
LIST = [
    Examples(
        [
            "(what|which|how many) {kind} (do i have|have i got|are there|are set|have i set|did i"
            " set|are on|are coming up) [set] [for] [{when}]",
            "(list|show|show me|tell me|tell me about|read|read me|check|what are|review|give me)"
            " [all] my [current|upcoming] {kind} [for {when}]",
            "(is there|are there|do i have|have i got|did i set|have i set) any {kind} [set|on]"
            " [[for] {when}]",
            "(when|what time) is my [next] [{which:work|dentist}] {kind} [set for|set]"
            " [[for] {when}]",
            "(what|which) days (is|does) my [{which}] {kind} (on|set for|go off|ring)",
            "what is my [next] {kind} [set for|set to]",
            "(when|what time) (does|will) my [next] {kind} (go off|ring) [next|{when}]",
            "what time (did i set|have i set|have i got|have you set) my {kind} [set] [for]",
            "is my [{when}|{which}] {kind} [still] (set|on) [[for] {when}]",
            "(check|confirm|see|tell me) (if|that|whether) my {kind} (is|are) (set|on)",
            "when is my {kind} (to|about|for) {which:call the bank about my card|the dentist}",
            "(do i have|is there|did i set) a {kind} (to|about|for) {which}",
            "[current|active] {kind} (list|status|settings)",
            "how long (until|till) my {kind} [goes off]",
        ],
        slots=_PLURAL,
    ),
    Examples(
        ["what time (am i|do i have to be|will you be) (getting|waking) [me] up [{when}]"],
        lambda values: {**values, "kind": "alarm"},
    ),
    Examples(
        [
            "what (did i ask you|am i supposed|are you going) to remind me (of|about) [{when}]",
            "(when|what time)"
            " (am i [being|getting] reminded|will you remind me|are you reminding me)"
            " (to|about) {which:the rent|call the bank}",
        ],
        lambda values: {**values, "kind": "reminder"},
    ),
]
OTHERS = [
    "arm the burglar alarm",
    "turn off the smoke alarm",
    "the car alarm keeps going off",
    "how do I change the battery in a smoke alarm",
    "remind me what the capital of Peru is",
    "remind me who won the match",
    "cancel my dinner reservation",
    "cancel my gym membership",
    "cancel the order that I placed",
    "delete that email",
    "remove the meeting from my calendar",
    "what meetings do I have on Friday",
    "is anything on my calendar tomorrow",
    "put lunch with the team in my diary for noon",
    "book a taxi for six in the morning",
    "start the coffee at seven",
    "turn the heating on at six",
    "skip this song",
    "skip to the next episode",
    "skip that track on the speaker",
    "skip ahead",
    "move my flight to Friday",
    "tell me when my order ships",
    "let me know if I get any new mail",
    "tell my bank that I will be abroad next week",
]
