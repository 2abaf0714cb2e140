"""Who is in the call, as far as the tiles show. No I/O and no clock.

A caption carries only a name, and anyone can join under any name. A tile also carries an id, which
is new each time that someone joins. So a name belongs to the first tile that had it alone.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from roomtone_plugins.meet.names import identity, shown_name
from roomtone_plugins.meet.view import Tile

DESERTED_SECONDS = 30
NOBODY_CAME_SECONDS = 300


@dataclass
class _Name:
    holder: str | None = None
    """The id of the tile that it belongs to."""
    holder_seen_at: float = -math.inf
    stranger_seen_at: float = -math.inf
    doubled_at: float = -math.inf

    def see(self, tiles: Sequence[str], now: float) -> None:
        if len(tiles) > 1:
            self.doubled_at = now
        elif self.holder is None:
            self.holder = tiles[0]
        if self.holder in tiles:
            self.holder_seen_at = now
        if tiles != [self.holder]:
            self.stranger_seen_at = now


class Roster:
    def __init__(self, you: Collection[str], now: float) -> None:
        """`you` are the names that its own tile may have, whatever the account."""
        self._you = list(map(identity, you))
        self._own_tile: str | None = None
        self._others: list[Tile] = []
        self._names: dict[str, _Name] = {}
        self._company_at = now
        self._has_tiles = self._had_company = False

    @property
    def others(self) -> list[str]:
        return [shown_name(tile.name) for tile in self._others]

    def see(self, tiles: Sequence[Tile], own_name: str, now: float) -> None:
        """`own_name` is empty if it is not known."""
        if all(tile.id != self._own_tile for tile in tiles):
            self._own_tile = self._find_own(tiles, own_name)
        self._others = [tile for tile in tiles if tile.id != self._own_tile]
        by_name = defaultdict(list)
        for tile in self._others:
            by_name[identity(tile.name)].append(tile.id)
        for name, ids in by_name.items():
            self._names.setdefault(name, _Name()).see(ids, now)
        self._has_tiles |= bool(tiles)
        if self._others:
            self._had_company = True
            self._company_at = now

    def _find_own(self, tiles: Sequence[Tile], own_name: str) -> str | None:
        """Only one tile is its own: signed in as the owner, it has the owner's name."""
        names = (*self._you, identity(own_name), "")
        own = (tile.id for name in names for tile in tiles if identity(tile.name) == name)
        return next(own, tiles[0].id if len(tiles) == 1 and not own_name else None)

    def wait(self, now: float) -> None:
        """The waiting room shows nobody, which does not mean that they have gone."""
        self._company_at = now

    def tile_of(self, name: str) -> str | None:
        """The id of the one tile that has this name now."""
        ids = [tile.id for tile in self._others if identity(tile.name) == identity(name)]
        return ids[0] if len(ids) == 1 else None

    def holder_of(self, name: str) -> str | None:
        return self._record_of(name).holder

    def vouch(self, name: str, tile: str | None) -> None:
        """The name belongs to this tile from now on or, with None, to the next that has it."""
        self._record_of(name).holder = tile

    def has_seen(self, name: str) -> bool:
        return identity(name) in self._names

    def is_ambiguous(self, name: str, since: float) -> bool:
        """Two people have had this name at some moment since then."""
        return self._record_of(name).doubled_at >= since

    def has_had_stranger(self, name: str, since: float) -> bool:
        return self._record_of(name).stranger_seen_at >= since

    def is_in_doubt(self, name: str, since: float) -> bool:
        """What was said under this name since then may not be from the one whom it belongs to."""
        known = self._record_of(name)
        is_away = known.holder is not None and known.holder_seen_at < since
        return is_away or self.has_had_stranger(name, since)

    def is_deserted(self, now: float, last_voice: float) -> bool:
        """Whether it has been alone too long. Never if no tiles show, or if anyone is heard."""
        patience = DESERTED_SECONDS if self._had_company else NOBODY_CAME_SECONDS
        return self._has_tiles and now - max(self._company_at, last_voice) > patience

    def _record_of(self, name: str) -> _Name:
        return self._names.get(identity(name), _Name())
