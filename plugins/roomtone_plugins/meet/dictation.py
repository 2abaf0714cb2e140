"""What a request for a note or an action item asks to have written down."""

import re
from dataclasses import dataclass

from roomtone import ends_sentence, plain, split_sentences, word_set
from roomtone_plugins.meet.phrases import POLITE

_IT = r"(?:that|this|it)"
_COMMAND = re.compile(
    rf"{POLITE}(?P<command>"
    rf"(?:(?:add|take|note|make|record|create|put|new) (?:{_IT} )?(?:down )?(?:as )?(?:an? )?)?"
    r"action item"
    rf"|(?:add|put) {_IT} (?:to|in|on) the (?:notes|minutes|action items)"
    r"|(?:(?:take|make|add|keep) (?:a )?(?:quick )?)?note(?: down)?"
    rf"|(?:write|jot|take) (?:{_IT} )?down|remember)\b(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_WORDS = re.compile(
    rf"(?:,? (?:(?:of )?{_IT}(?: down)?(?=[:,.])|that(?: down)?|of))?[:,.;]*\s+(?:- )?(.*\w.*)",
    re.IGNORECASE | re.DOTALL,
)
_REMINISCING = re.compile(
    r"remember(?:,? (?:when|what|who|where|why|how|if|whether)\b| \w+\?$)", re.IGNORECASE
)
_WHAT_WAS_SAID = re.compile(r"(?:(?:of|for|about|on) )?what (.+?) (?:has |have )?(?:just )?said")
_AROUND_IT = word_set(
    "that this it of for about on down the last one point bit too also as well please thanks thank"
    " you me us later"
)


@dataclass(frozen=True)
class Dictation:
    is_action: bool
    words: str = ""
    """Exactly as they were said. Empty if the request gave none."""
    refers_to: str | None = None
    """It points at an earlier remark: by this person or, if empty, by anyone."""


def dictation(text: str) -> Dictation | None:
    if not (match := _COMMAND.fullmatch(text)):
        return None
    command, rest = match["command"].lower(), match["rest"]
    if _REMINISCING.match(text, match.start("command")):
        return None
    is_action = "action" in command
    if said := _WHAT_WAS_SAID.fullmatch(plain(rest)):
        whom = "" if said[1] in {"he", "she", "they", "was"} else said[1]
        return Dictation(is_action, refers_to=whom)
    first = plain(split_sentences(rest)[0])
    is_wordless = _AROUND_IT.issuperset(plain(rest).split())
    # "Note that down. Next item" points back. In "Note that. We ship", a pause became a full stop.
    points_back = is_wordless or (first != "that" and "this" not in f"{command} {first}")
    if points_back and _AROUND_IT.issuperset(first.split()):
        if re.search(rf"\b{_IT}\b", f"{command} {first}"):
            return Dictation(is_action, refers_to="")
        if is_wordless:
            return Dictation(is_action)
    words = _WORDS.fullmatch(rest)
    return words and Dictation(is_action, words[1])


def continued(request: str, more: str) -> str | None:
    """The request with the words that came after a pause, unless those begin a new sentence."""
    if ends_sentence(request) and more[0].isupper():
        return None
    return f"{request.rstrip('.?!')} {more}"
