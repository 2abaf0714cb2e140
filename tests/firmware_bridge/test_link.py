"""The library alone, against the firmware."""

import os
import pty
import random
import time
from contextlib import asynccontextmanager

import pytest
import serial
import trio
from PIL import Image
from serial.tools import list_ports, list_ports_common

from roomtone_bridge import (
    SAMPLE_STATES,
    THEMES,
    BoardError,
    Connected,
    Disconnected,
    Link,
    connection,
    draw,
    link,
    ports,
    sample,
    visit,
)
from roomtone_bridge.protocol import HELLO, rectangle_order
from roomtone_bridge.streams import PolledStream
from tests.rigs.board import until

pytestmark = pytest.mark.real


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(link, "LOOK_SECONDS", 0.05)


def picture(state="speaking", theme="default"):
    return draw(sample(state, time.time())[0], THEMES[theme])


@asynccontextmanager
async def linked(port, reports=None):
    running = Link(port, (reports if reports is not None else []).append)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(running.run)
        yield running
        nursery.cancel_scope.cancel()


async def show(running, board, image):
    running.show(image)
    await until(lambda: board.shows(image))


async def test_the_panel_gets_the_hosts_pixels_for_every_state_in_every_theme(board):
    async with linked(board.port) as running:
        for theme in THEMES:
            for state in SAMPLE_STATES:
                await show(running, board, picture(state, theme))


@pytest.mark.parametrize("way", ["to_board", "to_host"])
async def test_the_picture_mends_itself_after_corrupted_and_dropped_bytes(board, monkeypatch, way):
    monkeypatch.setattr(connection, "ACKNOWLEDGE_SECONDS", 0.1)
    chance, spoilt = random.Random(2), []

    def spoil(data):
        if len(spoilt) == 12 or (spoilt and chance.random() < 0.4):
            return data
        spoilt.append(at := chance.randrange(len(data)))
        return data[:at] + chance.choice([b"", b"\x03", b"\n", b"\xaa"]) + data[at + 1 :]

    async with linked(board.port) as running:
        await show(running, board, picture())
        setattr(board, way, spoil)
        while len(spoilt) < 12:
            for theme in THEMES:
                await show(running, board, picture("listening", theme))


async def test_a_board_that_restarts_or_is_replugged_is_repainted_unasked(board):
    reports, image = [], picture()
    async with linked(board.port, reports) as running:
        running.set_brightness(50)
        await show(running, board, image)
        for interrupt in (board.reset, lambda: (board.unplug(), board.plug_in())):
            reports.clear()
            interrupt()
            await until(lambda: any(isinstance(report, Connected) for report in reports))
            await until(lambda: board.shows(image) and round(board.lcd.backlight, 2) == 0.25)
    assert any("was unplugged" in r.reason for r in reports if isinstance(r, Disconnected))


async def test_a_host_that_quits_takes_its_face_along_and_the_next_one_repaints(board):
    image = picture()
    for _ in range(2):
        async with linked(board.port) as running:
            await show(running, board, image)
        await until(lambda: not board.shows(image))
    assert b"\nG" in board.received


async def test_a_picture_shown_over_and_over_does_not_starve_the_board_of_pings(board, monkeypatch):
    monkeypatch.setattr(link, "PING_SECONDS", 0.2)
    image = picture()
    async with linked(board.port) as running:
        await show(running, board, image)
        board.received.clear()
        await until(lambda: running.show(image) or board.received.count(b"\nP") > 1)


async def test_a_slow_link_drops_frames_and_goes_straight_to_the_newest(plug_in):
    board = plug_in(rate=20_000)
    frames = [picture("idle", theme) for theme in THEMES] * 50 + [picture("invite")]
    async with linked(board.port) as running:
        await until(lambda: isinstance(running.state, Connected))
        for frame in frames:
            running.show(frame)
            await trio.lowlevel.checkpoint()
        await until(lambda: board.shows(frames[-1]))
    assert board.lcd.rectangles < len(frames)  # Each whole frame would have taken five.


