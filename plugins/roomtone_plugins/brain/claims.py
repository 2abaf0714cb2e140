"""Small models say "I've turned it off" whatever they were told, so code checks for it."""

import re

_VERBS = {
    "add": "added", "adjust": "adjusted", "book": "booked", "buy": "bought", "call": "called",
    "cancel": "cancell?ed", "change": "changed", "close": "closed", "create": "created",
    "delete": "deleted", "dim": "dimmed", "email": "emailed", "lock": "locked", "open": "opened",
    "order": "ordered", "pause": "paused", "play": "played", "put": "put", "remind": "reminded",
    "remove": "removed", "resume": "resumed", "save": "saved", "schedule": "scheduled",
    "send": "sent", "set": "set", "start": "started", "switch": "switched", "text": "texted",
    "turn": "turned", "unlock": "unlocked",
}  # fmt: skip
_DO = "|".join(_VERBS)
_DONE = "|".join(_VERBS.values())
_DOING = "|".join(f"{verb.removesuffix('e')}{verb[-1]}?ing" for verb in _VERBS)

_OWN_ACT = re.compile(
    rf"\bI(?:'ve| have| just| already| now)* (?:{_DONE})\b"
    rf"|\b(?:I'll|I will|I'm going to|let me)(?: now)? (?:{_DO})\b"
    rf"|\bI(?:'m| am)(?: now)? (?:{_DOING})\b",
    re.IGNORECASE,
)
# These are claims only in answer to an order: "The shop is now closed" may be a plain fact.
_OUTCOME = re.compile(
    rf"\b(?:is|are|'s|has been|have been|was|will be)(?: now| all| being)? (?:{_DONE}|on|off)\b"
    rf"|^(?:\w+, )?(?:done|(?:{_DOING})|(?:\w+ ){{0,2}}(?:{_DONE}))\b"
    r"|^(?:sure|okay|ok|of course|certainly|alright|all right|got it|will do)[.!]?$",
    re.IGNORECASE,
)
_ORDER = re.compile(rf"^(?:(?:please|(?:can|could|would|will) you),? )*(?:{_DO})\b", re.IGNORECASE)


def claims_to_have_acted(request: str, clause: str) -> bool:
    clause = clause.replace("\u2019", "'")
    return bool(_OWN_ACT.search(clause) or (_ORDER.match(request) and _OUTCOME.search(clause)))


_ANNOUNCEMENT = re.compile(
    r"\b(?:let me(?! know)|let's|I'll|I will|I'm going to|I need to|I can (?:check|look|do)|will do"
    r"|(?:one|a|just a) (?:moment|second|sec)|hold on|hang on|on it|right away)\b"
    r"|^(?:\w+, )?(?:I'm |I am |now )?(?:\w{2,}ing|will)\b"
    r"|^(?:sure(?: thing)?|okay|ok|of course|certainly|al+ ?right|got it|no problem)\W*$",
    re.IGNORECASE,
)


def announces_action(clause: str) -> bool:
    """A tool call is likely to follow. Being wrong only delays the answer until it is whole."""
    return bool(_ANNOUNCEMENT.search(clause.replace("\u2019", "'")))
