"""Writing to a terminal or a pipe that may stall, without stalling the assistant."""

import io
import os
import threading
import time
from collections import deque
from typing import TextIO

BACKLOG = 10_000


class Outlet(io.TextIOBase):
    """A text stream whose writes never block. Past `BACKLOG` waiting writes, the oldest go."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO) -> None:
        self.broken = False
        self._descriptor = stream.fileno()
        self._waiting: deque[bytes] = deque(maxlen=BACKLOG)
        self._writing = False
        self._change = threading.Condition()
        threading.Thread(target=self._pump, name="outlet", daemon=True).start()

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, text: str) -> int:
        with self._change:
            self._waiting.append(text.encode(errors="replace"))
            self._change.notify_all()
        return len(text)

    def drain(self, seconds: float | None = None) -> None:
        """Block until all is written, or the time is up."""
        with self._change:
            self._change.wait_for(lambda: not self._waiting and not self._writing, seconds)

    def _pump(self) -> None:
        while True:
            with self._change:
                self._writing = False
                self._change.notify_all()
                self._change.wait_for(lambda: self._waiting)
                data, self._writing = self._waiting.popleft(), True
            # Not through sys.stdout: a thread stuck there holds a lock that exiting needs.
            while data and not self.broken:
                try:
                    data = data[os.write(self._descriptor, data) :]
                except BlockingIOError:
                    time.sleep(0.01)
                except OSError:
                    self.broken = True
