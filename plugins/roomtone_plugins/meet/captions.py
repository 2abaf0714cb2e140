"""From caption rows to remarks, each of them once. No I/O and no clock.

A row grows for as long as one person holds the floor, and Meet keeps rewriting it. So each row is
followed with a bookmark: how far it has been consumed, and the letters just before that point,
by which the place is found again after a rewrite. What lies past the bookmark becomes a remark
when its words have stopped changing. Only the text near the bookmark is ever examined.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import jellyfish

from roomtone import ends_sentence, is_unfinished
from roomtone_plugins.meet.view import Row

SETTLE_SECONDS = 1.5
"""A row mostly grows three times a second, but has been seen to rest 1.1 s in mid-sentence."""
UNFINISHED_SETTLE_SECONDS = 2.5
PAUSED_SECONDS = 0.45
LONGEST_STOP = 60
REWRITE_SECONDS = 2.5
"""Words this fresh may yet be rewritten past recognition."""
COPY_SECONDS = 2
"""A row that appears this soon after its like has gone is a copy of it."""
LONGEST_PENDING = 800
"""Someone who never pauses is written down in pieces."""
ROWS_REMEMBERED = 48

_ANCHOR_LETTERS = 48
_NEARBY = 120
_COST_OF_MOVING_A_CHARACTER = 0.15
_LIGHT_REWRITE, _HEAVY_REWRITE = 0.34, 0.65
_WORD = re.compile(r"\w[\w'\u2019]{0,60}[^\w\s]{0,8}")


@dataclass(frozen=True)
class Remark:
    speaker: str
    """Empty if it is not known who spoke."""
    text: str
    began: float


@dataclass
class _Followed:
    order: int
    speaker: str
    seen_at: float
    changed_at: float
    text: str = ""
    offset: int = 0
    anchor: str = ""
    carried: str = ""
    """The start of the sentence, from an earlier row that someone else cut short."""
    began: float = 0

    @property
    def pending(self) -> str:
        return f"{self.carried} {self.text[self.offset :].strip()}".strip()

    def follow(self, row: Row, now: float) -> bool:
        """False, with nothing changed, if the element has begun afresh with other words."""
        if (row.speaker, row.text) != (self.speaker, self.text):
            is_same_speaker = row.speaker == self.speaker
            is_fresh = is_same_speaker and now - self.changed_at < REWRITE_SECONDS
            offset = self._place_in(row.text, _HEAVY_REWRITE if is_fresh else _LIGHT_REWRITE)
            if offset is None or not (is_same_speaker or _continues(self, row.text)):
                return False
            self._rewrite(row, offset, now)
        self.seen_at = now
        return True

    def _rewrite(self, row: Row, offset: int, now: float) -> None:
        before = _letters(self.pending)
        if row.speaker != self.speaker:
            self.carried = before = ""
        self.speaker, self.text = row.speaker, row.text
        self._move_to(offset)
        if _letters(self.pending) != before:
            self.changed_at = now
            if not before:
                self.began = now

    def _place_in(self, text: str, tolerance: float) -> int | None:
        """Where the bookmark is in a new text, or None if that has begun afresh."""
        if not self.anchor:
            return 0

        def edits(end: int) -> int:
            return jellyfish.levenshtein_distance(self.anchor, _anchor(text, end))

        def cost(end: int) -> float:
            return edits(end) + _COST_OF_MOVING_A_CHARACTER * abs(end - self.offset)

        nearby = list(_word_ends(text, self.offset - _NEARBY, self.offset + _NEARBY))
        if self.offset in nearby and not edits(self.offset):
            return self.offset
        best = min(nearby, key=cost, default=None)
        if best is not None and edits(best) <= _LIGHT_REWRITE * len(self.anchor):
            return best
        # The row has lost its beginning, or much of that has been rewritten.
        far = (end for end in _word_ends(text, 0, len(text)) if _anchor(text, end) == self.anchor)
        is_close = best is not None and edits(best) <= tolerance * len(self.anchor)
        return next(far, best if is_close else None)

    def consume(self, end: int) -> Remark:
        text = f"{self.carried} {self.text[self.offset : end].strip()}".strip()
        self.carried = ""
        self._move_to(end)
        return Remark(self.speaker, text, self.began)

    def _move_to(self, offset: int) -> None:
        self.offset, self.anchor = offset, _anchor(self.text, offset)


class Captions:
    def __init__(self) -> None:
        self.changed_at = -math.inf
        """When any row last gained or changed a word."""
        self._rows: dict[int, _Followed] = {}
        self._looked_at = 0.0
        self._orders = count()

    def read(self, rows: Sequence[Row] | None, now: float) -> list[Remark]:
        """The remarks that have settled since the last look."""
        if rows is not None:
            self._follow([row for row in rows if row.speaker and _WORD.search(row.text)], now)
            self._looked_at = now
        remarks = []
        for followed in self._rows.values():
            self.changed_at = max(self.changed_at, followed.changed_at)
            if end := _settled_end(followed, now):
                remarks.append(followed.consume(end))
        for key in list(self._rows)[:-ROWS_REMEMBERED]:
            del self._rows[key]
        return remarks

    def paused(self, now: float) -> list[Remark]:
        """The short remarks that have stopped growing for the moment, but have not settled."""
        return [
            Remark(followed.speaker, followed.pending, followed.began)
            for followed in self._rows.values()
            if now - followed.changed_at >= PAUSED_SECONDS
            and 0 < len(followed.pending) <= LONGEST_STOP
        ]

    def _follow(self, rows: Sequence[Row], now: float) -> None:
        shown, above = {row.id for row in rows}, -1
        for row in rows:
            if known := self._rows.get(row.id) or self._take_original(row, shown, above):
                above = known.order
                self._rows[row.id] = known
                if known.follow(row, now):
                    continue
                # Under a key that no element has, its last words still settle.
                self._rows[-1 - known.order] = self._rows.pop(row.id)
            self._rows[row.id] = self._begin(row, now)

    def _take_original(self, row: Row, shown: set[int], above: int) -> _Followed | None:
        """A copy stands where its original did. A row that has scrolled off the top has none."""
        for key, gone in self._rows.items():
            just_gone = key not in shown and self._looked_at - gone.seen_at < COPY_SECONDS
            in_its_place = gone.order > above and gone.speaker == row.speaker
            if just_gone and in_its_place and _continues(gone, row.text):
                return self._rows.pop(key)
        return None

    def _begin(self, row: Row, now: float) -> _Followed:
        followed = _Followed(
            next(self._orders), row.speaker, seen_at=now, changed_at=now, began=now
        )
        for earlier in self._rows.values():
            if earlier.speaker == row.speaker and _is_cut_short(earlier.pending):
                start = earlier.consume(len(earlier.text))
                followed.carried, followed.began = start.text, start.began
        followed.follow(row, now)
        return followed


def _settled_end(followed: _Followed, now: float) -> int | None:
    text, pending = followed.text, followed.pending
    if not _WORD.search(pending):
        return None
    if len(pending) > LONGEST_PENDING:
        start, limit = followed.offset, followed.offset + LONGEST_PENDING * 3 // 4
        ends = list(_word_ends(text, start, limit)) or [min(limit, len(text))]
        return max(ends, key=lambda end: (text[end - 1] in ".?!", end))
    patience = UNFINISHED_SETTLE_SECONDS if is_unfinished(pending) else SETTLE_SECONDS
    return len(text) if now - followed.changed_at >= patience else None


def _is_cut_short(pending: str) -> bool:
    """Any listener's "mhm" ends a row, and the speaker's sentence goes on in the next."""
    return is_unfinished(pending) or bool(pending and not ends_sentence(pending))


def _continues(old: _Followed, text: str) -> bool:
    """Whether the text is the old row's. It is strict: "what day" after "what time" is new."""
    then, now = _letters(old.text[:_NEARBY]), _letters(text[: 2 * _NEARBY])
    edits = jellyfish.levenshtein_distance(then, now[: len(then)])
    is_settled = not _WORD.search(old.pending)
    return edits <= len(then) * (0.12 if is_settled else _LIGHT_REWRITE)


def _word_ends(text: str, start: int, stop: int) -> Iterator[int]:
    for word in _WORD.finditer(text, max(start, 0)):
        if word.start() >= stop:
            return
        yield word.end()


def _anchor(text: str, end: int) -> str:
    return _letters(text[max(end - 2 * _ANCHOR_LETTERS, 0) : end])[-_ANCHOR_LETTERS:]


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())
