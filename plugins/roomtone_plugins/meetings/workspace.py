"""Reading and writing a build's files, and never anything outside its folder. All of it blocks."""

import hashlib
import os
import stat
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from roomtone import ConflictError, MisuseError, NotFoundError, write_privately

MOST_FILES = 500
MOST_FOLDERS = 2000
LONGEST_SOURCE = 100_000
_NOT_SOURCE = {"node_modules", "__pycache__", "venv"}


class InTheWayError(ConflictError):
    def __init__(self, paths: list[str]) -> None:
        super().__init__(f"Saving would replace your {' and '.join(paths)}.")
        self.paths = paths


def listing(workspace: Path) -> list[str]:
    """Hidden files are left out: they hold keys more often than code."""
    return list(islice(_walk(workspace), MOST_FILES))


def read(workspace: Path, name: str) -> str:
    """The beginning of a text file that `listing` could give."""
    if name not in listing(workspace):
        raise NotFoundError(f"There is no file {name!r} in the workspace.")
    with _inside(workspace, name).open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(LONGEST_SOURCE)
    return "" if "\0" in text else text


def save(
    workspace: Path, files: Mapping[str, str], ours: Mapping[str, str], *, replace: bool
) -> dict[str, str]:
    """Write the files, unless one of the user's is in the way. Returns the new digests.

    `ours` holds the digests from earlier saves. A file that has changed since is the user's.
    """
    paths = {name: _inside(workspace, name) for name in files}
    digests = {name: _digest(text.encode()) for name, text in files.items()}
    present = {name: path for name, path in paths.items() if path.exists()}
    if odd := [name for name, path in present.items() if not path.is_file()]:
        raise ConflictError(f"{odd[0]} is not a plain file, so nothing was saved.")
    theirs = [
        name
        for name, path in present.items()
        if _digest(path.read_bytes()) not in {digests[name], ours.get(name)}
    ]
    if theirs and not replace:
        raise InTheWayError(theirs)
    for name, path in paths.items():
        _write(path, files[name])
    return digests


def _walk(workspace: Path) -> Iterator[str]:
    for folder, subfolders, names in islice(os.walk(workspace), MOST_FOLDERS):
        subfolders[:] = sorted(filter(_is_shown, subfolders))
        for path in (Path(folder, name) for name in sorted(filter(_is_shown, names))):
            if os.access(path, os.R_OK) and path.is_file() and not path.is_symlink():
                yield path.relative_to(workspace).as_posix()


def _is_shown(name: str) -> bool:
    return name.isprintable() and not name.startswith(".") and name not in _NOT_SOURCE


def _inside(workspace: Path, name: str) -> Path:
    path = Path(os.path.realpath(workspace / name))
    if Path(os.path.realpath(workspace)) not in path.parents:
        raise MisuseError(f"{name} leads out of the workspace, so it was left alone.")
    return path


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, text: str) -> None:
    """Whole or not at all. What is new is owner-only, and what is replaced keeps its mode."""
    mode = path.stat().st_mode if path.exists() else None
    write_privately(path, text)
    if mode is not None:
        path.chmod(stat.S_IMODE(mode))
