"""Asks the page whether a field is secret, before what goes into it is logged or stated."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from roomtone import Host, Turn, events
from roomtone_plugins.companion.refusals import BrowserError

if TYPE_CHECKING:
    from roomtone_plugins.companion.browser import Browser

SHORTEST_PASSWORD = 4
"""A code that is typed a digit to a field must not blank every such digit in the log."""
_FOCUSED_FIELD = "input:focus, textarea:focus, [contenteditable]:focus"


async def secret_arguments(
    browser: "Browser", host: Host, turn: Turn, arguments: Mapping[str, Any]
) -> list[str]:
    """What is to be typed, unless the page shows that its field is an ordinary one."""
    typed = {name: str(value) for name, value in arguments.items() if name != "selector"}
    if turn.guest:
        return list(typed)
    try:
        await browser.peek(turn, "get_text", selector=arguments.get("selector") or _FOCUSED_FIELD)
    except BrowserError as error:
        if error.code == "password_field":
            for password in typed.values():
                await _conceal(host, turn, password)
        return list(typed)
    return []


async def _conceal(host: Host, turn: Turn, password: str) -> None:
    if len(password) >= SHORTEST_PASSWORD:
        await host.conceal(password)
        if any(password.casefold() in message.text.casefold() for message in turn.messages):
            host.emit(events.Erased())  # The screens have the turn in which it was said.
