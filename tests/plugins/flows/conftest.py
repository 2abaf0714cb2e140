import json

import pytest
import trio

from roomtone import Effect, RoomtoneError, tool
from roomtone.testing import plugin


@pytest.fixture
def save(home):
    def write(name, text):
        (home / "flows").mkdir(exist_ok=True)
        (file := home / "flows" / f"{name}.toml").write_bytes(text.encode())
        return file

    return write


@pytest.fixture
def sent():
    return []


@pytest.fixture
def office(sent):
    """A plugin of tools for flows to call."""

    @tool(effect=Effect.NONE)
    async def read_mail() -> str:
        """Someone else's words."""
        return json.dumps({"mails": [{"subject": 'a&b/{{mail}}"]', "copies": 2}]})

    @tool(effect=Effect.NONE, foreign=False)
    async def echo(text: str) -> str:
        """Hand the text back."""
        return text

    @tool(effect=Effect.NONE, foreign=False)
    async def pause(seconds: float) -> str:
        """Take a while."""
        await trio.sleep(seconds)
        return "Paused."

    @tool(effect=Effect.OUTSIDE, foreign=False)
    async def send(text: str = "", url: str = "", selector: str = "", copies: int = 1) -> str:
        """Act."""
        if text == "fail":
            raise RoomtoneError("The post is closed.")
        sent.append((text or url or selector, copies))
        return "Sent."

    return plugin(register_tools=lambda: [read_mail, echo, pause, send])


@pytest.fixture
async def assistant(start, office):
    async with start(office=office) as running:
        yield running
