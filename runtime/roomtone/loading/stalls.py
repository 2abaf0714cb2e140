"""Names a plugin that blocks the event loop, and so keeps the assistant from hearing."""

import logging
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress

import trio

log = logging.getLogger(__name__)

STALL_SECONDS = 0.4


async def watch_for_stalls(owner_of: Callable[[str], str | None]) -> None:
    """`owner_of` gives the plugin that a module belongs to."""
    token, loop_thread = trio.lowlevel.current_trio_token(), threading.get_ident()
    ended, reported = threading.Event(), set[tuple[str, int]]()

    def blame() -> None:
        frames = sys._current_frames()  # noqa: SLF001 - documented, in spite of its name
        for frame, line in traceback.walk_stack(frames[loop_thread]):
            if plugin := owner_of(frame.f_globals.get("__name__", "")):
                if (place := (frame.f_code.co_filename, line)) not in reported:
                    reported.add(place)
                    log.warning(
                        "The plugin %s blocked the event loop at %s:%d. Nothing is heard "
                        "meanwhile. Move the work to trio.to_thread.run_sync or open_worker.",
                        plugin,
                        *place,
                    )
                return

    def watch() -> None:
        while not ended.wait(STALL_SECONDS):
            answered = threading.Event()
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(answered.set)
            if not answered.wait(STALL_SECONDS) and not ended.is_set():
                blame()

    threading.Thread(target=watch, name="stalls", daemon=True).start()
    try:
        await trio.sleep_forever()
    finally:
        ended.set()
