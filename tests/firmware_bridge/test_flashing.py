"""The real esptool against a stand-in for the loader, whose flash the firmware then boots from."""

import fcntl
import hashlib
import itertools
import json
import os
import pty
import random
import stat
import struct
import termios
from functools import partial

import pytest
import serial
import trio
from littlefs import LittleFS, UserContext

from roomtone.testing import Assistant, HttpAnswer, serve_http
from roomtone_bridge import BoardError, fetch_micropython, open_loader, ports, read_backup
from roomtone_bridge.flashing import filesystem, firmware, images
from tests.rigs.board import until, wait_for
from tests.rigs.board.rom import ESP32_C3, Rom
from tests.rigs.servers import refusing

real = pytest.mark.real
DTR, RTS = termios.TIOCM_DTR, termios.TIOCM_RTS


def micropython(chip=9, files_at=0x200000):
    """Shaped like the official image, which cannot be had offline."""
    header = b"\xe9" + bytes(11) + struct.pack("<H", chip)
    partition = struct.pack("<2s2xII20x", b"\xaaP", 0x10000, files_at - 0x10000)
    table = header.ljust(0x8000, b"\xff") + partition
    return table.ljust(0x10000, b"\xff") + random.Random(0).randbytes(40_000)


@pytest.fixture
def image(tmp_path):
    (path := tmp_path / "micropython.bin").write_bytes(micropython())
    return path


@pytest.fixture
def box(roomtone):
    """Runs `roomtone box`, behind a dead proxy so that it can never download anything."""
    with refusing() as proxy:
        offline = {"https_proxy": proxy, "HTTPS_PROXY": proxy, "no_proxy": "", "NO_PROXY": ""}
        yield lambda board, *words, **options: roomtone(
            "box", *words, f"--set=box.port={board.port}", env=offline, **options
        )


@real
def test_a_new_board_is_flashed_boots_from_that_and_takes_a_theme(plug_in, box, image):
    board = plug_in(blank=True)
    result = box(board, "flash", "--image", image, stdin="y\nn\nForest\n")
    assert result.returncode == 0, result.stderr
    assert "sound stays on this computer" in result.stderr
    assert "100%" in result.stderr
    assert "Written and verified. The board is running it." in result.stdout
    assert board.flash.read_bytes().startswith(micropython())
    assert board.theme() == "forest"
    assert f"Firmware: {firmware.build()} (up to date)" in box(board, "status").stdout


@real
def test_nothing_is_written_without_a_yes_and_the_board_starts_again(board, box):
    before = board.flash.read_bytes()
    result = box(board, "flash", stdin="maybe\n")
    assert result.returncode == 1
    assert result.stderr.count("[Y/n]") == 2
    assert result.stderr.endswith("roomtone: Nothing was written.\n")
    assert board.flash.read_bytes() == before
    wait_for(lambda: board.rom is None)


@real
def test_a_busy_port_is_named_before_anything_is_downloaded(board, box):
    with serial.Serial(board.port, exclusive=True):
        assert "Another program is using" in box(board, "flash", "--yes").stderr


@real
async def test_an_update_borrows_the_port_from_the_assistant_and_gives_it_back(
    plug_in, box, home, monkeypatch
):
    with monkeypatch.context() as patch:
        older = firmware.files() | {"build.txt": b"older", "notes.txt": b"#" * 9000}
        patch.setattr(firmware, "files", lambda: older)
        board = plug_in()
    assistant = Assistant(home, f"box.port={board.port}", real={"box"})
    async with assistant.running(), assistant.serving():
        await until(lambda: assistant.named("box"))
        assert not (await assistant.api.get("box")).json()["up_to_date"]
        result = await trio.to_thread.run_sync(box, board, "flash", "--yes", "--json")
        assert result.returncode == 0, result.stderr
        await until(lambda: [e["connected"] for e in assistant.named("box")][-2:] == [False, True])
        assert (await assistant.api.get("box")).json()["up_to_date"]
    steps = {json.loads(line).get("step") for line in result.stdout.splitlines()}
    assert steps == {"Writing", None}
    assert board.files()["/notes.txt"] == older["notes.txt"]
    assert not any(board.flash.read_bytes()[: firmware.FILESYSTEM_AT])


