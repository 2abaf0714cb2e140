"""A program that runs one task's command, and ends all that it started if its own input closes.

That happens however `build run` goes, even by a signal that it cannot catch.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

GRACE_SECONDS = 3
_PR_SET_CHILD_SUBREAPER = 36


def main(line: str) -> int:
    if sys.platform == "linux":  # So a process that leaves its parent stays in this tree.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    shell = subprocess.Popen(line, shell=True, stdin=subprocess.DEVNULL, start_new_session=True)
    ending = threading.Lock()

    def watch() -> None:
        os.read(0, 1)
        with ending:
            _end_tree(shell.pid)

    threading.Thread(target=watch, daemon=True).start()
    status = shell.wait()
    with ending:
        return 128 - status if status < 0 else status


def _end_tree(group: int) -> None:
    tree = set[psutil.Process]()
    for ending in (signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)):
        tree.update(psutil.Process().children(recursive=True))
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(group, ending)
        for process in tree:
            with suppress(psutil.Error):
                process.send_signal(ending)
        psutil.wait_procs(tree, GRACE_SECONDS)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
