"""Keeps what a room's echo canceller has learnt from one run to the next."""

import logging
from pathlib import Path

import trio

from roomtone.protocols import RoomLearner
from roomtone.storage.paths import write_privately

log = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 10


async def keep_learning(
    canceller: RoomLearner, file: Path, task_status: trio.TaskStatus[None]
) -> None:
    """Without the file it only has to learn again, so no fault in that stops the hearing."""
    try:
        canceller.resume(await trio.Path(file).read_text("utf-8"))
    except (OSError, ValueError) as error:
        log.debug("The room is learnt afresh: %s", error)
    task_status.started()
    try:
        while True:
            await trio.sleep(SAVE_EVERY_SECONDS)
            await _save(canceller, file)
    finally:
        with trio.move_on_after(1, shield=True):
            await _save(canceller, file)


async def _save(canceller: RoomLearner, file: Path) -> None:
    try:
        if learnt := canceller.learnt():
            await trio.to_thread.run_sync(write_privately, file, learnt, abandon_on_cancel=True)
    except OSError as error:
        log.warning("What was learnt of the room's echo could not be saved: %s", error)
