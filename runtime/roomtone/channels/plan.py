"""Which rooms the settings ask for."""

from collections.abc import Mapping
from typing import NamedTuple

from roomtone.errors import MisuseError
from roomtone.events import FIRST_ROOM
from roomtone.storage.settings import RoomSettings

_OTHER_CHANNELS = {FIRST_ROOM, "typed", "meet", "flow", "briefing", "console", "cards"}


class RoomPlan(NamedTuple):
    channel: str
    title: str = ""
    settings: RoomSettings = RoomSettings()

    @property
    def kind(self) -> str:
        return "satellite" if self.settings.satellite else "local"

    @property
    def fault(self) -> str:
        """Settings are saved one at a time, so a half-made room costs only itself."""
        settings, table = self.settings, f"rooms.{self.channel}"
        if settings.satellite and (settings.input or settings.output):
            return f"[{table}] has both a satellite and devices on this machine. Keep one."
        is_whole = settings.satellite or (settings.input and settings.output)
        if not (is_whole or self.channel == FIRST_ROOM):
            return f"Set {table}.input and {table}.output, or {table}.satellite."
        return ""


def plan_rooms(tables: Mapping[str, RoomSettings], *, has_audio: bool) -> list[RoomPlan]:
    """The room of `[audio]` is first. The first table with no devices gives it a name."""
    if taken := sorted(_OTHER_CHANNELS & set(tables)):
        raise MisuseError(f"A room cannot be called {taken[0]}. Rename [rooms.{taken[0]}].")
    plans = [RoomPlan(name, name.replace("_", " "), table) for name, table in tables.items()]
    if plans and not has_audio:
        return plans
    first = next((plan for plan in plans if not plan.settings.has_devices), RoomPlan(FIRST_ROOM))
    return [first._replace(channel=FIRST_ROOM), *(plan for plan in plans if plan is not first)]
