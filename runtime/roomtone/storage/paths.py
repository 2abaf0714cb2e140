"""Where things are kept, and how they are written."""

import os
import stat
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


def model_cache() -> Path:
    return platformdirs.user_cache_path("roomtone") / "models"


@dataclass(frozen=True)
class Paths:
    settings: Path
    state: Path
    models: Path = field(default_factory=model_cache)

    @classmethod
    def of_user(cls) -> "Paths":
        if home := os.environ.get("ROOMTONE_HOME"):
            return cls.under(Path(home).expanduser().absolute())
        settings = platformdirs.user_config_path("roomtone") / "settings.toml"
        return cls(settings, platformdirs.user_data_path("roomtone"))

    @classmethod
    def under(cls, home: Path) -> "Paths":
        return cls(home / "settings.toml", home)

    @property
    def database(self) -> Path:
        return self.state / "roomtone.db"

    @property
    def plugins(self) -> Path:
        return self.settings.parent / "plugins"

    @property
    def logs(self) -> Path:
        return self.state / "logs"


def make_private_folder(folder: Path) -> None:
    """Any missing folders above it are owner-only too."""
    for each in [*(above for above in reversed(folder.parents) if not above.exists()), folder]:
        each.mkdir(mode=0o700, exist_ok=True)


def make_all_private(paths: Paths, plugins: Iterable[str]) -> None:
    """Make Roomtone's files owner-only, as those of a restored backup may not be.

    `ROOMTONE_HOME` may hold other things, so only what is known to be Roomtone's is touched.
    """
    state = paths.state
    with suppress(OSError):
        is_all_ours = state != paths.settings.parent
        folders = [paths.logs, state / "rooms"]
        for folder in filter(Path.is_dir, (state / name for name in plugins)):
            if is_all_ours or not folder.stat().st_mode & 0o077:
                folders.append(folder)
        files = [*state.glob("roomtone.*db*"), state / "token", state / "port"]
        for path in [*[state] * is_all_ours, *folders, *files]:
            _close_to_others(path)
        for folder in folders:
            for parent, inner, names in os.walk(folder):
                for name in inner + names:
                    _close_to_others(Path(parent, name))


def _close_to_others(path: Path) -> None:
    with suppress(OSError):
        if (mode := path.lstat().st_mode) & 0o077 and not stat.S_ISLNK(mode):
            path.chmod(stat.S_IMODE(mode) & ~0o077)


def write_privately(path: Path, text: str | bytes) -> None:
    """Replace the file whole or not at all. Only its owner can read it."""
    path = path.resolve()  # A settings file is often a link into a dotfiles repository.
    make_private_folder(path.parent)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(text.encode() if isinstance(text, str) else text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        Path(draft).unlink(missing_ok=True)
