"""Shows the events of a command that ends by itself."""

from typing import TYPE_CHECKING, Any, TextIO, cast

from roomtone.cli.invocation import Invocation
from roomtone.storage.settings import KERNEL_TABLES
from roomtone.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

Record = dict[str, Any]


def _is_engine(part: str) -> bool:
    """A command that needs a failed engine ends with that error, which is not to be said twice."""
    return part.removeprefix("remote ") in KERNEL_TABLES


class Printer:
    """Under `--json`, every event. Otherwise the answer on stdout and the rest on stderr."""

    def __init__(self, invocation: Invocation, *, dialogue: bool) -> None:
        self.context: Record = {}
        """Fields that are added to each turn event."""
        self.failure = ""
        """Why the latest failed turn failed."""
        self._invocation = invocation
        self._dialogue = dialogue
        self._mid_line = False
        self._progress: Progress | None = None
        self._bars: dict[str, TaskID] = {}

    def show(self, record: Record) -> None:
        if record["event"] == "turn_done" and record["error"]:
            self.failure = record["error"]
        if self._invocation.json:
            self._invocation.print_record(record | self.context if "turn" in record else record)
            return
        match record:
            case {"event": "reply", "text": text}:
                gap = "" if text.startswith("\n") else " "
                self._write(gap if self._mid_line else "  < " * self._dialogue, text)
                self._mid_line = True
            case {"event": "turn_done"} if self._mid_line:
                self._write("\n")
                self._mid_line = False
            case {"event": "wake"} if self._dialogue:
                self._write("  (heard its name)\n")
            case {"event": "heard", "text": text} if self._dialogue:
                self._write("  > ", text, "\n")
            case {"event": "ignored", "reason": reason, "text": text} if self._dialogue:
                self._write(f"  (ignored: {reason.replace('_', ' ')}) {text}".rstrip(), "\n")
            case {"event": "notice", "text": text}:
                self._invocation.err.write(f"{printable(text)}\n")
            case {"event": "health", "state": "failed", "part": part} if not _is_engine(part):
                self._invocation.err.write(f"{printable(record['reason'])}\n")
            case {"event": "download"} if self._invocation.err.isatty():
                self._show_download(record)

    def _write(self, *parts: str) -> None:
        self._invocation.out.write(printable("".join(parts)))

    def _show_download(self, record: Record) -> None:
        from rich import progress
        from rich.console import Console

        if self._progress is None:
            self._progress = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.DownloadColumn(),
                console=Console(file=cast(TextIO, self._invocation.err)),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._progress.start()
        name = record["name"]
        if name not in self._bars:
            self._bars[name] = self._progress.add_task(name, total=record["total"])
        self._progress.update(self._bars[name], completed=record["done"])
        if record["finished"]:
            self._progress.remove_task(self._bars.pop(name))
        if not self._bars:
            self._progress.stop()
            self._progress = None
