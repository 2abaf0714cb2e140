"""Takes what was deleted, or has turned out to be secret, out of the logs. All of it blocks."""

import json
import math
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from roomtone.storage.paths import write_privately
from roomtone.text import search_words

Entry = dict[str, Any]

ALWAYS = (-math.inf, math.inf)


@dataclass(frozen=True)
class Traces:
    """What marks a turn as one to take out. See `Host.erase`."""

    words: Collection[str] = ()
    sentences: Collection[str] = ()
    channel: str = ""
    during: tuple[float, float] = ALWAYS
    texts: Collection[str] = ()


def read_logs(folder: Path) -> dict[Path, list[Entry]]:
    return {path: _read(path) for path in folder.glob("*.jsonl*")}


def erase(folder: Path, traces: Traces) -> None:
    words = set(search_words(" ".join(traces.words)))
    sentences = {tuple(search_words(sentence)) for sentence in traces.sentences} - {()}
    start, end = (round(moment, 4) for moment in traces.during)

    def tells(entry: Entry) -> bool:
        if entry.get("channel") == traces.channel and start <= entry["at"] < end:
            return True
        said = search_words(f"{entry.get('text', '')} {entry.get('arguments', '')}")
        return not words.isdisjoint(said) or tuple(said) in sentences

    def run_began(entry: Entry) -> float:
        return float(entry["at"] - entry["t"])

    def of_a_telling_turn(entry: Entry) -> bool:
        runs = telling_turns.get(entry.get("turn"), ())  # Each run numbers its turns afresh.
        return any(abs(run_began(entry) - run) < 0.25 for run in runs)

    files = read_logs(folder)
    telling_turns: dict[int | None, list[float]] = {}
    for entry in chain(*files.values()):
        if "turn" in entry and tells(entry):
            telling_turns.setdefault(entry["turn"], []).append(run_began(entry))
    for path, entries in files.items():
        _write(path, [entry for entry in entries if not (tells(entry) or of_a_telling_turn(entry))])
    if words or (sentences and telling_turns):
        _delete_audio(folder)


def blank(folder: Path, secret: str) -> None:
    """Every turn stays, without the secret."""
    pattern = re.compile(rf"(?<!\w){re.escape(secret)}(?!\w)", re.IGNORECASE)
    for path, entries in read_logs(folder).items():
        changed = set[str]()
        for entry in entries:
            for key in entry.keys() & {"text", "arguments", "error"}:
                blanked = map_text(lambda text: pattern.sub("***", text), entry[key])
                if blanked != entry[key]:
                    entry[key] = blanked
                    changed.add(entry["event"])
        if changed:
            _write(path, entries)
        if "heard" in changed:
            _delete_audio(folder)


def map_text(change: Callable[[str], str], value: Any) -> Any:
    """A JSON value with each string in it changed."""
    match value:
        case str():
            return change(value)
        case list():
            return [map_text(change, item) for item in value]
        case dict():
            return {key: map_text(change, item) for key, item in value.items()}
    return value


def _read(path: Path) -> list[Entry]:
    entries = []
    for line in path.read_bytes().splitlines():
        with suppress(ValueError):  # A crash or a full disk can leave half a line.
            entries.append(json.loads(line))
    return entries


def _write(path: Path, entries: list[Entry]) -> None:
    write_privately(path, "".join(json.dumps(entry) + "\n" for entry in entries))


def _delete_audio(folder: Path) -> None:
    """Nothing tells which clip holds which words."""
    for clip in folder.glob("*.wav"):
        clip.unlink()
