"""Runs `roomtone --json` as a user would, and follows its events. Private."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import httpx

Record = dict[str, Any]


class RunningAssistant:
    def __init__(
        self, *settings: str, env: Mapping[str, str] = {}, stdin: int = subprocess.DEVNULL
    ) -> None:
        self.events: list[Record] = []
        self._home = tempfile.TemporaryDirectory(prefix="roomtone-")
        self.env = {**os.environ, "ROOMTONE_HOME": self._home.name, **env}
        overrides = [f"--set={setting}" for setting in ("server.port=0", *settings)]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "roomtone", "--json", *overrides],
            env=self.env,
            stdin=stdin,
            stdout=subprocess.PIPE,
        )
        self._seen = 0
        self._ended = False
        self._arrival = threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self._home.cleanup()

    def expect(self, *names: str, timeout: float = 60) -> Record:
        """The next event with one of these names, after the one that was last returned."""

        def found() -> int | None:
            unseen = range(self._seen, len(self.events))
            return next((i for i in unseen if self.events[i]["event"] in names), None)

        with self._arrival:
            self._arrival.wait_for(lambda: found() is not None or self._ended, timeout)
            if (index := found()) is None:
                raise TimeoutError(
                    f"No {' or '.join(names)} event. The latest: {self.events[-12:]}"
                )
            self._seen = index + 1
            return self.events[index]

    def skip(self) -> int:
        """Expect nothing that has already happened. Returns how many events there have been."""
        self._seen = len(self.events)
        return self._seen

    def named(self, name: str, since: int = 0) -> list[Record]:
        return [event for event in self.events[since:] if event["event"] == name]

    def post(self, route: str, **body: object) -> Any:
        """Call its API, which is quicker than a command."""
        home = Path(self.env["ROOMTONE_HOME"])
        return httpx.post(
            f"http://127.0.0.1:{(home / 'port').read_text()}/api/{route}",
            headers={"Authorization": f"Bearer {(home / 'token').read_text()}"},
            json=body,
            trust_env=False,
            verify=False,
        ).json()

    def command(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, "-m", "roomtone", *arguments],
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                with self._arrival:
                    self.events.append(json.loads(line))
                    self._arrival.notify_all()
        with self._arrival:
            self._ended = True
            self._arrival.notify_all()
