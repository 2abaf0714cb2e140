"""Where plugins come from: entry points, and single files in the user's plugin folder."""

import importlib.util
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.machinery import SourceFileLoader
from importlib.metadata import entry_points
from pathlib import Path

from roomtone.errors import RoomtoneError


@dataclass(frozen=True)
class Loader:
    source: str
    load: Callable[[], object]

    def __call__(self) -> object:
        return self.load()


def installed(group: str = "roomtone") -> dict[str, Loader]:
    loaders: dict[str, Loader] = {}
    entries = entry_points(group=group)
    packages = {dist: dist.name if dist else "" for dist in {entry.dist for entry in entries}}
    # Built-ins go first, so that in a clash of names it is the other plugin that fails.
    for entry in sorted(entries, key=lambda e: (packages[e.dist] != "roomtone", e.name)):
        _add(loaders, entry.name, Loader(packages[entry.dist], entry.load))
    return loaders


def discover(folder: Path) -> dict[str, Loader]:
    loaders = installed()
    for file in sorted(folder.glob("[!._]*.[pP][yY]")):
        _add(loaders, file.stem, Loader(str(file), partial(_import, file)))
    return loaders


def plugin_name(written: str) -> str:
    return "_".join(written.lower().replace("-", " ").split())


def _add(loaders: dict[str, Loader], written: str, loader: Loader) -> None:
    name = plugin_name(written)

    def refuse() -> object:
        raise RoomtoneError(f"{loaders[name].source} has a plugin named {name}. Rename this one.")

    if name in loaders:  # It would be handed the other's settings and tables.
        loaders[f"{name} from {Path(loader.source).name}"] = Loader(loader.source, refuse)
    else:
        loaders[name] = loader


def _import(file: Path) -> object:
    name = f"roomtone_file_{file.stem}"
    loader = SourceFileLoader(name, str(file))
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
