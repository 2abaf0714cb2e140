"""The rotating log and the transcript beside it: JSON lines, written off the event loop."""

import json
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from roomtone import events
from roomtone.paths import make_private_folder

FILE_BYTES = 2_000_000
OLD_FILES = 3
CLIPS_KEPT = 100
BACKLOG = 1000
"""Entries that a stalled disk may leave waiting. Later ones are dropped."""

_WITH_WORDS = (
    events.Heard,
    events.Reply,
    events.Spoken,
    events.NarrationDropped,
    events.ToolCalled,
)
_FLEETING = (events.Download, events.StateChanged)


class _QuietFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk costs the entry and nothing else."""


class Journal(logging.Handler):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue(BACKLOG)
        self._log, self._transcript = (
            _QuietFile(folder / name, maxBytes=FILE_BYTES, backupCount=OLD_FILES, delay=True)
            for name in ("log.jsonl", "transcript.jsonl")
        )

    @contextmanager
    def open(self) -> Iterator["Journal"]:
        """Start writing, and take in Python's logging."""
        writer = threading.Thread(target=self._work, name="journal", daemon=True)
        writer.start()
        logging.getLogger().addHandler(self)
        try:
            yield self
        finally:
            logging.getLogger().removeHandler(self)
            self._submit(None)
            writer.join(timeout=1)

    def note(self, event: events.Event) -> None:
        if not isinstance(event, _FLEETING):
            self._write(
                self._transcript if isinstance(event, _WITH_WORDS) else self._log, event.record()
            )

    def emit(self, record: logging.LogRecord) -> None:
        self._write(self._log, {"event": "log", "source": record.name, "text": self.format(record)})

    def keep_audio(self, samples: Any) -> None:
        self._submit(partial(self._save_clip, samples))

    def _write(self, file: _QuietFile, record: dict[str, Any]) -> None:
        line = json.dumps({"at": round(time.time(), 4), **record}, default=str)
        self._submit(partial(file.emit, logging.makeLogRecord({"msg": line})))

    def _submit(self, job: Callable[[], None] | None) -> None:
        with suppress(queue.Full):
            self._jobs.put_nowait(job)

    def _work(self) -> None:
        while job := self._jobs.get():
            with suppress(Exception):
                make_private_folder(self._folder)
                job()
        with suppress(OSError):
            self._log.close()
            self._transcript.close()

    def _save_clip(self, samples: Any) -> None:
        from roomtone.audio.files import write_wav
        from roomtone.audio.pcm import SAMPLE_RATE, Audio

        name = datetime.now().strftime("%Y%m%d-%H%M%S-%f.wav")
        write_wav(self._folder / name, [Audio(samples)], SAMPLE_RATE)
        for old in sorted(self._folder.glob("*.wav"))[:-CLIPS_KEPT]:
            old.unlink()


def read_entries(folder: Path) -> list[dict[str, Any]]:
    """The log and the transcript together, oldest first."""
    entries = []
    for path in folder.glob("*.jsonl*"):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # A crash or a full disk can leave half a line.
                entries.append(json.loads(line))
    return sorted(entries, key=lambda entry: entry["at"])
