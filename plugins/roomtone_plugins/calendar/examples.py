"""How people ask about their calendar."""

from collections.abc import Mapping
from typing import Any

from roomtone import Choices, Examples, SlotType

ABILITY = "keep your calendar"

_BOOK = "(calendar|{book})"
# Any of these words shows that a sentence is about the calendar.
_A_BOOK = {"book": Choices({"calendar": ["calendar", "diary", "schedule", "agenda", "planner"]})}
_MINE = f"my {_BOOK}"
_IN = f"(on|in) {_MINE}"
_WHEN = "[for] {when}"
_THINGS = "(meetings|appointments|events|plans)"
_KIND = "(appointment|meeting|event)"
_BOOKED = "(on|planned|scheduled|booked|going on|happening|coming up|lined up|listed|set)"
_HAVE = "(do i have|have i got|do we have|have we got)"
_TELL = "(tell me|show me|show|read|read me|read out|give me|check|list|go through|pull up|open)"
_NAMED = "{title:dentist|haircut|team lunch|piano lesson|parents evening|yoga|budget review}"
_NEW = (
    "{title:lunch with Sam|dentist|the school play|football practice|dinner with my parents"
    "|haircut|Anna's birthday|doctor's appointment|car service|a call with the bank}"
)
_ADD = "(add|put|pop|stick|enter|schedule|book|mark|note|write|save|include|place|pencil in)"
_MAKE = "(add|create|make|schedule|set up|set|book|arrange|put in)"
_DAYS = f"({_MINE}|{{when:Friday's|tomorrow's}} {_BOOK})"
_TO = f"[down] (to|on|in|into|onto) {_DAYS}"
_CANCEL = "(cancel|delete|remove|clear|erase|scrap|drop|get rid of)"
_FROM = f"(from|off|off of|out of|on|in) {_DAYS}"


def _group(sentences: list[str], slots: Mapping[str, SlotType] = {}, **fixed: object) -> Examples:
    def arguments(values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if name != "book"} | fixed

    return Examples(sentences, arguments, {**_A_BOOK, **slots})


def _of_a_kind(values: dict[str, Any]) -> dict[str, Any]:
    """ "A meeting with Tom" is called that, and "a dentist appointment" keeps its last word."""
    values.pop("book", None)
    kind, guest, title = (values.pop(name, "") for name in ("kind", "guest", "title"))
    return {**values, "title": " ".join(filter(None, [title, kind, guest and f"with {guest}"]))}


_KINDS = {"meeting", "appointment", "lunch", "dinner", "interview"}
_OF_A_KIND = {
    "kind": SlotType(
        parse=lambda words: words.lower() if words.lower() in _KINDS else None,
        takes=_KINDS.__contains__,
        samples=("meeting", "appointment", "meeting"),
    ),
    "guest": SlotType(),
    **_A_BOOK,
}

