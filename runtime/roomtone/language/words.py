"""A sentence's words, each with its place in the text so that free text can be kept as written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from roomtone.language.caching import cached_if_short
from roomtone.text import fold, word_set

DETERMINERS = word_set("a an the my our your some this that these those any another")
PRONOUNS = word_set("it them that this these those one ones there something anything stuff things")
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | word_set(
        """i me we us you he she they him her his their mine is are was were am be been being do
        does did have has had will would can could shall should may might must to of for on in
        at by from with about as into onto over up down off out and or but so then than also
        too just only now again please what which who when where why how here not no yes yet
        still already back very really quite bit little while if get got need want like let
        lets know tell give going go ok okay well actually exactly currently right today
        quickly maybe kindly thing thanks"""
    )
)
COMMANDS = word_set(
    "turn switch play open close lock unlock dim call text send set start stop cancel pause tell "
    "show read add remove delete put make give find order book schedule get take keep change run "
    "skip"
)
"""The verbs that orders of every kind begin with."""
_ASKING = word_set("what which who whose when where why how")
_AUXILIARIES = word_set("is are was were am do does did have has had should would will could shall")
_SUBJECTS = word_set("i we you he she they it there")

_AFTER_A_VERB = word_set("already been got gone")
_WISHES = {("i", "want"), ("i", "would"), ("i", "need")}

_FINITE = re.compile(
    r"says|said|comes|came|goes|went|wants|needs|got|gets|starts|leaves|ends|finishes|takes|changed"
)
EXCLAMATIONS = (
    r"(?:oh )?(?:(?:wh)?oops|ugh|argh|shoot|darn|dang|damn|crap|god|gosh)(?: it)?(?=,)|ugh"
)
_FILLER = re.compile(
    r"(,?)\s*\b(?:[Uu]+[hm]+|[Ee]rm?|Em(?=,)|[Ee]h+|[Hh]m+)\b(?![-'])(\.\.\.|[,.]?)"
)
_FALSE_START = re.compile(r"(?i)\b([a-z]{1,20}(?: [a-z]{1,20}){0,2})[,.\u2026-]+ (?=\1 )")
_OPENING = re.compile(
    rf"^(?:(?:{EXCLAMATIONS}|[ao]h|(?:wh)?oops|yeah|yes(?=,)|aye|well|so|hey|hi|hello|yo|right"
    rf"|alright|all right|okay|ok|please|pl[sz]|now|also|and|then"
    r"|just|quick(?:ly)?|actually|sorry|excuse me|by the way|before i forget|go ahead and|kindly"
    r"|quick question|you (?:can|may)(?! not)|whatever you do"
    r"|(?:can|could|would|will) you(?! not)(?: be able to| mind)?|help me(?= \w)"
    r"|(?:can|could|may|shall) (?:i|we)(?! not| have| get| ask| say)|let'?s(?: say)?|maybe"
    r"|(?:you'?d |we'?d )?better(?= [a-z])|you know what(?=,)"
    r"|i (?:was wondering|wonder) if you (?:can|could)"
    r"|i(?: want|(?: would|'?d) like| need|(?:'ll| will) need| wanna)(?: for)?(?: you)? to)\b\W*)+",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:[\s,.?!]+(?:please(?: and thank you)?|pl[sz]|thx|from now on|for (?:me|us)"
    r"|thanks(?: a lot)?|thank you(?: very much)?|cheers|ta"
    r"|(?:would|will|could|can) you|if you (?:can|could|would|don't mind)|as well|too|also|then"
    r"|instead|no (?:rush|hurry)|just in case|while you(?:'re| are) at it))+[\s.?!]*$",
    re.IGNORECASE,
)
_CONTRACTIONS: dict[str, tuple[str, ...]] = {
    **{
        f"{word}s": (word, "is")
        for word in ("what", "that", "how", "when", "where", "there", "who", "long", "nobody")
    },
    **{
        f"{verb}nt": (verb, "not")
        for verb in word_set("do does did is are has have could should must need")
    },
    **{
        f"{subject}'{ending}": (subject, verb)
        for subject in _SUBJECTS
        for ending, verb in {
            "s": "is",
            "re": "are",
            "ll": "will",
            "d": "would",
            "ve": "have",
        }.items()
    },
    **{
        f"{word}'s": (word, "is")
        for word in word_set("time someone somebody something everyone everybody everything")
    },
    "theyre": ("they", "are"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "weve": ("we", "have"),
    "theyve": ("they", "have"),
    "cant": ("can", "not"),
    "won't": ("will", "not"),
    "cannot": ("can", "not"),
    "youre": ("you", "are"),
}
_CHUNK = re.compile(
    r"(?i)\bto[ -]?dos?(?= lists?\b)|(?<=\bmy )to[ -]dos?\b|^to dos?$|\S+?(?:,(?=[^\W\d])|(?=\s|$))"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    words: tuple[str, ...]
    """Folded, without the punctuation around them, and with contractions spelt out."""
    places: tuple[tuple[int, int], ...]

    def written(self, start: int, end: int) -> str:
        """Those words as they were written, without the punctuation that only ends them."""
        text = self.text[self.places[start][0] : self.places[end - 1][1]]
        return text.rstrip(",;:?!") if re.search(r"\.\w\.$", text) else text.rstrip(",;:.?!")


@cached_if_short
def split_words(text: str) -> Sentence:
    words, places = [], []
    for chunk in _CHUNK.finditer(text):
        word = fold(chunk[0]).strip(",;:.?!\"'\u201c\u201d\u2018\u2026")
        word = re.sub(r"^to[ -]?dos?$", "todo", word)
        parts = _CONTRACTIONS.get(word) or _CONTRACTIONS.get(bare := word.replace("'", ""), (bare,))
        for part in filter(None, parts):
            words.append(part)
            places.append(chunk.span())
    return Sentence(text, tuple(words), tuple(places))


def without_fillers(text: str) -> str:
    text = _FILLER.sub(lambda filler: "," if filler[1] and filler[2] else " ", text)
    return _FALSE_START.sub(_unless_meant, " ".join(text.split()).lstrip(",. "))


def _unless_meant(repeated: re.Match[str]) -> str:
    """People stumble at the start, and over small words. "Milk, milk chocolate" is two things."""
    is_small = (FUNCTION_WORDS | COMMANDS).issuperset(repeated[1].lower().split())
    return "" if is_small or not repeated.start() else repeated[0]


def without_opening(text: str) -> str:
    opening = _OPENING.match(text.replace("\u2019", "'"))
    return text[opening.end() :] if opening else text


def without_padding(text: str) -> str:
    """Without what people say around a request: "okay, could you ... for me, thanks"."""
    text = without_opening(text)
    closing = _CLOSING.search(text, max(len(text) - 100, 0))
    return text[: closing.start()] if closing else text


def is_question(words: Sequence[str]) -> bool:
    first, second, third = (*words, "", "", "")[:3]
    if first == "do":  # "Do a timer" and "do not forget" are orders.
        return second in _SUBJECTS
    return first in _ASKING or first in _AUXILIARIES or (first == "tell" and third in _ASKING)


def asks_something(text: str) -> bool:
    """It is a question, and no order, however politely that is put."""
    return is_question(split_words(without_padding(text)).words)


def is_sentence(text: str) -> bool:
    """It is a question, an order or a statement, and so no mere name or item."""
    words = split_words(text).words
    is_order = len(words) > 2 and words[0] in COMMANDS
    return is_order or (len(words) > 1 and (is_question(words) or words[0] in _SUBJECTS))


def is_request(text: str) -> bool:
    """It is a question or an order."""
    words = split_words(without_padding(text)).words
    is_asked = words[1:] and (is_question(words) or words[0] in {"can", "may"})
    return bool(is_asked or (words[:1] and words[0] in COMMANDS) or words[:2] in _WISHES)


def is_statement(words: Sequence[str]) -> bool:
    """It has a subject and a verb, in that order."""
    if len(words) < 2 or words[0] in COMMANDS or is_question(words):
        return False
    verbs = (word for at, word in enumerate(words[1:5]) if word != "am" or words[at] == "i")
    has_verb = any(word in _AUXILIARIES or _FINITE.fullmatch(word) for word in verbs)
    # The apostrophe is gone from "dad's already paid".
    has_verb |= any(a.endswith("s") and b in _AFTER_A_VERB for a, b in pairwise(words[:4]))
    return words[0] in _SUBJECTS or (has_verb and words[1] != "that")


def singular(word: str) -> str:
    """Only for comparing: "batteries" is as "battery", and "cookies" as "cookie"."""
    word = re.sub(r"(?<=..[^s])s$", "", word)
    return re.sub(r"(?<=..)(?:ie|y)$", "i", re.sub(r"(?<=[osxh])e$", "", word))
