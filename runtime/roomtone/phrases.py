"""The English that turn-taking needs: what stops a reply, and what sounds finished."""

import re

from roomtone.text import plain

_CANCEL = r"stop|cancel|never ?mind|shut up|be quiet|forget it|(?:that's )?enough|hold on|wait"
# Too common in ordinary talk to count without the name.
_STOP_WHEN_ADDRESSED = r"hush|shush|quiet|silence|pause|stop talking|that will do"
_PADDING = r"(?:please|okay|ok|oh|no|just|now|hey|it|that|thanks|thank you)"

_YES = (
    r"yes|yeah|yep|yup|aye|y|sure|okay|ok|confirm|correct|that's right|of course|definitely|go on"
)
_YES += r"|absolutely|certainly|alright|all right|(?:that's )?fine|sounds good|you bet|why not"
_ECHOED = (
    "it them that all both everything do i'm am i thanks thank you delete cancel clear remove of"
    " the lot whole thing then"
)
_JUST_SAID = r"(?:all (?:of )?)?that|what i (?:just )?said|i (?:said anything|asked|spoke)"
DISMISSAL = (
    rf"never ?mind(?: (?:{_JUST_SAID}))?|forget (?:about )?it"
    rf"|(?:forget(?: about)?|cancel|scratch|scrap|ignore|strike|disregard) (?:{_JUST_SAID})"
)
"""The retractions that can only be about what was said."""
RETRACTION = (
    rf"{DISMISSAL}|cancel|disregard|ignore me|don't bother|i take (?:it|that) back"
    r"|(?:it )?doesn't matter|don't worry(?: about it)?|i(?:'ve| have)? changed my mind"
    r"|(?:just|only) (?:kidding|joking)|i didn't mean (?:it|that)"
)
_HESITANT = r"actually|no|oh|wait|sorry|oops|okay|ok|please|thanks|just|you know what"
_HESITANT += r"|that(?:'s| is| was) (?:wrong|not right)"
_CONFIRM = r"go ahead|do it|yes please|i confirm|confirm that|go for it|i(?:'m| am) sure"
_NO = (
    r"no|nope|nah|n|don't(?: (?:do|delete|clear|cancel|remove) (?:it|that|them))?|not now|cancel"
    r"|neither(?: of them)?"
    r"|none(?: of them)?|nothing|(?:leave|keep) (?:it|them|both)(?: alone| as (?:it is|they are))?"
    r"|never ?mind"
)
_GO_ON = r"go on|go ahead|continue|carry on|keep going|(?:tell me )?more|(?:read )?the rest"
_BACKCHANNEL = re.compile(
    r"(?:m+h*m*|h+m+|u+h*|u+m+|a+h+|o+h+|e+h+|huh|mm ?hmm|a+c?h+o+|(?:ha|he|heh)+|ugh|ahem|phew"
    r"|yeah|yes|yep|okay|ok|right|sure|i see|wow|nice|cool|really|got it|thanks|thank you) ?"
)
_HESITATION = re.compile(r"(?:m+h*m*|h+m+|u+h+|u+m+|a+h+|o+h+|a+c?h+o+|(?:ha)+|ugh|ahem|you) ?")
_OPEN_ENDED = re.compile(
    r"\b(?:a|an|the|and|or|but|with|without|of|for|to|from|in|at|by|my|your|our|some|any|if"
    r"|because|than|then|called|named|um+|uh+|er+|what's|(?:what|who|where|when|how) (?:is|are)"
    r"|(?:can|could|would|will) you|(?:can|could|may) i (?:have|get)|(?:i'd|i would) like|i want"
    r"|(?:tell|give|get|make|bring|show) me|tell me about|set|turn|lots?)$"
)
_STRANDED = re.compile(r"^(?:wh|how).* (?:for|to|from|in|at|by|with|of|called|named)$")
_STATEMENT = re.compile(
    r"(?:(?:and|but|so|for|now|then|well|oh|yes|as|when|if) )*"
    r"(?:he|she|they|we|it|its|there|the|a|an|his|her|their|our|my|this|that|these|those|one|in|of"
    r"|on|at|to|with|by|which|mr|mrs|you|i(?!'d| want| need| mean| said| asked| would))\b"
)
_ORDERING = re.compile(
    r"i\b|(?:can|could|may) i|(?:give|get|make|bring|brew) |add |remind |remember "
)
_LONGEST_INTERRUPTION = 14
_LONGEST_BRIEF = 9
_LONGEST_PIECE = 40