READ = [
    _group(
        [
            f"what is [{_BOOKED}] (on|in) {_DAYS} [{_WHEN}]",
            f"what is ({_DAYS} like|{{when}} like {_IN})",
            f"what (is|events are|meetings are|appointments are) {_BOOKED} {_WHEN} [{_IN}]",
            f"what [else|{_THINGS}] {_HAVE} [{_BOOKED}] ({_IN} [{_WHEN}]|{_WHEN} [{_IN}])",
            f"what (else|{_THINGS}) {_HAVE} [{_BOOKED}]",
            f"(what|which|how many) {_THINGS} (are|are there|{_HAVE}) [{_BOOKED}] [{_IN}]"
            f" [{_WHEN}]",
            "what (am i|are we) (doing|up to) {when}",
            f"(what|how) (does|is) (my (day|{_BOOK})|{_MINE} {_WHEN}) (look|looking) [like]"
            f" [{_WHEN}]",
            "(what|how) (does|is) {when:tomorrow|Friday|next week} (look|looking) [like]",
            f"what (is|are) my ({_BOOK}|{_THINGS}) [like] [{_WHEN}]",
            f"what does {_MINE} (say|show|have) [{_WHEN}]",
            f"{_TELL} [all] my ({_BOOK}|[calendar] {_THINGS}) [{_WHEN}]",
            f"{_TELL} {{when:today's|tomorrow's|this week's}} ({_BOOK}|{_THINGS})",
            f"(tell me|show me|know|see|check) what (is|i have) [{_BOOKED}] {_IN} [{_WHEN}]",
            f"({_HAVE}|is there) (anything|something) [{_BOOKED}] {_IN} [{_WHEN}]",
            f"{_HAVE} (anything|something) [{_BOOKED}] {_WHEN}",
            f"({_HAVE}|are there|is there) any ({_THINGS}|{_KIND}) [{_BOOKED}] [{_IN}] [{_WHEN}]",
            f"(is anything|anything) ([{_BOOKED}] {_IN} [{_WHEN}]|{_BOOKED} {_WHEN})",
            f"(check|see|tell me|know) (if|whether) (i have|there is) anything {_IN} [{_WHEN}]",
            f"my ({_BOOK}|{_THINGS}) {_WHEN}",
        ]
    ),
    _group(
        [
            f"(when|what time|what day|what date) is my [next] {_NAMED} [appointment|meeting]"
            f" [{{when}}]",
            f"(when|what time|what day) is my {_KIND} (with|at|for) the {{title:Sam|bank|doctor}}"
            " [{when}]",
            f"(when|what time|what day) is the {_NAMED} [{_BOOKED}] {_IN}",
            f"(when|what time) (do i have|have i got|am i seeing|am i meeting) the {_NAMED}"
            " [{when}]",
            f"(when|what time) does the {_NAMED} (start|begin|end|finish) [{{when}}]",
            f"(is|{_HAVE}) the {_NAMED} [{_BOOKED}] {_IN} [{_WHEN}]",
            f"{_HAVE} a {_NAMED} [appointment|meeting] {{when}}",
            f"(did i|have i) (add|added|put) the {_NAMED} {_TO} [{_WHEN}]",
            f"(find|look up|look for|check for|search for) the {_NAMED} {_IN}",
            "(when|what time) is that event",
        ]
    ),
    _group(
        [
            f"(am i|are we|will i be) (free|busy|available|booked) [{_WHEN}]",
            "is my {when:Friday evening|afternoon|weekend|Monday} (free|clear|busy|open)",
            f"is ({_MINE}|my day) (free|clear|empty|open|busy|full) [{_WHEN}]",
            f"{_HAVE} [any] (free time|time|room|a gap|a free slot) [{_IN}] {{when}}",
            "(when am i free|how busy am i) [{when}]",
            f"(check|see|tell me) (if|whether) i am (free|busy) [{_WHEN}]",
        ],
        question="free",
    ),
    _group(
        [
            f"what is (next|up next|coming up) [{_IN}]",
            f"(what|when|what time) is my next ({_KIND}|calendar event|thing {_IN}) [{{when}}]",
            f"what {_HAVE} (next|coming up) [{_IN}]",
            f"(when|what time) is my {_KIND}",
            f"[{_TELL}] my next {_KIND}",
        ],
        question="next",
    ),
    _group(
        [f"(what|when|what time) (is|does) my first {_KIND} [start] [{{when}}]"],
        question="first",
    ),
    _group(
        [f"(what|when|what time) (is|does) my last {_KIND} [end|finish] [{{when}}]"],
        question="last",
    ),
    _group(
        [
            f"where is my [next] ({_KIND}|{_NAMED} (appointment|meeting)) [{{when}}]",
            "where is that event",
        ],
        question="where",
    ),
]
_LONG = "[for {seconds}]"
ADD = [
    _group(
        [
            f"{_ADD} {_NEW} {_TO} [{_WHEN}] {_LONG}",
            f"{_ADD} {_NEW} {_WHEN} {_LONG} {_TO}",
            f"{_ADD} {_NEW} {{when}} {_TO} {{when}}",
            f"{_ADD} {_TO} [that i have] {_NEW} [{_WHEN}] {_LONG}",
            f"{_ADD} {_TO} {_WHEN} [that i have] {_NEW}",
            f"{_WHEN} {_ADD} {_NEW} {_TO}",
            f"(on|in|to) {_MINE} {_ADD} {_NEW} [{_WHEN}]",
            f"{_MAKE} a [new] [calendar] (event|entry) [{_TO}] [{_WHEN}] {_LONG}",
            f"{_MAKE} a [new] [calendar] (event|entry) [{_TO}] (called|named|for|titled) {_NEW}"
            f" [{_WHEN}] {_LONG}",
            f"{_MAKE} a [new] [calendar] event [{_TO}] {_WHEN} (called|named|for|titled) {_NEW}",
            f"(mark|block out|block off|block) {{when}} [{_IN}] (as|for) {_NEW} [{_IN}]",
            f"(mark|update) {_MINE} (for|with) {_NEW} [{_WHEN}]",
            f"(schedule|pencil in) {_NEW} {_WHEN} {_LONG}",
            f"{_ADD} (something|an event) {_TO}",
            f"(i|we) have {_NEW} {{when}} [so] {_ADD} (it|that) {_TO}",
            f"i (need|want|would like) {_NEW} (added|put) {_TO} [{_WHEN}]",
        ]
    ),
    Examples(
        [
            f"{_MAKE} a [{{seconds}}] {{kind}} with {{guest:Sam|the bank|Priya and Tom}} [{_TO}]"
            f" [{_WHEN}] {_LONG}",
            f"{_MAKE} a [{{seconds}}] {{kind}} [{_TO}] {_WHEN} [with {{guest}}] {_LONG}",
            f"{_MAKE} a {{title:dentist|team|doctor's|planning}} {{kind}} {_WHEN} {_LONG}",
        ],
        _of_a_kind,
        _OF_A_KIND,
        requires=["when"],
    ),
]
# These say which events they mean, so the one under discussion is not filled in.
_NOT_IT = {"title": SlotType(refers_to="events")}
CANCEL = [
    _group(
        [
            f"({_CANCEL}|take) the {_NAMED} [{_KIND}] [{_WHEN}] {_FROM} [{_WHEN}]",
            f"{_CANCEL} my {_NAMED} [{_KIND}] [{_WHEN}]",
            f"{_CANCEL} {{when:tomorrow's|Friday's|three o'clock}} {_NAMED} [{_KIND}] [{_FROM}]",
            f"{_CANCEL} the {_KIND} (with|called|at|for) {{title:Sam|the bank|yoga}} [{_WHEN}]"
            f" [{_FROM}]",
            f"({_CANCEL} the [calendar] {_KIND} [{_FROM}]|take the {_KIND} {_FROM})",
            f"(call off|skip) the {_NAMED} {{when}}",
        ]
    ),
    _group(
        [
            f"{_CANCEL} the [calendar] {_KIND} ({_WHEN} [{_FROM}]|{_FROM} {_WHEN})",
            f"{_CANCEL} {{when:tomorrow's|Friday's|three o'clock}} {_KIND} [{{when}}] [{_FROM}]",
            f"take the {_KIND} {_WHEN} {_FROM}",
        ],
        _NOT_IT,
    ),
    _group(
        [
            f"(clear|empty|wipe|clear out|free up) {_MINE} [{_WHEN}]",
            f"{{when}} [(i|we) need to] (clear|free up) {_MINE}",
            f"{_CANCEL} (everything|all [of] my {_THINGS}|my {_THINGS}) [{_FROM}] {_WHEN}",
            f"{_CANCEL} (everything|all [of] my {_THINGS}) [{_WHEN}] {_FROM}",
        ],
        _NOT_IT,
        every=True,
    ),
    _group(
        [
            f"{_CANCEL} (all [of] my|every) {_NAMED} ({_KIND}|{_THINGS}) [{_FROM}]",
            f"{_CANCEL} (all [of] my|every) {_NAMED} {_FROM}",
            f"{_CANCEL} the (whole|entire) ([{_NAMED}] series|series of {_NAMED})",
            f"{_CANCEL} {_NAMED} (for good|permanently)",
        ],
        repeats="all",
    ),
    _group(
        [f"{_CANCEL} my next ({_KIND}|{_NAMED} [{_KIND}]) [{_FROM}]"],
        _NOT_IT,
        repeats="next",
    ),
]
_MOVE = "(move|reschedule|shift|push|postpone|put back|bring forward)"
MOVE = [
    _group(
        [
            f"{_MOVE} the {_NAMED} [{_KIND}] [{_IN}] [back|forward] (to|for|until) {{when}}",
            f"{_MOVE} my {_KIND} (with|at) {{title:Sam|the bank|the doctor}} (to|for) {{when}}",
            f"(reschedule|postpone) the {_NAMED} [{_KIND}]",
        ]
    ),
]
OTHERS = [
    "what reminders do I have today",
    "remind me about the meeting tomorrow",
    "remind me to check my calendar",
    "cancel the reminder about the dentist",
    "what is on my to do list today",
    "add the dentist to my to do list",
    "what is on TV tonight",
    "what is on at the cinema this weekend",
    "what events are happening in town this weekend",
    "when is the next full moon",
    "when is the World Cup final",
    "when is my electricity bill due",
    "when is my next payday",
    "when is my car due for an oil change",
    "when is the next bank holiday",
    "what time does the pharmacy open",
    "what time does my flight land",
    "what is the train schedule for tomorrow",
    "how many vacation days do I have left",
    "put in a request for time off next week",
    "book a table for two on Friday at eight",
    "book a flight to Rome on Monday",
    "book a taxi for tomorrow morning",
    "schedule a payment for Friday",
    "schedule an oil change with the garage",
    "is there a meeting room free at noon",
    "cancel my dinner reservation at the restaurant",
    "cancel my order",
    "cancel my subscription",
    "move my flight to Thursday",
    "move my alarm to seven",
    "who invented the calendar",
    "what is the next song",
    "are you free tonight",
    "join the meeting",
]
BRIEFING = [
    "good morning",
    "[give me|read me|what is] my (morning|daily) briefing",
    "give me (my|today's) briefing",
    "brief me [on my day|on today]",
    "(tell me about|start) my day",
]
NOT_BRIEFING = [
    "good night",
    "good evening",
    "hello there",
    "how are you this morning",
    "how was your day",
    "how do you say good morning in Spanish",
    "give me the news briefing",
    "play my morning playlist",
]