@real
def test_firmware_that_cannot_start_says_why_and_is_updated_with_its_files_kept(
    plug_in, box, image, monkeypatch
):
    with monkeypatch.context() as patch:
        broken = firmware.files() | {"notes.txt": b"mine"}
        broken["inputs.py"] += b"\ndef Inputs():\n    raise OSError('no bus')\n"
        patch.setattr(firmware, "files", lambda: broken)
        board = plug_in()
    wait_for(lambda: board.lcd.backlight)
    assert (board.lcd.pixels[198:206] == 0xFFFF).any()
    status = box(board, "status").stdout
    assert 'has failed (File "inputs.py", line' in status
    assert "OSError: no bus" in status

    result = box(board, "flash", "--yes", "--image", image)
    assert "The board is running it." in result.stdout, result.stderr
    assert board.files()["/notes.txt"] == b"mine"
    board.sent.clear()  # The rig takes any traceback for a fault.


class UsedFlash:
    """A filesystem with someone's files in it."""

    def __init__(self):
        self.own = {"lib/big.bin": random.Random(1).randbytes(300_000), "theme.bin": b"forest"}
        self.context = UserContext(3584 * 4096)
        volume = self.mounted()
        volume.mkdir("lib")
        for name, content in (self.own | {"firmware.py": b"#" * 9000}).items():
            with volume.open(name, "wb") as file:
                file.write(content)

    def mounted(self):
        sizes = {"read_size": 32, "prog_size": 32, "cache_size": 128}
        return LittleFS(self.context, block_size=4096, block_count=3584, **sizes)

    def read(self, address, size):
        return bytes(self.context.buffer[address - firmware.FILESYSTEM_AT :][:size])

    def write(self, parts):
        for address, data in parts.items():
            start = address - firmware.FILESYSTEM_AT
            self.context.buffer[start : start + len(data)] = data

    def holds(self, files):
        volume = self.mounted()
        return all(volume.open(name, "rb").read() == content for name, content in files.items())


def test_other_files_outlast_every_step_of_every_update():
    flash = UsedFlash()
    for _ in range(8):  # Enough to fill the directory's block, which littlefs then moves.
        for step in filesystem.update(flash.read):
            flash.write(step)
            assert flash.holds(flash.own)
        assert flash.holds(firmware.files())


@pytest.mark.parametrize("good_reads", [0, 1, 3])
def test_an_update_that_cannot_read_the_files_writes_nothing(good_reads):
    flash, reads = UsedFlash(), itertools.count()

    def read(address, size):
        if next(reads) >= good_reads:
            raise BoardError("Check the cable.")
        return flash.read(address, size)

    with pytest.raises(BoardError, match="Check the cable"):
        filesystem.update(read)


def test_a_damaged_filesystem_is_not_formatted_unasked():
    with pytest.raises(BoardError, match="nothing was written"):
        filesystem.update(lambda _, size: bytes(size))


@real
async def test_a_first_flash_beside_the_assistant_ends_with_pixels_invite(
    plug_in, box, image, home
):
    board = plug_in(blank=True)
    assistant = Assistant(home, f"box.port={board.port}", real={"box"})
    async with assistant.running(), assistant.serving():
        words = ["flash", "--image", image, "--no-backup", "--yes", "--json"]
        result = await trio.to_thread.run_sync(box, board, *words)
        assert result.returncode == 0, result.stderr
        assert "Pixel" in json.loads(result.stdout.splitlines()[-1])["text"]
        await until(lambda: assistant.named("box") and assistant.status.cards)
        (meeting,) = (await assistant.api.get("meetings")).json()
        assert meeting["canvasType"] == "theme-picker"


