"""Keeps whichever board is plugged in showing the newest frame."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import trio

from roomtone_bridge import ports
from roomtone_bridge.connection import Connected, Connection, StrangerError, connect
from roomtone_bridge.errors import BoardError
from roomtone_bridge.mirror import Mirror
from roomtone_bridge.protocol import VERSION, Input, Kind, Order, brightness_order, theme_order
from roomtone_bridge.screen import HEIGHT, WIDTH
from roomtone_bridge.themes import Theme

if TYPE_CHECKING:
    from PIL.Image import Image

LOOK_SECONDS = 2
PING_SECONDS = 1
MOST_FAILED_GREETINGS = 3
"""After this many failed greetings, a board is left alone until it restarts: it may be in use."""


@dataclass(frozen=True)
class Disconnected:
    reason: str


Report = Connected | Disconnected | Input


class Link:
    """Say what the board should show, at any time and any rate. `run` gets it there.

    `port` is a path; without one, the board is found by its USB id. `on_report` is called from
    `run`'s task, and must not block. `Connected` comes again if the board restarts, and
    `Disconnected` whenever its reason changes.
    """

    def __init__(
        self, port: str = "", on_report: Callable[[Report], None] = lambda _: None
    ) -> None:
        self.state: Connected | Disconnected = Disconnected("It has not looked for a board yet.")
        self._port = port
        self._on_report = on_report
        self._mirror = Mirror()
        self._settings: dict[Kind, Order] = {}
        self._behind = False
        self._resting = trio.CancelScope()
        self._failed_greetings = Counter[tuple[str, int]]()

    def show(self, image: "Image", at: tuple[int, int] = (0, 0)) -> None:
        """Put an RGB image on the 320 by 240 screen, in place of anything not yet sent there."""
        x, y = at
        if image.mode != "RGB" or not (
            0 <= x <= WIDTH - image.width and 0 <= y <= HEIGHT - image.height
        ):
            raise ValueError("the image must be RGB, and lie within 320 by 240")
        self._mirror.paste(image, x, y)
        self._hurry()

    def forget(self) -> None:
        """Send no picture until the next `show`, so that a new board is not given an old one."""
        self._mirror.clear()

    def set_theme(self, theme: Theme) -> None:
        """The board keeps it for its own "not connected" screen."""
        self._set(theme_order(theme))

    def set_brightness(self, percent: int) -> None:
        if not 0 <= percent <= 100:
            raise ValueError("brightness is from 0 to 100")
        self._set(brightness_order(percent))

    async def run(self) -> None:
        """Serve every board that comes, one at a time, until cancelled. It may be run again."""
        try:
            while True:
                for path in await self._candidates():
                    await self._serve(path)
                await trio.sleep(LOOK_SECONDS)
        finally:
            self._become(Disconnected("The port has been let go."))

    def _set(self, order: Order) -> None:
        if self._settings.get(order.kind) != order:
            self._settings[order.kind] = order
            self._hurry()

    def _hurry(self) -> None:
        self._behind = True
        self._resting.cancel()

    def _become(self, state: Connected | Disconnected) -> None:
        before, self.state = self.state, state
        if isinstance(state, Connected) or state != before:
            self._on_report(state)

    async def _candidates(self) -> list[str]:
        if self._port:
            return [self._port]
        if not (found := await ports.find(ports.MICROPYTHON)):
            self._failed_greetings.clear()
            self._become(Disconnected(await ports.why_none()))
        return [
            path
            for path in found
            if self._failed_greetings[ports.plugging(path)] < MOST_FAILED_GREETINGS
        ]

    async def _serve(self, path: str) -> None:
        try:
            async with connect(path, self._on_report) as connection:
                while True:
                    board = await connection.greet()
                    if board.protocol != VERSION:
                        raise StrangerError(
                            f"The board on {path} has another version of Roomtone's firmware. "
                            "Run `roomtone box flash`."
                        )
                    self._become(Connected(path, board))
                    await self._keep_up(connection)
        except BoardError as error:
            if isinstance(error, StrangerError):
                self._failed_greetings[ports.plugging(path)] += 1
            self._become(Disconnected(str(error)))

    async def _keep_up(self, connection: Connection) -> None:
        """Until the board forgets us. All that it shows is unknown at first."""
        agreed: dict[Kind, Order] = {}
        self._mirror.lost_all()
        self._behind = True
        while connection.greeted:
            # From the last packet, and not the last frame: one that changes no pixel sends none.
            ping_at = connection.written_at + PING_SECONDS
            if trio.current_time() >= ping_at:
                await connection.deliver([Order(Kind.PING)])
            elif self._behind:
                self._behind = False
                await self._catch_up(connection, agreed)
            else:
                with trio.move_on_at(ping_at) as self._resting:
                    await connection.listen()

    async def _catch_up(self, connection: Connection, agreed: dict[Kind, Order]) -> None:
        """A lost packet is not resent. Its part is marked stale, and the newest is sent next."""
        patches = self._mirror.patches()
        changes = [order for order in self._settings.values() if agreed.get(order.kind) != order]
        agreed |= self._settings
        lost = await connection.deliver([patch.order for patch in patches] + changes)
        for patch in patches:
            if patch.order in lost:
                self._mirror.lost(patch)
        for order in lost:
            agreed.pop(order.kind, None)
        self._behind |= bool(lost)
