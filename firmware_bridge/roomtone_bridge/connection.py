"""One conversation with a board, from hello to goodbye."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, takewhile

import trio

from roomtone_bridge import ports
from roomtone_bridge.errors import BoardError, FirmwareError
from roomtone_bridge.flashing import firmware
from roomtone_bridge.protocol import (
    HELLO,
    VERSION,
    Acknowledgement,
    Answer,
    Decoder,
    Failure,
    Input,
    Kind,
    Order,
    Outcome,
    Packet,
    Welcome,
    answer_in,
    theme_order,
)
from roomtone_bridge.streams import Stream, stream_on
from roomtone_bridge.themes import Theme

HELLOS, HELLO_SECONDS = 6, 0.5
"""A board's port appears a second or two before its firmware is ready."""
WINDOW = 2
"""Packets under way at once: one being drawn, and one on the wire."""
ACKNOWLEDGE_SECONDS = 0.7
"""After this, a ping asks whether the packets under way are lost or only slow."""
SILENT_SECONDS = 3


class StrangerError(BoardError):
    """The port opened, and nothing of ours answered."""


@dataclass(frozen=True)
class Connected:
    port: str
    board: Welcome

    @property
    def up_to_date(self) -> bool:
        """It runs the firmware that came with this library."""
        return self.board.build == firmware.build()


class Connection:
    """One task at a time may use it. It reads while it waits, and hands input on as it comes."""

    def __init__(self, path: str, stream: Stream, on_input: Callable[[Input], None]) -> None:
        self.path = path
        self._stream = stream
        self._on_input = on_input
        self._decoder = Decoder()
        self._answers: deque[Answer] = deque()
        self._numbers = cycle(range(256))
        self._acknowledged_at = trio.current_time()
        self.written_at = trio.current_time()
        self.greeted = False

    async def greet(self) -> Welcome:
        for _ in range(HELLOS):
            with trio.move_on_after(HELLO_SECONDS):
                await self._write(HELLO)
                while not isinstance(answer := await self._receive(), Welcome):
                    if isinstance(answer, Failure):
                        raise self._failed(answer)
                self.greeted, self._acknowledged_at = True, trio.current_time()
                return answer
        raise StrangerError(
            f"The board on {self.path} does not answer as Roomtone's. "
            "Press its Reset button, or run `roomtone box flash`."
        )

    async def deliver(self, orders: Iterable[Order]) -> list[Order]:
        """Send each as the board makes room for it. Returns those that it did not acknowledge."""
        lost: list[Order] = []
        under_way: dict[int, Order] = {}
        for order in orders:
            if len(under_way) == WINDOW:
                lost += await self._settle_one(under_way)
            under_way[number := next(self._numbers)] = order
            await self._write(Packet(order.kind, number, order.payload))
        while under_way:
            lost += await self._settle_one(under_way)
        return lost

    async def listen(self) -> None:
        """Hand input on until cancelled."""
        while True:
            await self._next_acknowledgement()

    async def _settle_one(self, under_way: dict[int, Order]) -> list[Order]:
        """Take at least one off those under way. Returns any that turn out to be lost."""
        pings: list[int] = []
        while True:
            with trio.move_on_after(ACKNOWLEDGE_SECONDS):
                awaited = {*under_way, *pings}
                while (number := (await self._next_acknowledgement()).number) not in awaited:
                    pass
                # The board answers in order, so it never saw those that were sent before this one.
                earlier = list(takewhile(number.__ne__, under_way))
                under_way.pop(number, None)
                return [under_way.pop(skipped) for skipped in earlier]
            if trio.current_time() - self._acknowledged_at > SILENT_SECONDS:
                raise self._silent()
            pings.append(next(self._numbers))
            await self._write(Packet(Kind.PING, pings[-1], b""))

    async def _next_acknowledgement(self) -> Acknowledgement:
        while True:
            match await self._receive():
                case Input() as state:
                    self._on_input(state)
                case Acknowledgement() as answer:
                    self._acknowledged_at = trio.current_time()
                    self.greeted &= answer.outcome is not Outcome.UNGREETED
                    return answer

    async def _receive(self) -> Answer:
        while not self._answers:
            try:
                data = await self._stream.receive()
            except OSError:
                raise self._unplugged() from None
            self._answers += filter(None, map(answer_in, self._decoder.feed(data)))
        return self._answers.popleft()

    async def _write(self, packet: Packet) -> None:
        self.written_at = trio.current_time()
        try:
            await self._stream.send(packet.encode())
        except trio.TooSlowError:
            raise self._silent() from None
        except OSError:
            raise self._unplugged() from None

    def _failed(self, failure: Failure) -> BoardError:
        """A traceback ends with the place and then the cause."""
        cause = ": ".join(line.strip() for line in failure.traceback.splitlines()[-2:])
        return FirmwareError(
            f"The firmware on {self.path} has failed ({cause}). "
            "Press the board's Reset button, or run `roomtone box flash`."
        )

    def _silent(self) -> BoardError:
        self.greeted = False
        return BoardError(f"The board on {self.path} stopped answering. Press its Reset button.")

    def _unplugged(self) -> BoardError:
        self.greeted = False
        return BoardError(f"The board on {self.path} was unplugged.")


@asynccontextmanager
async def connect(
    path: str, on_input: Callable[[Input], None] = lambda _: None
) -> AsyncIterator[Connection]:
    async with ports.open_port(path) as port:
        connection = Connection(path, stream_on(port), on_input)
        try:
            yield connection
        finally:
            if connection.greeted:  # So that the face goes at once, and not in three seconds.
                with trio.move_on_after(0.3, shield=True), suppress(BoardError):
                    await connection.deliver([Order(Kind.GOODBYE)])


async def visit(port: str = "", theme: Theme | None = None) -> Connected:
    """Greet the first board of ours, give it the theme if there is one, and let it go."""
    problem = BoardError(await ports.why_none())
    for path in [port] if port else await ports.find(ports.MICROPYTHON):
        try:
            async with connect(path) as connection:
                welcome = await connection.greet()
                orders = [theme_order(theme)] if theme and welcome.protocol == VERSION else []
                if await connection.deliver(orders):
                    raise BoardError(f"The board on {path} missed that. Try again.")
                return Connected(path, welcome)
        except BoardError as error:
            problem = error
    raise problem
