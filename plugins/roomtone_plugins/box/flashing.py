"""The steps of `roomtone box flash` and `roomtone box restore`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path

import trio

import roomtone_bridge as bridge
from roomtone import Command, MisuseError, RoomtoneError, root_cause
from roomtone_bridge import BoardError, Connected, FirmwareError, Loader
from roomtone_plugins.box.prompts import confirm, pick, progress
from roomtone_plugins.box.settings import BoxSettings

LEASE_SECONDS = 15
BOOT_SECONDS = 12

WARNING = (
    "This erases all that is on the ESP32-S3 on {port}, which must be a BOX-3.\n"
    "It becomes Roomtone's display and buttons. Its microphones and speaker are not used: "
    "sound stays on this computer."
)


async def flash(command: Command, image: Path | None, backup: bool | None, yes: bool) -> None:
    chosen_port = command.settings("box", BoxSettings).port
    async with _port_on_loan(command) as folder:
        micropython = bridge.read_micropython(image) if image else None
        port = chosen_port or await _only_board()
        is_ours = await _is_ours(port)
        async with bridge.open_loader(port) as loader:
            if not (micropython or is_ours):
                with progress(command, "Downloading MicroPython") as advance:
                    micropython = await bridge.fetch_micropython(folder, advance)
            if is_ours:
                await _agree(command, yes, f"Update Roomtone's firmware on {port}?", default=True)
            else:
                await _agree(command, yes, f"{WARNING.format(port=port)}\nGo on?")
            if await _wants_backup(command, backup, yes, is_ours):
                await _back_up(command, loader, folder)
            with progress(command, "Writing") as advance:
                await loader.install(micropython, advance, keep_files=is_ours)
        running = await _wait_for_boot(chosen_port)
    ending = (
        "The board is running it." if running else "Press the board's Reset button to start it."
    )
    command.report("flashed", f"Written and verified. {ending}", running=running)
    if not is_ours:
        await _offer_themes(command, may_ask=not yes)


async def restore(command: Command, file: Path | None, yes: bool) -> None:
    async with _port_on_loan(command) as folder:
        file = file or _only_backup(folder)
        backup = bridge.read_backup(file)
        port = command.settings("box", BoxSettings).port or await _only_board()
        async with bridge.open_loader(port) as loader:
            await _agree(command, yes, f"Replace all that is on the board on {port} with {file}?")
            with progress(command, "Restoring") as advance:
                await loader.restore(backup, advance)
    text = "Restored and verified. If the screen stays dark, press the board's Reset button."
    command.report("restored", text, path=str(file))


@asynccontextmanager
async def _port_on_loan(command: Command) -> AsyncIterator[Path]:
    """Keeps a running assistant off the port. Gives the folder for images and backups."""

    async def lend(seconds: float) -> Path:
        return Path((await command.api("POST", "box/lend", {"seconds": seconds}))["folder"])

    async def renew() -> None:
        while True:
            await trio.sleep(LEASE_SECONDS / 3)
            with suppress(RoomtoneError):  # An assistant that quits must not cut a write short.
                await lend(LEASE_SECONDS)

    folder = await lend(LEASE_SECONDS)
    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(renew)
            yield folder
            nursery.cancel_scope.cancel()
    except ExceptionGroup as group:
        if isinstance(cause := root_cause(group), BoardError):
            raise RoomtoneError(str(cause)) from cause
        raise
    finally:
        with trio.move_on_after(1, shield=True), suppress(RoomtoneError):
            await lend(0)


async def _only_board() -> str:
    found = await bridge.find_boards()
    if len(found) > 1:
        raise MisuseError(
            f"There are boards on {' and '.join(found)}. Choose, as with --set box.port={found[0]}."
        )
    if not found:
        raise RoomtoneError(
            "No board was found. Use a data cable, and the USB-C port on the box itself: the "
            "dock's only gives power. If that is so, hold Boot, press Reset, and try again."
        )
    return found[0]


async def _greet(port: str) -> Connected | None:
    """Raises if the board says that its firmware has failed."""
    try:
        return await bridge.visit(port)
    except FirmwareError:
        raise
    except BoardError:
        return None


async def _is_ours(port: str) -> bool:
    try:
        return await _greet(port) is not None
    except FirmwareError:
        return True


async def _agree(command: Command, yes: bool, question: str, *, default: bool = False) -> None:
    if not (yes or await confirm(command, question, default=default)):
        raise RoomtoneError("Nothing was written.")


async def _wants_backup(command: Command, backup: bool | None, yes: bool, is_ours: bool) -> bool:
    if backup is not None:
        return backup
    if is_ours or yes:
        return not is_ours
    question = "Back it up first, so that `roomtone box restore` can undo this? It takes minutes."
    return await confirm(command, question, default=True) is not False


async def _back_up(command: Command, loader: Loader, folder: Path) -> None:
    path = folder / f"backup-{datetime.now():%Y%m%d-%H%M%S}.bin"
    with progress(command, "Backing up") as advance:
        await loader.back_up(path, advance)
    command.report("backed_up", f"The backup is {path}.", path=str(path))


def _only_backup(folder: Path) -> Path:
    backups = sorted(folder.glob("backup-*.bin"))
    if not backups:
        raise MisuseError(f"There is no backup in {folder}. Name the file to restore.")
    if len(backups) > 1:
        raise MisuseError(f"Name the backup to restore: {', '.join(map(str, backups))}.")
    return backups[0]


async def _wait_for_boot(port: str) -> bool:
    with trio.move_on_after(BOOT_SECONDS):
        while not await _greet(port):  # noqa: ASYNC110 - nothing announces a new port
            await trio.sleep(0.5)
        return True
    return False


async def _offer_themes(command: Command, *, may_ask: bool) -> None:
    """Pixel's picker needs a listening assistant, and the meetings plugin."""
    if command.attached:
        with suppress(RoomtoneError):
            invite = {"meetingTypeId": "art-agent"}
            await command.api("POST", "sessions/desk/meetings/invite", invite)
            text = "Pixel invites you to pick a theme. Touch the board, or open `roomtone console`."
            command.report("notice", text, text=text)
            return
    found = await command.api("GET", "box")
    names = [theme["name"] for theme in found["themes"]]
    if may_ask and (name := await pick(command, "Which theme?", names, found["theme"])):
        await command.api("POST", "box/theme", {"name": name})
        command.report("box_theme", f"The theme is {name}. Start `roomtone` to see it.", name=name)
    else:
        text = f"Choose a look with `roomtone box theme NAME`: {', '.join(names)}."
        command.report("notice", text, text=text)
