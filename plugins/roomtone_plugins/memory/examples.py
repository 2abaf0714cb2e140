"""How people ask it to remember, recall and forget."""

from typing import Any

from roomtone import Examples

_FACT = (
    "{fact:my sister's birthday is on the 4th of May|the spare key is in the shed"
    "|I am allergic to peanuts|our wifi password is on the router|my car is parked on level two}"
)
_ABOUT = "{about:my dog|the wifi password|the key to the shed|my sister's birthday}"
_ASKING = {"when", "what", "what's", "who", "where", "which", "how", "why", "if"}


def _statement(values: dict[str, Any]) -> dict[str, Any] | None:
    """No fact follows "remember when", which asks, or "remember to", which wants a reminder."""
    first, *rest = values["fact"].lower().split()
    is_only_a_thing = first in {"the", "my", "our", "a", "an"} and not rest[1:]
    return None if first in {"to", *_ASKING} or is_only_a_thing else values


REMEMBER = [
    Examples(
        [
            f"(remember|do not forget|keep in mind|bear in mind|memorise|memorize) [that|this]"
            f" {_FACT}",
            f"(you should know|for future reference|for the record) [that] {_FACT}",
            f"[you know] {_FACT} (remember that|keep that in mind|hang on to that)",
            f"(file this away|just so you know) {_FACT}",
            "remember (something|this)",
        ],
        _statement,
    )
]
RECALL: list[str | Examples] = [
    f"what do you (remember|recall) [about {_ABOUT}]",
    f"what (did i|have i) (tell|told) you about {_ABOUT}",
    f"what did i say about {_ABOUT}",
    "what (did i ask|have i asked) you to remember",
    "what do you know about me",
    Examples(
        [
            "(do you remember|remind me)"
            " {question:where I put the spare key|what my locker number is}"
        ],
        lambda values: values if values["question"].split()[0].lower() in _ASKING else None,
        requires=("question",),
    ),
]
FORGET = [
    "forget [about] (that [fact]|what i just (said|told you)) [now]",
    f"forget [that|about|what i (said|told you) about|the fact that|the thing about] {_ABOUT}",
    f"(delete|erase|remove) (what i told you about|the fact about|what you know about) {_ABOUT}",
]
FORGET_EVERYTHING = [
    "forget (everything|all) (you know|you remember|i have told you|i told you) [about me]",
    "(erase|wipe|clear) your memory",
    "(forget|delete) all (the|my) facts",
]
OTHERS = [
    "remember when we went to Rome",
    "I forgot my pin",
    "I can't remember my password",
    "how can I improve my memory",
    "what do you know about volcanoes",
    "save this song",
    "call me by my nickname",
]
