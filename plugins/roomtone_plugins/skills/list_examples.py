"""How people ask about lists and notes."""

from functools import partial
from typing import Any

from roomtone import Examples, SlotType

NOTES = "notes"
_NAME = "{name:shopping|grocery|to do|shopping|packing|to do|chores|Christmas|hardware store}"
_LIST = f"the [{_NAME}] list"
_THINGS = (
    "milk|eggs and bread|paper towels|two pints of milk and some butter|bananas|dog food|batteries"
)
_JOBS = "mow the lawn|laundry|clean the garage|wash the dishes|renew the passport"
_ITEMS = f"{{items:{_THINGS}|{_JOBS}}}"
_BUYS = f"{{items:{_THINGS}}}"
_ITEM = f"{{item:{_THINGS}|{_JOBS}}}"
_BOUGHT = f"{{item:{_THINGS}}}"
_ADD = "(add|put|stick|pop|throw|write|include|place|chuck|bung)"
_REMOVE = "(remove|delete|erase|drop|scratch|take|cross|tick|check|strike|knock|get rid of|clear)"
_NOTE = (
    "{items:the plumber is coming on Thursday|the meter reading was 4520|I parked on level three}"
)
_ABOUT = "{item:the plumber|parking|the key to the shed}"
_NOTES = "(my notes|all my notes|all of my notes)"


def _on(name: str, values: dict[str, Any]) -> dict[str, Any]:
    return {**values, "name": name}


_shopping, _to_do, _notes = (partial(_on, name) for name in ("shopping", "to do", NOTES))

