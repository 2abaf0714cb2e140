from collections.abc import Awaitable, Callable
from typing import TextIO

from roomtone import Controls, hookimpl


@hookimpl
def register_view() -> Callable[[Controls, TextIO | None], Awaitable[None]]:
    async def view(controls: Controls, output: TextIO | None) -> None:
        from roomtone_plugins.terminal.view import View

        await View(controls, output).run()

    return view
