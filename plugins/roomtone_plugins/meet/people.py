"""Who is in the call, and who may ask for what. No I/O and no clock."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import IntEnum, auto

from roomtone import fold
from roomtone_plugins.meet.captions import Remark

ALLOW_SECONDS = 120
REFUSE_EVERY_SECONDS = 20
DESERTED_SECONDS = 30
NOBODY_CAME_SECONDS = 300


class Role(IntEnum):
    GUEST = auto()
    ADMITTED = auto()
    OWNER = auto()


def shown_name(name: str) -> str:
    return re.sub(r"\s*\((?:host|you)\)$", "", " ".join(name.split()), flags=re.IGNORECASE)


def identity(name: str) -> str:
    return fold(shown_name(name))


class Roster:
    """The others in the call, as far as the tiles show them."""

    def __init__(self, you: Collection[str], now: float) -> None:
        """`you` are the names that its own tile may have, whatever the account."""
        self.others: list[str] = []
        self._you = list(map(identity, you))
        self._doubled_at: dict[str, float] = {}
        self._company_at = now
        self._has_tiles = self._had_company = False

    def see(self, tiles: Sequence[str], own_name: str, now: float) -> None:
        """`own_name` is empty if it is not known."""
        self.others = list(map(shown_name, tiles))
        names = list(map(identity, tiles))
        # Only one tile is its own: signed in as the owner, it has the owner's name.
        own = [name for name in (*self._you, identity(own_name), "") if name in names]
        if own:
            del self.others[names.index(own[0])]
        elif len(tiles) == 1 and not own_name:
            self.others = []
        for name, count in Counter(map(identity, self.others)).items():
            if count > 1:
                self._doubled_at[name] = now
        self._has_tiles |= bool(tiles)
        if self.others:
            self._had_company = True
            self._company_at = now

    def is_ambiguous(self, name: str, since: float) -> bool:
        """Two people have had this name at some moment since then."""
        return self._doubled_at.get(identity(name), -math.inf) >= since

    def is_deserted(self, now: float, last_voice: float) -> bool:
        """Never where there are no tiles to go by, nor while anyone is heard."""
        patience = DESERTED_SECONDS if self._had_company else NOBODY_CAME_SECONDS
        return self._has_tiles and now - max(self._company_at, last_voice) > patience


class Access:
    def __init__(self, owner: str, roster: Roster) -> None:
        self.owner = owner
        self.admitted: dict[str, str] = {}
        """Names, by identity."""
        self._roster = roster
        self._refused: dict[str, tuple[str, float]] = {}
        self._refused_aloud = ""
        self._refused_aloud_at = -math.inf

    def role(self, remark: Remark) -> Role:
        who = identity(remark.speaker)
        if not who or self._roster.is_ambiguous(who, remark.began):
            return Role.GUEST
        if who == identity(self.owner):
            return Role.OWNER
        return Role.ADMITTED if who in self.admitted else Role.GUEST

    def refuse(self, speaker: str, now: float) -> None:
        self._refused = {
            who: entry for who, entry in self._refused.items() if now - entry[1] <= ALLOW_SECONDS
        }
        if (who := identity(speaker)) not in {"", identity(self.owner)}:
            self._refused[who] = shown_name(speaker), now

    def may_refuse_aloud(self, speaker: str, now: float) -> bool:
        """If so, it is this guest whom a bare "allow" will admit."""
        if now - self._refused_aloud_at < REFUSE_EVERY_SECONDS:
            return False
        self._refused_aloud, self._refused_aloud_at = identity(speaker), now
        return True

    def allow(self, named: str, said_at: float) -> str | None:
        """Admit a guest who was lately refused, and return their name."""
        if named:
            lately = [w for w, (_, at) in self._refused.items() if said_at - at <= ALLOW_SECONDS]
            meant = _meant_by(named, lately)
        else:
            in_answer = 0 <= said_at - self._refused_aloud_at <= ALLOW_SECONDS
            meant = self._refused.keys() & {self._refused_aloud} if in_answer else set()
        if len(meant) != 1:
            return None
        (who,) = meant
        self.admitted[who], _ = self._refused.pop(who)
        return self.admitted[who]

    def revoke(self, named: str) -> list[str]:
        """Make one admitted guest, or all of them, a guest again. Returns their names."""
        meant = _meant_by(named, self.admitted) if named else list(self.admitted)
        return [self.admitted.pop(who) for who in sorted(meant)]


def _meant_by(named: str, identities: Collection[str]) -> set[str]:
    """People are called by their whole name or a part of it."""
    words = set(re.findall(r"\w+", fold(named)))
    return {who for who in identities if words <= set(re.findall(r"\w+", who))}