ADD: list[str | Examples] = [
    f"{_ADD} {_ITEMS} (to|on|onto|in|into|down on) {_LIST}",
    f"(add|put) (to|on) {_LIST} {_ITEMS}",
    f"(to|on) {_LIST} (add|put) {_ITEMS}",
    f"add {_BUYS}",
    "add {items:apples|olive oil|tomatoes|cereal|coffee}",
    f"(i|we) (need|want) {_ITEMS} (added to|put on|on) {_LIST}",
    f"make sure {_ITEMS} (is|are) on {_LIST}",
    f"(update|edit) {_LIST} [with {_ITEMS}]",
    f"(add|put) [something|an item|a new item|one more thing|some things] (to|on) {_LIST}",
    f"(make|create|start|begin|set up|open) a [new] [{_NAME}] list",
    f"(make|create|start) a [new] list (called|named|for|of) {_NAME}",
    f"(make|create|start) a [new] ({_NAME} list|list (called|named|for) {{name}})"
    f" (with|and add|and put) {_ITEMS} [on it|to it|on]",
    f"[i need a] new [{_NAME}] list",
    Examples(
        [
            f"(we are|i am) [all|nearly|almost|running] (out of|low on) {_BUYS} [again]",
            f"(we|i) [have] (run|ran) out of {_BUYS} [again] [and need more [soon|asap]]",
            f"(we|i) need (more|to buy|to get more) {_BUYS}",
            f"we need {_BUYS}",
            "we are out of {items:cooking oil|flour|dish soap|coffee|vinegar}",
            f"{_ADD} {_BUYS} (to|on) (the shopping|my groceries)",
            f"shopping list [add] {_BUYS}",
        ],
        _shopping,
    ),
    Examples(
        [
            f"(add|put) {{items:{_JOBS}|call the bank about my card}} (to|on) my"
            f" (to-do|tasks|chores|things to do|list of things to do)",
            "add a (task|chore|to-do) [to] [{items}]",
        ],
        _to_do,
    ),
    Examples(
        [
            f"(make|take|add|write|leave|create|save|new) a note [that|saying|of|to say|to self]"
            f" {_NOTE}",
            f"(note|jot|write) down [that] {_NOTE}",
            f"note [that|to self] {_NOTE}",
            f"(note|jot|write) (this|that) down [{_NOTE}]",
            f"(add|put) {_NOTE} (to|in) my notes",
            f"add to my notes [that] {_NOTE}",
            "(make|take|add|write|create|new) a [new] note",
        ],
        _notes,
        {"items": SlotType(parse=lambda words: [words], ask="What shall I note?")},
    ),
]
READ: list[str | Examples] = [
    f"what (is|was|else is) [left|currently|still] (on|in) {_LIST} [today|so far]",
    f"(read|read me|read out|read back|repeat|show|show me|tell me|give me|open|check|list|display"
    f"|pull up|bring up|go through|recite|hear|see) {_LIST} [back|out] [to me]",
    f"(tell me|read me|read|show me|know|list)"
    f" (what is [left]|everything|the items|all the things) on {_LIST}",
    f"what (do i have|have i got|have we got|do we have|did i put|items are|things are|tasks are)"
    f" [down] on {_LIST}",
    f"what does {_LIST} (say|have on it|look like|contain)",
    f"how many (things|items) are on {_LIST}",
    f"is there anything [left] on {_LIST}",
    f"(is|are) [there] {_ITEM} [already|still] (on|in) {_LIST} [already|yet]",
    f"(did i|have i|did we|did you|did anyone|has anyone) [already] (add|put|added) {_ITEM}"
    f" (to|on) {_LIST}",
    f"(do i|do we) have {_ITEM} on {_LIST}",
    f"does {_LIST} (have|include|contain) {_ITEM} [on it]",
    f"(check|see|tell me) (if|whether) {_ITEM} (is|are) on {_LIST}",
    Examples(
        [
            "what do (i|we) need (to buy|to get|from the (shop|shops|store|supermarket))",
            "what groceries do (i|we) need",
        ],
        _shopping,
    ),
    Examples(
        [
            "what (do i have|have i got|do i need|is there|is left) to do [today]",
            "what (tasks|chores|jobs) (do i have|are left) [today]",
            "(what is on|read|what are) my (to-do|tasks|chores)",
        ],
        _to_do,
    ),
    Examples(
        [
            "(what|which|how many) lists"
            " (do i have|have i got|are there|do we have|have i made|are available|did i make)",
            "(read|show|show me|tell me|list|name|what are|give me) [all] [the names of] my lists",
            "(do i have|are there) any lists",
        ],
        lambda values: {"every": True},
    ),
    Examples(
        [
            f"(read|read me|read out|read back|what are|show me|list|what is in|check|tell me)"
            f" {_NOTES}",
            "(what|which|how many) notes (do i have|have i got|are there)",
            "(do i have|are there|have i got) any notes [about {item}]",
            f"(read|read me|what is|what was|find|is there|do i have) my note (about|on) {_ABOUT}",
            "(read|read me|read back|what is|what was) my {item:last|latest} note",
            "(read|read back|read out) the note [back] [to me]",
            f"what did i (note|write|jot) [down] about {_ABOUT}",
            f"what (does|did) my note about {_ABOUT} say",
        ],
        _notes,
        {"item": SlotType(refers_to="note")},
    ),
]
REMOVE: list[str | Examples] = [
    f"{_REMOVE} {_ITEM} (from|off|off of|out of) {_LIST}",
    Examples([f"{_REMOVE} {_BOUGHT} (from|off) [the] (shopping|groceries)"], _shopping),
    f"(cross|tick|check|take|strike|scratch) off {_ITEM} [(from|on) {_LIST}]",
    f"(cross|tick|check|take|scratch) {_BOUGHT} [back] off",
    f"(remove|delete|never mind) {_BOUGHT}",
    f"(i|we) (do not|no longer) need {_BOUGHT} [on {_LIST}] [anymore|any more]",
    f"mark {_ITEM} [as] (done|complete|bought|finished) [on {_LIST}]",
    f"(remove|delete|take) (an item|something|that item) (from|off) {_LIST}",
    Examples(
        [
            f"(delete|remove|erase|get rid of|scrap|bin) (the note (about|on|that says|saying)"
            f" {_ABOUT}|the {{item:plumber|parking}} note|the note)"
        ],
        _notes,
        {"item": SlotType(ask="Which note?", refers_to="note")},
    ),
]
_NEW = "{new:oat milk|two dozen eggs|brown bread}"
REPLACE: list[str | Examples] = [
    f"(change|correct|switch) {_BOUGHT} to {_NEW} (on|in) {_LIST}",
    f"(change|correct|switch) {_BOUGHT} (on|in) {_LIST} to {_NEW}",
    f"(swap|replace|switch) {_BOUGHT} (for|with) {_NEW} [(on|in) {_LIST}]",
    f"(swap|replace|switch) {_BOUGHT} (on|in) {_LIST} (for|with) {_NEW}",
    f"(on|in) {_LIST} (change|swap|replace|switch) {_BOUGHT} (to|for|with) {_NEW}",
    f"(change|switch) {_BOUGHT} to {_NEW}",
]
MOVE: list[str | Examples] = [
    f"(move|shift|transfer) {_BOUGHT} [(from|off) {_LIST}] [over] (to|onto) the"
    f" {{to:Costco|packing|to do}} list"
]
CLEAR: list[str | Examples] = [
    f"(clear|empty|wipe|erase|delete|remove|reset|clear out|get rid of|scrap|throw"
    f" away|trash|discard) the [whole|entire] [{_NAME}] list",
    f"(clear|remove|delete|take|erase|wipe) (everything|all the items|it all) (from|off|on)"
    f" {_LIST}",
    f"(clear|empty|wipe) {_LIST} out",
    f"(delete|remove) the list (called|named|for|of) {_NAME}",
    Examples([f"(clear|delete|erase|wipe|get rid of) {_NOTES}"], _notes),
]
OTHERS = [
    "add this song to my playlist",
    "add this track to my favourites",
    "make a playlist for the gym",
    "remove this song from the playlist",
    "play my workout list",
    "add this person to my contacts",
    "add a new email address for my sister",
    "delete this contact",
    "add a meeting to my calendar",
    "add my partner to my bank account",
    "add a bag to my flight",
    "list the planets in order",
    "I want a list of the best beaches in Spain",
    "list every film that he has directed",
    "I need a list of chemists that open late",
    "show me a list of buses into town",
    "list my recent transactions",
    "list the ingredients of pancakes",
    "give me a list of restaurants nearby",
    "order everything on the menu",
    "order more printer ink online",
    "buy me some shares",
    "what do I need to make lasagne",
    "what do I need to travel to India",
    "what is there to do in Lisbon",
    "we need a table for four",
    "we need a hotel room",
    "I need a new credit card",
    "I need more cheques",
    "take the day off",
    "change the language to French",
    "switch the radio to jazz",
    "change the lights to blue",
    "can I swap butter for oil",
    "replace my card with a new one",
    "take a photo",
    "write an email to my boss",
    "write a tweet about the delay",
    "what note is middle C",
]
