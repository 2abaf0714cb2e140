"""The rotating log and the transcript beside it: JSON lines, written off the event loop."""

import json
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from io import TextIOWrapper
from itertools import chain
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from roomtone import events
from roomtone.errors import without_secrets
from roomtone.storage.erasure import map_text, read_logs
from roomtone.storage.paths import make_private_folder

FILE_BYTES = 2_000_000
OLD_FILES = 3
CLIPS_KEPT = 100
ERASE_SECONDS = 20
BACKLOG = 1000
"""Entries that a stalled disk may leave waiting. Later ones are dropped."""

_WITH_WORDS = (
    events.Heard,
    events.Reply,
    events.Spoken,
    events.NarrationDropped,
    events.ToolCalled,
    events.ConfirmationAsked,
    events.Asked,
)


class _QuietFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).touch(mode=0o600)
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk costs the entry and nothing else."""


class Journal(logging.Handler):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._latest_turn = self._erased_turn = 0
        self._jobs: queue.Queue[Callable[[], None] | None] = queue.Queue(BACKLOG)
        self._log, self._transcript = self._open_files()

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
        if isinstance(event, events.Erased):
            self._erased_turn = self._latest_turn
        elif isinstance(event, events.TurnEvent):
            self._latest_turn = max(self._latest_turn, event.turn)
        # The turn that erases something goes on to say what that was.
        erased = isinstance(event, _WITH_WORDS) and 0 < event.turn <= self._erased_turn
        if event.logged and not erased:
            self._write(event.record(), words=isinstance(event, _WITH_WORDS))

    def emit(self, record: logging.LogRecord) -> None:
        self._write({"event": "log", "source": record.name, "text": self.format(record)})

    def keep_audio(self, samples: Any) -> None:
        self._submit(partial(self._save_clip, samples))

    def rewrite(self, change: Callable[[Path], None]) -> None:
        """Hand the folder to `change` while nothing is being written to it. Blocks."""
        done = Future[None]()

        def job() -> None:
            try:
                self._log.close()
                self._transcript.close()
                self._log, self._transcript = self._open_files()
                change(self._folder)
            except Exception as error:
                done.set_exception(error)
            else:
                done.set_result(None)

        self._jobs.put(job, timeout=ERASE_SECONDS)
        done.result(ERASE_SECONDS)

    def _open_files(self) -> list[_QuietFile]:
        return [
            _QuietFile(self._folder / name, maxBytes=FILE_BYTES, backupCount=OLD_FILES, delay=True)
            for name in ("log.jsonl", "transcript.jsonl")
        ]

    def _write(self, record: dict[str, Any], *, words: bool = False) -> None:
        line = json.dumps({"at": round(time.time(), 4), **record}, default=str)
        # Text alone is blanked: a secret of digits could otherwise break a number.
        blanked = json.dumps(map_text(without_secrets, json.loads(line)))
        entry = logging.makeLogRecord({"msg": blanked})
        self._submit(lambda: (self._transcript if words else self._log).emit(entry))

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
    return sorted(chain(*read_logs(folder).values()), key=lambda entry: entry["at"])
