"""The one listening instance: its lock, and how other commands find it."""

import re
import secrets
import time
from dataclasses import dataclass

from filelock import FileLock, Timeout

from roomtone.errors import RoomtoneError
from roomtone.storage.paths import Paths, make_private_folder, write_privately

_STARTUP_SECONDS = 10


@dataclass(frozen=True)
class Address:
    port: int
    token: str

    def __repr__(self) -> str:
        return f"Address(port={self.port})"


class Instance:
    def __init__(self, paths: Paths) -> None:
        self._folder = paths.state
        self._port_file = paths.state / "port"
        self._token_file = paths.state / "token"
        self._lock = FileLock(paths.state / "instance.lock", mode=0o600)

    def claim(self) -> bool:
        """Become the listening instance, unless there is one."""
        make_private_folder(self._folder)
        try:
            self._lock.acquire(timeout=0.2)  # `find` holds the lock for a moment.
        except Timeout:
            return False
        self._port_file.unlink(missing_ok=True)
        return True

    def release(self) -> None:
        self._port_file.unlink(missing_ok=True)
        self._lock.release()

    def token(self) -> str:
        """Kept across restarts, so that clients can reconnect."""
        kept = self._token_file.read_bytes().strip() if self._token_file.exists() else b""
        if re.fullmatch(rb"[!-~]+", kept):  # Nothing else can go in a header.
            return kept.decode()
        write_privately(self._token_file, token := secrets.token_urlsafe(32))
        return token

    def publish(self, port: int) -> None:
        write_privately(self._port_file, str(port))

    def find(self) -> Address | None:
        """Only while the lock is held: after a crash, the port may be someone else's."""
        deadline = time.monotonic() + _STARTUP_SECONDS
        while self.is_held():
            if self._port_file.exists():
                return Address(int(self._port_file.read_text()), self.token())
            if time.monotonic() > deadline:
                raise RoomtoneError("Roomtone is running, but its API is not. See `roomtone log`.")
            time.sleep(0.05)
        return None

    def is_held(self) -> bool:
        if not self._folder.exists():
            return False
        try:
            with self._lock.acquire(timeout=0.03, poll_interval=0.01):
                return False
        except Timeout:
            return True
