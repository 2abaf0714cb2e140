"""The English that only a call needs."""

import re

from roomtone import plain, word_set
from roomtone_plugins.meet.names import spoken_name

POLITE = r"(?:(?:please|okay|ok|now|and|also|just|thanks|thank you|(?:can|could|would) you),? )*"
_YES = r"(?:(?:yes|yeah|yep|sure|okay|ok|please|that's fine|it's fine) )*"
_THEM = r"(?:them|him|her|it|that|everyone|everybody|all)"

_ALLOW = re.compile(
    rf"{_YES}(?:(?:i )?allow(?:ed)?(?: {_THEM}| (?P<allowed>.+?))?"
    rf"|let (?:{_THEM}|(?P<let>.+?)) (?:in|ask)"
    r"|(?:yes|yeah|yep|sure) go ahead)(?: please)?"
)
_REVOKE = re.compile(
    rf"{POLITE}(?:(?:revoke|disallow|stop (?:listening to|answering)|don't (?:allow|listen to))"
    rf"(?: access(?: for| from)?)?(?: {_THEM}| their| his| her| (?P<name>.+?)(?:'s)?)??"
    r"(?: access| permission)?(?: any ?more)?|only (?:listen to|answer) me)(?: please)?"
)
_LEAVE = re.compile(
    rf"{POLITE}(?:you (?:can|may) )?(?:leave|exit|hang up|drop off|disconnect|go(?= now))"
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
_AUXILIARY = r"(?:is|are|was|were|do|does|did|have|has|had|can|could|will|would|shall|should)"
_INDIRECT_QUESTION = re.compile(
    rf"(?:wh\w+|how)(?: (?!{_AUXILIARY}\b)\w+){{0,2}} (?:i|we|you|he|she|they|it)\b"
)
_BEFORE_A_SUBJECT = re.compile(
    rf"\b(?:{_AUXILIARY}(?:n't)?|can't|won't|let|lets|make|made|makes|help|if|whether"
    r"|see|saw|watch|hear|heard|\w{2,}ing)$"
)
_FILLERS = word_set(
    "okay ok yeah yes yep no nope nothing right sure alright all good great fine cool nice perfect"
    " thanks thank you mhm mm hmm uh um huh oh ah so well and but hey hi hello morning please"
    " sounds agreed exactly got it i see that that's a point idea excuse me"
)
_BELONGINGS = (
    r"(?:calendar|schedule|diary|appointments?|e ?-?mails?|mail|inbox|messages?|texts|contacts"
    r"|files?|documents?|notes|reminders?|alarms?|timers?|lists?|passwords?|pin|address|salary"
    r"|phone number|bank|accounts?|secrets?|memory|memories|history|lights|door)"
)
_CONTRACTED = r"(?:he|she|it|that|there|here|let|what|who|where|when|how)"
_PRIVATE = re.compile(
    rf"\b(?:my|his|her|their|your|our|(?!{_CONTRACTED}'s)\w+'s)"
    rf"(?: \w+)? {_BELONGINGS}\b"
    rf"|\b(?:read|check|open|show|list|on|in)(?: me| us)? the(?: \w+)? {_BELONGINGS}"
    r"(?:$| (?:for|from|today|tomorrow|this|next|please)\b)"
    r"|\byour owner\b|\bdo you remember\b"
    rf"|^{POLITE}(?:send|e ?mail|message|text|call|book|schedule|buy|order|pay|delete|remove"
    r"|cancel|lock|unlock|turn (?:on|off)|switch (?:on|off)|remind|forget)\b"
)
_ABOUT_SOMEONE = (
    r"\b(?:{0}'s|(?:where|when) (?:is|does|will) {0}|is {0} (?:free|busy|available|home)"
    r"|(?:know|remember) about {0}|{0} (?:tell|told|ask|asked) you)\b"
)


def allows(text: str) -> str | None:
    """Whom the whole of this sentence allows: a name, or "" for whoever was refused."""
    match = None if text.endswith("?") else _ALLOW.fullmatch(plain(text))
    return match and (match["allowed"] or match["let"] or "")


def says_allow(text: str) -> bool:
    """It has the word that a refusal asks the owner for."""
    return "allow" in plain(text)


def gives_consent(text: str) -> bool:
    """It is more than a listener's "yes"."""
    return bool(re.search(r"\b(?:go ahead|do it|go for it|confirm|allow)", plain(text)))


def revokes(text: str) -> str | None:
    """Whose access it takes back: a name, or "" for everyone's."""
    match = _REVOKE.fullmatch(plain(text))
    return match and (match["name"] or "")


def asks_to_leave(text: str) -> bool:
    return bool(_LEAVE.fullmatch(plain(text)))


def is_greeting(text: str) -> bool:
    """Empty text counts too, because that is what is left of the bare name."""
    return bool(_GREETING.fullmatch(plain(text)))


def opens_a_request(text: str) -> bool:
    return bool(_REQUEST.match(plain(text)))


def opens_a_direct_request(text: str) -> bool:
    """As "what time is it" does, and "what time it is" does not."""
    opening = plain(text[:80])
    return opens_a_request(opening) and not _INDIRECT_QUESTION.match(opening)


def opens_with_a_question_word(text: str) -> bool:
    return bool(re.match(r"(?i)wh|how\b", text))


def awaits_a_subject(talk: str) -> bool:
    """A name after "did", "let" or "if" is talked about, whatever comes next."""
    return talk[-1:].isalpha() and bool(_BEFORE_A_SUBJECT.search(plain(talk)))


def says_something(text: str) -> bool:
    """It is more than "okay, great"."""
    return not _FILLERS.issuperset(plain(text).split())


def is_private(text: str, owner: str) -> bool:
    """It asks about the owner's affairs, or for an action.

    This is not the guard: a request that it misses goes to a model with nothing private to tell.
    """
    words, names = plain(text), "|".join(map(re.escape, plain(spoken_name(owner)).split()))
    about_owner = names and re.search(_ABOUT_SOMEONE.format(f"(?:{names})"), words)
    return bool(_PRIVATE.search(words) or about_owner)
