"""Where someone breaks off a request because they have thought better of it.

People word that in endless ways, but they signal it with a few: "oh", "no", "hang on". So a break
is found by its signal, and whatever follows must be understood before anything is done.
"""

import re
from typing import NamedTuple

from roomtone import phrases
from roomtone.language.words import (
    is_request,
    is_statement,
    split_words,
    without_fillers,
    without_padding,
)
from roomtone.text import word_set
from roomtone.understanding import markers, mood

_DENIES = (
    r"no(?! need)|nope|na[hw]|(?:wh)?oops|or not|my (?:mistake|bad)"
    r"|on (?:second thoughts?|reflection)"
)
_HALTS = r"wait|hang (?:on|about)|hold on|whoa|stop"
_HESITATES = (
    r"oo?h|a[hw]|[ao]ch|ugh|argh|actually|(?:i'm )?sorry|in fact|(?:you know|tell you) what"
)
_FILLS = r"well|but|just|please"
_IT = r"(?:it|that(?: one)?|this|them|those|anything)"
_DECLINES = (
    rf"(?:leave|keep|skip|drop|bin|cancel|scrap|scrub|ignore|delete|remove|undo|stop) {_IT}"
    rf"|hold off(?: on {_IT})?|no need|better not|(?:don't|do not)(?: \w+ {_IT})?"
)
"""Alone, these would be orders or answers. After a request, they take it back."""
_SIGNAL = f"{_DENIES}|{_HALTS}|{_HESITATES}|{_FILLS}"
_NEXT_CLAUSE = r"i|we|he|she|they|it|there|that (?:is|was)|\w+'s|until|till|because|for now|then"
_CLAUSE_ENDS = rf"(?=\s*(?:[,.;!?\u2014]|$)| (?:{_NEXT_CLAUSE}|{_SIGNAL})\b)"
_NAMES_NOTHING = rf"(?:(?<!that)(?! (?:the|about|my)\b)|(?<=scratch that)|{_CLAUSE_ENDS})"
"""Not "never mind the alarm", nor "cancel that alarm"."""
_PIECE = re.compile(
    rf"\b(?:(?P<dismisses>(?:{phrases.DISMISSAL}){_NAMES_NOTHING})"
    rf"|(?P<retracts>(?:{_DECLINES}|{phrases.RETRACTION}){_CLAUSE_ENDS})"
    rf"|(?P<denies>{_DENIES})|(?P<halts>{_HALTS})|(?P<hesitates>{_HESITATES})|{_FILLS})"
    r"(?![\w'-])[\s,.;:!?\u2014]*",
    re.IGNORECASE,
)
_GOVERNS = re.compile(
    r"(?i)\b(?:i|you|we|he|she|they|to|not|never|and|then|or|will|would|can|should|must|called"
    r"|\w+n't|\w+'ll|\w+'d) $"
)
_QUOTES = re.compile(
    r"(?i)\b(?:says?|said|saying|(?:tell|told|ask|asked|text|texted)(?: \w+)?)\W*$"
)
_WISH = re.compile(
    r"(?:i|we) (?:\w+ )?(?:meant?|said|need|want|like|rather|prefer) (?!(?:it|them|that|those)$)\w"
)
_REMARK = re.compile(
    r"(?:do not(?! forget| let)|not (?:yet|now|you)|(?:let|leave|keep) (?:it|that|them)"
    r"|(?:found|got|bought|forgot|\w{3,}[^e]ed) (?:an?|the|some|one|it|them))\b"
)
_TALK = word_set("i you yourself it that never")
"""A new value has none of these, so after a "no" they show that something else is being said."""
_NEGATIVE = word_set("not never already")
_DROPS = re.compile(
    r"(?i)(?:forget(?: about)?|skip|scratch|scrap|leave|keep|drop|never ?mind"
    r"|(?:don't|do not) (?:bother|worry)(?: with| about)?|no need for) (?:the|that|my) (.+)"
    r"|(?:i|we)(?: (?:don't|won't)|'ll not) (?:need|want) (?:the|that|my) (.+)"
)
LONGEST = 600
"""In characters. What is longer is dictation, and is kept whole."""


