"""What every command shares: `--set`, `--json`, its output, and how it ends."""

import io
import json
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

import click

from roomtone.cli.outlet import Outlet
from roomtone.errors import (
    ConflictError,
    MisuseError,
    NotFoundError,
    RoomtoneError,
    describe,
    root_cause,
    without_secrets,
)
from roomtone.events import Event
from roomtone.storage.paths import Paths
from roomtone.text import printable

if TYPE_CHECKING:
    from roomtone.loading.configuration import Configuration

Ts = TypeVarTuple("Ts")
F = TypeVar("F", bound=Callable[..., Any])

_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class Invocation:
    def __init__(self) -> None:
        self.json = False
        self.overrides: list[str] = []
        self.out = Outlet(sys.stdout)
        self.err = Outlet(sys.stderr)
        self.paths = Paths.of_user()
        self.signal: int | None = None
        self.runs_until_told = False
        """A signal is this command's normal end, not a failure."""

    @cached_property
    def configuration(self) -> "Configuration":
        from roomtone.loading.configuration import Configuration

        return Configuration.load(self.paths, self.overrides)

    async def read_line(self, longest: int = 4096) -> str:
        import trio

        read = partial(self._stdin.readline, longest)
        try:
            return await trio.to_thread.run_sync(read, abandon_on_cancel=True)
        except UnicodeDecodeError:
            raise MisuseError("Standard input is not UTF-8 text. Save it as UTF-8.") from None

    async def read_request(self) -> str:
        """The next line of standard input that is not blank, or "" at its end."""
        from roomtone.exchange import LONGEST_REQUEST, checked_request

        while line := await self.read_line(LONGEST_REQUEST + 1):
            if line.strip():
                return checked_request(line.removesuffix("\n"))
        return ""

    @cached_property
    def _stdin(self) -> io.TextIOWrapper:
        # Unbuffered: a thread left waiting in a buffered read would hold up the exit.
        return io.TextIOWrapper(io.FileIO(0, closefd=False), "utf-8-sig")

    def print_record(self, record: dict[str, Any]) -> None:
        self.out.write(without_secrets(json.dumps(record, default=str)) + "\n")

    def report(self, event: str, text: str, /, **fields: object) -> None:
        """A command's result: the fields under `--json`, and otherwise the text."""
        if self.json:
            self.print_record({"event": event, "t": Event().t, **fields})
        else:
            self.out.write(f"{printable(without_secrets(text))}\n")

    def run(self, command: Callable[["Invocation", *Ts], Awaitable[None]], *arguments: *Ts) -> None:
        """Run an async command. A signal cancels it, so that every clean-up runs."""
        import trio

        async def cancel_on_signal(
            scope: trio.CancelScope, task_status: trio.TaskStatus[None]
        ) -> None:
            with trio.open_signal_receiver(*_ENDING_SIGNALS) as signals:
                task_status.started()
                self.signal = await anext(signals)
                scope.cancel()
                await trio.sleep_forever()

        async def main() -> None:
            scope = trio.CancelScope()
            async with trio.open_nursery() as nursery:
                await nursery.start(cancel_on_signal, scope)
                with scope:
                    await command(self, *arguments)
                nursery.cancel_scope.cancel()

        if self.overrides:
            self.configuration  # noqa: B018 - a misspelt --set is refused even where it is not used
        trio.run(main)


def common_options(command: F) -> F:
    def add_overrides(context: click.Context, _: click.Parameter, values: tuple[str, ...]) -> None:
        context.ensure_object(Invocation).overrides += values

    def use_json(context: click.Context, _: click.Parameter, given: bool) -> None:
        context.ensure_object(Invocation).json |= given

    with_json = click.option(
        "--json",
        is_flag=True,
        expose_value=False,
        callback=use_json,
        help="Print one JSON object a line.",
    )
    with_set = click.option(
        "--set",
        multiple=True,
        metavar="KEY=VALUE",
        expose_value=False,
        callback=add_overrides,
        help="Override a setting.",
    )
    return with_set(with_json(command))


def pass_invocation(command: Callable[..., None]) -> Callable[..., None]:
    return common_options(click.make_pass_decorator(Invocation, ensure=True)(command))


def report_failures(cli: click.Command) -> int:
    """Run the command line. Returns its exit code."""
    logging.getLogger().addHandler(logging.NullHandler())  # Tracebacks go to the log file only.
    logging.captureWarnings(True)
    logging.getLogger("roomtone").setLevel(logging.INFO)
    invocation = Invocation()
    code = 0
    try:
        cli.main(prog_name="roomtone", obj=invocation, standalone_mode=False)
    except click.ClickException as error:
        error.show()
        code = error.exit_code
    except click.Abort:
        invocation.signal = signal.SIGINT
    except Exception as error:
        if not isinstance(cause := root_cause(error), RoomtoneError | OSError):
            raise
        invocation.err.write(f"roomtone: {printable(describe(cause))}\n")
        if invocation.json:
            invocation.report("error", "", text=describe(cause))
        misused = isinstance(cause, MisuseError) and not isinstance(
            cause, ConflictError | NotFoundError
        )
        code = 2 if misused else 1
    finally:
        for outlet in (invocation.out, invocation.err):
            outlet.drain(1 if invocation.signal else None)
    return code or int(invocation.signal is not None and not invocation.runs_until_told)
