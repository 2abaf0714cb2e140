from types import SimpleNamespace

import trio
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.keys import Keys

from roomtone_plugins.terminal import keys


async def test_escape_alone_arrives_where_the_console_is_polled(monkeypatch):
    with create_pipe_input() as console, trio.fail_after(5):
        monkeypatch.setattr(keys, "sys", SimpleNamespace(platform="win32"))
        console.send_text("\x1b")
        assert [press.key for press in await keys.Keyboard(console).read()] == [Keys.Escape]
