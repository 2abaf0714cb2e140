"""The file in which `build run` records each event, for whichever assistant reads it next.

The runner holds a lock for as long as it lives. The system frees that however the runner ends, so
a free lock on an unfinished journal means that nothing more will come. All of it blocks.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from roomtone_plugins.meetings.forms import BuildEvent


class Entry(BaseModel):
    at: float
    event: BuildEvent


class Journal:
    def __init__(self, folder: Path, build_id: str) -> None:
        self._file = folder / f"{build_id}.journal"
        self._lock_file = folder / f"{build_id}.lock"

    @staticmethod
    def build_ids(folder: Path) -> list[str]:
        return [file.stem for file in folder.glob("*.journal")]

    @contextmanager
    def writing(self) -> Iterator[Callable[[BuildEvent], None]]:
        """Gives the function that appends an event."""

        def append(event: BuildEvent) -> None:
            line = Entry(at=time.time(), event=event).model_dump_json(exclude_defaults=True)
            # The leading newline ends any line that a full disk cut short.
            file.write(f"\n{line}\n".encode())
            os.fsync(file.fileno())

        with self._lock():
            self._file.touch(mode=0o600, exist_ok=False)
            with self._file.open("ab", buffering=0) as file:
                yield append

    def has_writer(self) -> bool:
        try:
            with self._lock():
                return False
        except Timeout:
            return True

    def entries_from(self, offset: int) -> dict[int, Entry | None]:
        """Each whole line, by the offset of its end. A damaged one is None."""
        entries: dict[int, Entry | None] = {}
        # Another process may have read it to its end, and deleted it.
        with suppress(FileNotFoundError), self._file.open("rb") as file:
            file.seek(offset)
            for line in takewhile(lambda line: line.endswith(b"\n"), file):
                offset += len(line)
                if line.strip():
                    entries[offset] = None
                    with suppress(ValidationError):
                        entries[offset] = Entry.model_validate_json(line)
        return entries

    def delete(self) -> None:
        self._file.unlink(missing_ok=True)
        self._lock_file.unlink(missing_ok=True)

    def _lock(self) -> FileLock:
        return FileLock(self._lock_file, timeout=0, mode=0o600)