@real
async def test_a_backup_whose_reads_stall_puts_back_exactly_what_was_there(
    plug_in, tmp_path, monkeypatch
):
    piece, size = 8192, 20_480  # esptool takes minutes to read all 16 MB.
    monkeypatch.setattr("roomtone_bridge.flashing.loader.PIECE_BYTES", piece)
    board = plug_in(blank=True, rom=partial(Rom, stalls=[0, piece, piece]))
    with board.flash.open("r+b") as flash:
        flash.write(original := random.Random(3).randbytes(size))
    shares, backup = [], tmp_path / "backup.bin"
    async with open_loader(board.port) as loader:
        monkeypatch.setattr(firmware, "FLASH_BYTES", size)
        await loader.back_up(backup, shares.append)
        assert board.rom.slow_reads == list(range(piece, 2 * piece, 64))
        await loader.restore(micropython(), shares.append)
        await loader.restore(backup.read_bytes(), shares.append)
    assert board.flash.read_bytes()[:size] == original
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert 0 < shares[0] < shares[-1] == 1
    with pytest.raises(BoardError, match="exactly 16 MB"):
        read_backup(backup)


@real
@pytest.mark.parametrize(
    ("rom", "message"),
    [
        (partial(Rom, chip=ESP32_C3), "not a BOX-3: its chip is an ESP32-C3"),
        (partial(Rom, megabytes=8), "not a BOX-3: that has 16MB of flash, and this has 8MB"),
        (partial(Rom, stuck_bit=True), "MD5 of file does not match"),
        (None, "not in its loader. Hold its Boot button, press Reset"),
    ],
)
async def test_a_board_that_cannot_be_flashed_is_told_apart(plug_in, rom, message):
    board = plug_in(blank=True, rom=rom)

    async def write():
        async with open_loader(board.port) as loader:
            await loader.restore(micropython(), lambda _: None)

    with pytest.raises(BoardError, match=message):
        await write()


@real
async def test_micropython_is_brought_into_its_loader_which_has_another_port(board, monkeypatch):
    """The ids and the lines are faked, since a pty has neither."""
    device, other_port = pty.openpty()
    lines, real_ioctl = [], fcntl.ioctl

    def ioctl(descriptor, request, *arguments):
        if request not in (termios.TIOCMBIS, termios.TIOCMBIC, termios.TIOCMSET):
            return real_ioctl(descriptor, request, *arguments)
        (bits,), now = struct.unpack("I", *arguments), lines[-1] if lines else DTR | RTS
        return lines.append(
            {termios.TIOCMBIS: now | bits, termios.TIOCMBIC: now & ~bits}.get(request, bits)
        )

    async def find(ids):
        if (RTS, DTR) in itertools.pairwise(lines):
            return [board.port] if ids is ports.LOADER else []
        return [os.ttyname(other_port)] if ids is ports.MICROPYTHON else []

    monkeypatch.setattr(fcntl, "ioctl", ioctl)
    monkeypatch.setattr(ports, "find", find)
    async with open_loader(os.ttyname(other_port)) as loader:
        assert loader.port == board.port
    os.close(device)
    os.close(other_port)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"UF2\n" * 9999, "not an image for the ESP32-S3"),
        (micropython(chip=0), "not an image for the ESP32-S3"),
        (micropython(files_at=0x400000), "does not keep its files at 0x200000"),
        (micropython() + bytes(2 << 20), "over the limit"),
    ],
    ids=["uf2", "other chip", "other layout", "too large"],
)
def test_an_image_that_would_not_boot_is_refused(image, content, cause):
    image.write_bytes(content)
    with pytest.raises(BoardError, match=cause):
        images.read_micropython(image)


async def test_a_download_is_used_only_with_the_pinned_hash_and_then_kept(tmp_path, monkeypatch):
    fetch = partial(fetch_micropython, tmp_path, lambda _: None)
    with serve_http(HttpAnswer(micropython())) as server:
        monkeypatch.setattr(images, "URL", server.url)
        with pytest.raises(BoardError, match="wrong SHA-256"):
            await fetch()
        monkeypatch.setattr(images, "SHA256", hashlib.sha256(micropython()).hexdigest())
        assert await fetch() == micropython()
    assert await fetch() == micropython()
    (tmp_path / images.NAME).write_bytes(b"cut short")
    with pytest.raises(BoardError, match="give it with --image"):
        await fetch()