async def test_a_full_packet_on_a_slow_link_is_not_taken_for_lost(plug_in):
    board = plug_in(rate=4000)
    order = rectangle_order(0, 0, 320, 6, random.Random(0).randbytes(320 * 6 * 2))
    await until(lambda: board.lcd.backlight)
    async with connection.connect(board.port) as wire:
        await wire.greet()
        assert await wire.deliver([order] * 2) == []


async def test_a_port_is_found_and_used_as_on_windows(board, monkeypatch):
    """There is no /dev to list, and no descriptor to wait on."""
    listed = list_ports_common.ListPortInfo(board.port)
    ((listed.vid, listed.pid),) = ports.MICROPYTHON
    monkeypatch.setattr(ports, "WINDOWS", True)
    monkeypatch.setattr(list_ports, "comports", lambda: [listed])
    monkeypatch.setattr(connection, "stream_on", PolledStream)
    reports = []
    async with linked("", reports) as running:
        await show(running, board, Image.new("RGB", (320, 240), "red"))
        board.unplug()
        await until(lambda: "was unplugged" in str(reports))


@pytest.mark.parametrize(
    ("cause", "remedy"),
    [
        ("PermissionError(13, 'Access is denied.', None, 5)", "Another program is using COM3"),
        ("FileNotFoundError(2, 'Not found.', None, 2)", "There is no port COM3"),
    ],
)
async def test_a_port_that_fails_on_windows_has_its_remedy(monkeypatch, cause, remedy):
    def refuse(*_, **__):
        raise serial.SerialException(f"could not open port 'COM3': {cause}")

    monkeypatch.setattr(ports, "WINDOWS", True)
    monkeypatch.setattr(serial, "Serial", refuse)
    with pytest.raises(BoardError, match=remedy):
        await visit("COM3")


async def test_a_stranger_gets_only_hellos_and_is_then_left_alone(monkeypatch):
    monkeypatch.setattr(connection, "HELLO_SECONDS", 0.01)
    device, port = pty.openpty()
    looks = []

    async def find(ids):
        looks.append(ids)
        return [os.ttyname(port)]

    monkeypatch.setattr(ports, "find", find)
    heard = bytearray()

    async def listen():
        while True:
            await trio.lowlevel.wait_readable(device)
            heard.extend(data := os.read(device, 4096))
            os.write(device, data)  # A REPL echoes.

    async with trio.open_nursery() as nursery, linked("") as running:
        nursery.start_soon(listen)
        running.show(picture())
        await until(lambda: len(looks) > 6)
        assert "does not answer as Roomtone's" in running.state.reason
        nursery.cancel_scope.cancel()
    assert 0 < heard.count(HELLO.encode()) <= link.MOST_FAILED_GREETINGS * connection.HELLOS
    assert not heard.replace(HELLO.encode(), b"")
    os.close(device)
    os.close(port)


async def test_rts_never_stands_alone_which_would_start_the_loader(board, monkeypatch):
    lines = {"dtr": True, "rts": True}  # The system raises both as a port opens.
    states = []

    def moving(line):
        def update(port):
            lines[line] = getattr(port, line)
            states.append(dict(lines))

        return update

    monkeypatch.setattr(serial.Serial, "_update_dtr_state", moving("dtr"))
    monkeypatch.setattr(serial.Serial, "_update_rts_state", moving("rts"))
    await until(lambda: board.lcd.backlight)
    await visit(board.port)
    assert {"dtr": False, "rts": True} not in states
    assert states[-1] == {"dtr": True, "rts": False}


async def test_each_way_that_a_port_fails_has_its_remedy(board, monkeypatch):
    with serial.Serial(board.port, exclusive=True), pytest.raises(BoardError, match="Another prog"):
        await visit(board.port)
    with pytest.raises(BoardError, match="the dock's port only gives power"):
        await visit(board.port + "2")
    with pytest.raises(BoardError, match="does not work as a serial port"):
        await visit(str(board.flash))

    def forbidden(*_, **__):  # Tests may run as root, whom no permission stops.
        raise serial.SerialException(13, "could not open port")

    monkeypatch.setattr(serial, "Serial", forbidden)
    with pytest.raises(BoardError, match=r"sudo usermod -aG \w+ \$USER"):
        await visit(board.port)
