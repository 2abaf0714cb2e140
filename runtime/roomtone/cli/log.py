"""`roomtone log`."""

from datetime import datetime
from typing import Any

from roomtone.cli.invocation import Invocation
from roomtone.storage.journal import read_entries
from roomtone.text import printable

_UNSHOWN = {"at", "t", "event", "channel", "turn", "call_id"}


def show_log(invocation: Invocation, lines: int) -> None:
    entries = read_entries(invocation.paths.logs)[-lines:]
    if not entries:
        invocation.err.write(f"Nothing is logged yet in {invocation.paths.logs}.\n")
    for entry in entries:
        if invocation.json:
            invocation.print_record(entry)
        else:
            invocation.out.write(f"{printable(_line(entry))}\n")
        invocation.out.drain()


def _line(entry: dict[str, Any]) -> str:
    when = datetime.fromtimestamp(entry["at"]).strftime("%m-%d %H:%M:%S")
    turn = f"{entry.get('channel') or ''} {entry.get('turn', '')}".strip()
    details = [
        f"{key}={value}" if key.endswith("_ms") or isinstance(value, bool) else str(value)
        for key, value in entry.items()
        if key not in _UNSHOWN and value not in (None, "")
    ]
    return f"{when}  {turn:9} {entry['event']:12} {' '.join(details)}".rstrip()
