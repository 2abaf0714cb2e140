"""The English that only a call needs."""

import re

from roomtone import plain

_POLITE = r"(?:(?:please|okay|ok|now|and|also|just|thanks|thank you|(?:can|could|would) you),? )*"
_YES = r"(?:(?:yes|yeah|yep|sure|okay|ok|please|that's fine|it's fine) )*"
_THEM = r"(?:them|him|her|it|that|everyone|everybody|all)"

_NOTE = re.compile(
    rf"{_POLITE}(?:(?P<action>(?:(?:add|take|note|make|record|new) (?:an? )?)?action item)"
    r"|(?:(?:take|make|add) a )?note(?: down)?|remember)\b"
    r"(?:,? (?:that\b|this(?=[:,.])))?[:,.;]*\s+(?:- )?(?P<words>.*\w.*)",
    re.IGNORECASE | re.DOTALL,
)
_REMINISCING = re.compile(r"remember,? (?:when|what|who|where|why|how|if|whether)\b", re.IGNORECASE)
_ALLOW = re.compile(
    rf"{_YES}(?:(?:i )?allow(?:ed)?(?: {_THEM}| (?P<allowed>.+?))?"
    rf"|let (?:{_THEM}|(?P<let>.+?)) (?:in|ask)"
    r"|(?:yes|yeah|yep|sure) go ahead)(?: please)?"
)
_REVOKE = re.compile(
    rf"{_POLITE}(?:(?:revoke|disallow|stop (?:listening to|answering)|don't (?:allow|listen to))"
    rf"(?: access(?: for| from)?)?(?: {_THEM}| their| his| her| (?P<name>.+?)(?:'s)?)??"
    r"(?: access| permission)?(?: any ?more)?|only (?:listen to|answer) me)(?: please)?"
)
_LEAVE = re.compile(
    rf"{_POLITE}(?:you (?:can|may) )?(?:leave|exit|hang up|drop off|disconnect|go(?= now))"
    r"(?: (?:from )?(?:the|this) (?:call|meeting))?(?: now| please| thanks| thank you)*"
)
_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|welcome|there|good (?:morning|afternoon|evening)|are you there"
    r"|can you hear (?:me|us)|nice to meet you|how are you(?: doing| today)?) ?)*"
)
_REQUEST = re.compile(
    r"(?:(?:um|uh|so|please) )*(?:what|who|when|where|why|which|how|(?:can|could|would|will|do) you"
    r"|tell|give|set|add|remind|summari[sz]e|explain|note|take a note|action item|remember|leave)\b"
)
_BELONGINGS = (
    r"(?:calendar|schedule|diary|appointments?|e ?-?mails?|mail|inbox|messages?|texts|contacts"
    r"|files?|documents?|notes|reminders?|alarms?|timers?|lists?|passwords?|pin|address|salary"
    r"|phone number|bank|accounts?|secrets?|memory|memories|history|lights|door)"
)
_PRIVATE = re.compile(
    rf"\b(?:my|his|her|their|your|our|\w+'s)(?<!what's)(?<!that's)(?<!it's)"
    rf"(?: \w+)? {_BELONGINGS}\b"
    rf"|\b(?:read|check|open|show|list|on|in)(?: me| us)? the(?: \w+)? {_BELONGINGS}"
    r"(?:$| (?:for|from|today|tomorrow|this|next|please)\b)"
    r"|\byour owner\b|\bdo you remember\b"
    rf"|^{_POLITE}(?:send|e ?mail|message|text|call|book|schedule|buy|order|pay|delete|remove"
    r"|cancel|lock|unlock|turn (?:on|off)|switch (?:on|off)|remind|forget)\b"
)
_ABOUT_SOMEONE = (
    r"\b(?:{0}'s|(?:where|when) (?:is|does|will) {0}|is {0} (?:free|busy|available|home)"
    r"|(?:know|remember) about {0}|{0} (?:tell|told|ask|asked) you)\b"
)


def note(text: str) -> tuple[bool, str] | None:
    """Whether it is an action item, and its words exactly as they were said."""
    match = _NOTE.fullmatch(text)
    if not match or _REMINISCING.search(text[: match.start("words") + 10]):
        return None
    return bool(match["action"]), match["words"]


def allows(text: str) -> str | None:
    """Whom the whole of this sentence allows: a name, or "" for whoever was refused."""
    match = None if text.endswith("?") else _ALLOW.fullmatch(plain(text))
    return match and (match["allowed"] or match["let"] or "")


def revokes(text: str) -> str | None:
    """Whose leave it takes back: a name, or "" for everyone's."""
    match = _REVOKE.fullmatch(plain(text))
    return match and (match["name"] or "")


def asks_to_leave(text: str) -> bool:
    return bool(_LEAVE.fullmatch(plain(text)))


def is_greeting(text: str) -> bool:
    """Or nothing at all, as is left of the bare name."""
    return bool(_GREETING.fullmatch(plain(text)))


def opens_a_request(text: str) -> bool:
    return bool(_REQUEST.match(plain(text)))


def is_private(text: str, owner: str) -> bool:
    """It asks about the owner's affairs, or for an action.

    This only chooses the manners: what it misses goes to a model with nothing private to tell.
    """
    words, names = plain(text), "|".join(map(re.escape, plain(owner).split()))
    about_owner = names and re.search(_ABOUT_SOMEONE.format(f"(?:{names})"), words)
    return bool(_PRIVATE.search(words) or about_owner)