def asks_to_stop(text: str) -> bool:
    """The whole of a request that was addressed to the assistant."""
    stop = f"(?:{_CANCEL}|{_STOP_WHEN_ADDRESSED})"
    return bool(re.fullmatch(f"(?:{_PADDING} )*{stop}(?: {stop}| {_PADDING})*", plain(text)))


def stop_word(text: str) -> str:
    """Of a request to stop, the words that say so: "pause" in "okay, pause it please"."""
    found = re.search(rf"\b(?:{_STOP_WHEN_ADDRESSED}|{_CANCEL})\b", plain(text))
    return found[0] if found else ""


def agrees(text: str, action: str = "") -> bool:
    """After a yes, it may say the action again: "yes, delete them all"."""
    echoed = "|".join(map(re.escape, sorted({*plain(action).split(), *_ECHOED.split()})))
    yes = f"(?:{_YES}|{_CONFIRM}|please)"
    words = f"{plain(text)[:200]} ".removeprefix("oh ")
    return bool(re.match(f"{yes} ", words)) and _is_run_of(
        re.compile(f"(?:{yes}|{echoed}) "), words
    )


def retracts(text: str) -> bool:
    """It takes back what was just asked for."""
    return bool(
        re.fullmatch(
            f"(?:(?:{_HESITANT}) )*(?:{RETRACTION})(?: (?:{RETRACTION}|{_HESITANT}))*",
            plain(text)[:200],
        )
    )


def names_an_object(text: str) -> bool:
    return bool(re.search(r"\b(?:cancel|pause) (?:it|that)\b", plain(text)))


def confirms(text: str) -> bool:
    """An agreement that is long enough not to be a mishearing."""
    return agrees(text) and bool(re.search(_CONFIRM, plain(text)))


def declines(text: str) -> bool:
    words, piece = plain(text), re.compile(f"(?:{_NO}|{_HESITANT}|thank you) ")
    is_all = _is_run_of(piece, f"{words[:200].rstrip()} ")
    return is_all and bool(re.search(rf"\b(?:{_NO})\b", words))


def asks_to_go_on(text: str) -> bool:
    return bool(re.fullmatch(f"(?:(?:{_YES}|please|and) )*(?:{_GO_ON})(?: please)?", plain(text)))


def cancel_words(text: str) -> set[str]:
    """The words that stop a reply even without the name, where they make up a clause."""
    clause = re.compile(f"(?:{_PADDING} )*({_CANCEL})(?: (?:{_CANCEL}|{_PADDING}|talking))*")
    matches = (clause.fullmatch(plain(part)) for part in re.split(r"[.,?!;]", text))
    return {match[1] for match in matches if match}


def is_backchannel(text: str) -> bool:
    """A listener's sign of life, which does not ask for the floor."""
    return _is_run_of(_BACKCHANNEL, plain(text))


def is_wordless(text: str) -> bool:
    return not plain(text) or _is_run_of(_HESITATION, plain(text))


def is_unfinished(text: str) -> bool:
    """The speaker plainly has more to say, as after "a timer for"."""
    words = plain(text)
    trails_off = text.rstrip().endswith((",", "...", "\u2026", "-"))
    return trails_off or bool(_OPEN_ENDED.search(words) and not _STRANDED.match(words))


def is_brief_and_whole(text: str) -> bool:
    """People pause for thought in long requests, in lists, and after "I'd like"."""
    words = plain(text)
    closed = text.endswith((".", "?", "!")) and "," not in text
    return closed and len(words.split()) <= _LONGEST_BRIEF and not _ORDERING.match(words)


def sounds_like_request(text: str) -> bool:
    """Short, and a question or an order rather than a statement."""
    words = plain(text)
    return 1 < len(words.split()) <= _LONGEST_INTERRUPTION and not _STATEMENT.match(words)


def _is_run_of(piece: re.Pattern[str], text: str) -> bool:
    """As `(?:piece)+`, which would take exponential time over "no no no ..." or "hahaha..."."""
    ends: set[int] = set()
    for start in range(len(text)):
        if not start or start in ends:
            reach = range(start + 1, min(start + _LONGEST_PIECE, len(text)) + 1)
            ends.update(end for end in reach if piece.fullmatch(text, start, end))
    return len(text) in ends