class Break(NamedTuple):
    before: str
    after: str
    retracts: bool
    """It says outright that the request is taken back. Otherwise that is only possible."""
    is_plain: bool
    """It could be neither more of a dictation nor the reason for a deletion."""

    @property
    def instead(self) -> str:
        """What follows, from the first clause that is no mere remark."""
        rests = [self.after, *(cut.after for cut in markers.joints(self.after))]
        return next((rest for rest in rests if not _is_remark(_first_clause(rest))), "")

    @property
    def dropped(self) -> str:
        """The thing that is named as unwanted, as in "oh, forget the alarm"."""
        found = _DROPS.match(_first_clause(self.after).replace("\u2019", "'"))
        return found[1] or found[2] if found else ""


def find_break(text: str) -> Break | None:
    if len(text) > LONGEST:
        return None
    said = markers.correction(text)
    start = len(text) - len(said.words) if said else 0
    runs: list[list[re.Match[str]]] = []
    for piece in _PIECE.finditer(text.replace("\u2019", "'"), start):
        if runs and runs[-1][-1].end() == piece.start():
            runs[-1].append(piece)
        else:
            runs.append([piece])
    requests = (run for run in runs if without_padding(text[start : run[0].start()]).split()[1:])
    return next(filter(None, (_break_at(text, run) for run in requests)), None)


def withdraws(text: str) -> bool:
    """All that was asked is taken back, as in "add milk, no, scratch that, we have some"."""
    found = find_break(without_fillers(text))
    return bool(found and found.retracts and not found.instead)


def _break_at(text: str, run: list[re.Match[str]]) -> Break | None:
    before, after = text[: run[0].start()], text[run[-1].end() :]
    kinds = [piece.lastgroup for piece in run if piece.lastgroup]
    is_quoted = bool(_QUOTES.search(before))
    if not kinds[1:] and (is_quoted or _GOVERNS.search(before)):
        return None
    is_marked = bool(kinds[1:]) or not before.rstrip()[-1].isalnum()
    is_plain = bool(set(kinds) - {"retracts"})
    found = Break(before.rstrip(" ,;\u2014-"), after, False, is_plain)
    clause = _first_clause(after)
    words = split_words(clause).words
    if "dismisses" in kinds or "retracts" in kinds:
        if is_marked or is_statement(words):
            return found._replace(retracts=not is_quoted)
        return None if after else found
    if found.dropped:
        return found
    if "denies" in kinds or ("halts" in kinds and is_marked):
        is_no_value = _is_order(after) or _is_remark(clause)
        return found if is_no_value and (after or is_marked) else None
    is_against = not _NEGATIVE.isdisjoint(words) and _is_remark(clause)
    return found if is_against and "hesitates" in kinds else None


def _first_clause(text: str) -> str:
    return next((cut.before for cut in markers.joints(text)), text)


def _is_remark(clause: str) -> bool:
    """It neither asks for something nor gives a new value, as "it's at six" does."""
    bare = without_padding(clause)
    words = split_words(bare).words
    said, values = " ".join(words), mood.weighty(word for word in words[:5] if word != "now")
    if _WISH.match(said) or (words[:1] in {("it",), ("that",)} and values):
        return False
    if not words or is_statement(words) or "already" in words or _REMARK.match(said):
        return True
    restated = markers.correction(bare)
    is_wanted = values or "one" in words or _is_order(bare) or (restated and restated.denies)
    return not (is_wanted or _TALK.isdisjoint(words))


def _is_order(text: str) -> bool:
    words = split_words(without_padding(text)).words
    is_needed = words[:2] in {("we", "need"), ("we", "want")}
    return is_request(text) or is_needed or mood.is_verb("".join(words[:1]))
