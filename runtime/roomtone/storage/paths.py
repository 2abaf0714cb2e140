"""Where things are kept, and how they are written."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


def _model_cache() -> Path:
    return platformdirs.user_cache_path("roomtone") / "models"


@dataclass(frozen=True)
class Paths:
    settings: Path
    state: Path
    models: Path = field(default_factory=_model_cache)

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
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def write_privately(path: Path, text: str) -> None:
    """Replace the file whole or not at all. Only its owner can read it."""
    path = path.resolve()  # A settings file is often a link into a dotfiles repository.
    make_private_folder(path.parent)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        Path(draft).unlink(missing_ok=True)
