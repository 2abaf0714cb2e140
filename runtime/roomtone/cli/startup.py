"""Makes the app that a command runs in its own process."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from roomtone.app import App, Mode
from roomtone.cli.invocation import Invocation
from roomtone.host import Host
from roomtone.protocols import Speaker
from roomtone.storage.journal import Journal


@contextmanager
def make_app(invocation: Invocation, mode: Mode, speaker: Speaker | None = None) -> Iterator[App]:
    if mode is Mode.REHEARSAL:
        with tempfile.TemporaryDirectory(prefix="roomtone-") as throwaway:
            paths = replace(invocation.paths, state=Path(throwaway))
            yield App(replace(invocation.configuration, paths=paths), mode, Host, speaker)
        return
    with Journal(invocation.paths.logs).open() as journal:
        app = App(invocation.configuration, mode, Host, speaker)
        app.bus.observe(journal.note)
        app.journal = journal
        yield app
