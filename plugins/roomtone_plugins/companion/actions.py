"""The sixteen actions as tools. The extension's actions.js carries them out."""

import base64
import re
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import trio
from pydantic import Field

from roomtone import Effect, Host, Tool, Turn, tool, write_privately
from roomtone_plugins.companion.passwords import secret_arguments
from roomtone_plugins.companion.refusals import BrowserError

if TYPE_CHECKING:
    from roomtone_plugins.companion.browser import Browser

GROUP = "browser"
_CHECK = "I don't know whether that happened. Please check."
_CONTROL = re.compile(r'^@\S+ (\w+) "([^"]*)"', re.MULTILINE)
_CLICKED = {"button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"}

Selector = Annotated[str, Field(min_length=1, max_length=4000)]
OptionalSelector = Annotated[str, Field(max_length=4000)]
Words = Annotated[str, Field(min_length=1, max_length=2000)]


def make_tools(browser: "Browser", host: Host) -> dict[str, Tool]:
    """By action. Their results are foreign and private, as a tool's are by default."""
    tools = [*_reading_tools(browser, host), *_acting_tools(browser, host)]
    return {t.name: replace(t, name=f"{GROUP}_{t.name}", group=GROUP) for t in tools}


def _reading_tools(browser: "Browser", host: Host) -> list[Tool]:
    act, reads = browser.act, tool(effect=Effect.NONE)

    @reads
    async def snapshot(turn: Turn) -> str:
        """Outline the shared page, with an @reference for each link, button and field."""
        return await act(turn, "snapshot")

    @reads
    async def find(turn: Turn, query: Words) -> str:
        """Find a link, button, field or text on the page by its words. Gives @references."""
        return await act(turn, "find", query=query)

    @reads
    async def get_text(turn: Turn, selector: OptionalSelector = "") -> str:
        """Read the shared page, or one element."""
        return await act(turn, "get_text", selector=selector)

    @reads
    async def get_title(turn: Turn) -> str:
        """The page's title."""
        return await act(turn, "get_title")

    @reads
    async def get_url(turn: Turn) -> str:
        """The page's address."""
        return await act(turn, "get_url")

    @reads
    async def is_visible(turn: Turn, selector: Selector) -> str:
        """Whether an element is shown."""
        return await act(turn, "is_visible", selector=selector)

    @reads
    async def scroll(turn: Turn, x: int = 0, y: int | None = None) -> str:
        """Scroll the page by pixels, or down one screen."""
        return await act(turn, "scroll", x=x, y=y)

    @reads
    async def wait(
        turn: Turn,
        selector: OptionalSelector = "",
        duration_ms: Annotated[int, Field(ge=0, le=15_000)] = 0,
    ) -> str:
        """Wait for an element to show, or for a time."""
        return await act(turn, "wait", selector=selector, duration_ms=duration_ms or None)

    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def screenshot(
        turn: Turn, selector: OptionalSelector = "", full_page: bool = False
    ) -> str:
        """Save a picture of the page. Gives its path."""
        picture = await act(turn, "screenshot", selector=selector, full_page=full_page)
        return str(await trio.to_thread.run_sync(_keep, picture, host.data_folder))

    return [snapshot, find, get_text, get_title, get_url, is_visible, scroll, wait, screenshot]


def _acting_tools(browser: "Browser", host: Host) -> list[Tool]:
    """Their effect is outside, as a tool's is by default."""

    async def act(turn: Turn, action: str, **options: object) -> str:
        browser.require_same_tab(turn)
        try:
            return await browser.act(turn, action, **options)
        except BrowserError as error:
            if not error.leaves_doubt:
                raise
            turn.end_with(doubt := f"{error.sentence} {_CHECK}")  # A model would try again.
            raise BrowserError(error.code, doubt) from None

    @tool(phrase=lambda url: f"go to {url} in the shared tab")
    async def open(turn: Turn, url: Words) -> str:
        """Go to an address of a shared site."""
        return await act(turn, "open", url=url)

    @tool(phrase=lambda selector: f"click {selector} on the page")
    async def click(turn: Turn, selector: Selector) -> str:
        """Click a link, button or checkbox on the page. Give its words, @reference or CSS."""
        return await act(turn, "click", selector=selector)

    @tool(phrase=lambda selector: f"point at {selector} on the page")
    async def hover(turn: Turn, selector: Selector) -> str:
        """Point at an element."""
        return await act(turn, "hover", selector=selector)

    @tool(phrase=lambda selector, value: f'set {selector} on the page to "{value}"')
    async def fill(
        turn: Turn, selector: Selector, value: Annotated[str, Field(max_length=20_000)]
    ) -> str:
        """Put a value in a field of the form on the page. Give its label, @reference or CSS."""
        return await act(turn, "fill", selector=selector, value=value)

    @tool(phrase=lambda text, selector: f'type "{text}" into {selector or "the page"}')
    async def type(
        turn: Turn,
        text: Annotated[str, Field(min_length=1, max_length=500)],
        selector: OptionalSelector = "",
    ) -> str:
        """Type key by key, after what a field holds."""
        return await act(turn, "type", text=text, selector=selector)

    @tool(phrase=lambda key: f"press {key} on the page")
    async def press(turn: Turn, key: Annotated[str, Field(min_length=1, max_length=40)]) -> str:
        """Press a key, such as Enter or Control+A."""
        return await act(turn, "press", key=key)

    @tool(phrase=lambda: "close the shared tab")
    async def close(turn: Turn) -> str:
        """Close the shared tab."""
        return await act(turn, "close")

    guarded = partial(replace, secrets=partial(secret_arguments, browser, host))
    fields, others = (partial(_labels, browser, fillable=each) for each in (True, False))
    click, fill = replace(click, objects=others), replace(fill, objects=fields)
    return [open, click, hover, guarded(fill), guarded(type), press, close]


async def _labels(browser: "Browser", turn: Turn, *, fillable: bool) -> list[str]:
    """The names of the page's controls, which tie "send the claim" to a page with that button."""
    controls = _CONTROL.findall(await browser.peek(turn, "snapshot"))
    return [label for role, label in controls if (role in _CLICKED) != fillable]


def _keep(picture: str, folder: Path) -> Path:
    file = folder / f"screenshot-{datetime.now():%Y%m%d-%H%M%S-%f}.png"
    write_privately(file, base64.b64decode(picture))
    return file
