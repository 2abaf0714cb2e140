"""Who may ask for what in a call. No I/O and no clock."""

import math
from enum import IntEnum, auto

from roomtone_plugins.meet.captions import Remark
from roomtone_plugins.meet.names import identity, meant_by, shown_name
from roomtone_plugins.meet.roster import Roster

ALLOW_SECONDS = 120
REFUSE_EVERY_SECONDS = 20


class Role(IntEnum):
    GUEST = auto()
    ADMITTED = auto()
    OWNER = auto()


class Access:
    def __init__(self, owner: str, roster: Roster) -> None:
        self.owner = owner
        self.admitted: dict[str, str] = {}
        """Names, by identity."""
        self.refused_aloud_at = -math.inf
        self._roster = roster
        self._refused: dict[str, tuple[str, float]] = {}
        self._offered = ""
        """The guest whom an "allow" with no name would admit."""

    def role(self, remark: Remark) -> Role:
        who = identity(remark.speaker)
        if not who or self._roster.is_in_doubt(who, remark.began):
            return Role.GUEST
        if who == identity(self.owner):
            return Role.OWNER
        return Role.ADMITTED if who in self.admitted else Role.GUEST

    def refuse(self, remark: Remark, now: float) -> None:
        self._refused = {
            who: entry for who, entry in self._refused.items() if now - entry[1] <= ALLOW_SECONDS
        }
        who = identity(remark.speaker)
        if self._roster.is_ambiguous(who, remark.began) or who in {"", identity(self.owner)}:
            return
        self._refused[who] = shown_name(remark.speaker), now
        if self._roster.is_in_doubt(who, remark.began):
            self.admitted.pop(who, None)  # The one who was admitted has gone.

    def may_refuse_aloud(self, speaker: str, now: float) -> bool:
        """At most one refusal is spoken in a while. A bare "allow" then admits that guest."""
        if now - self.refused_aloud_at < REFUSE_EVERY_SECONDS:
            return False
        self._offered, self.refused_aloud_at = identity(speaker), now
        return True

    def close_offer(self) -> None:
        """Another question has come up since, so the guest must now be allowed by name."""
        self._offered = ""

    def allow(self, named: str, said_at: float) -> str | None:
        """Admit a guest who was lately refused, and return their name."""
        if named:
            lately = [w for w, (_, at) in self._refused.items() if said_at - at <= ALLOW_SECONDS]
            meant = meant_by(named, lately)
        else:
            in_answer = 0 <= said_at - self.refused_aloud_at <= ALLOW_SECONDS
            meant = self._refused.keys() & {self._offered} if in_answer else set()
        if len(meant) != 1:
            return None
        (who,) = meant
        self.admitted[who], _ = self._refused.pop(who)
        self._roster.vouch(who, self._roster.tile_of(who))
        return self.admitted[who]

    def revoke(self, named: str) -> list[str]:
        """Make one admitted guest, or all of them, a guest again. Returns their names."""
        meant = meant_by(named, self.admitted) if named else list(self.admitted)
        return [self.admitted.pop(who) for who in sorted(meant)]
