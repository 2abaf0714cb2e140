import json
import sys

import pytest

from roomtone import RoomtoneError, ToolCall
from roomtone.testing import Assistant
from roomtone_plugins.mcp.config import read_file
from tests.rigs.servers import program_serving, refusing

pytestmark = pytest.mark.real

OURS = {"command": sys.executable, "args": ["tests/rigs/mcp_server.py"]}
LETTER = ToolCall("read_letter", {})


def configured(home, *settings, **servers):
    (home / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return Assistant(home, *settings).running()


async def offered(assistant, name):
    await assistant.until(lambda: name in [t.name for t in assistant.app.tools.offered()])


async def test_the_real_time_server_is_called_and_dead_servers_cost_only_their_tools(home):
    servers = {
        "time": {"command": sys.executable, "args": ["-m", "mcp_server_time"]},
        "missing": {"command": "no-such-program"},
        "mute": {"command": "sleep", "args": [1000]},
        "wrong": {"args": []},
    }
    with refusing() as nowhere:
        async with configured(home, **servers, down={"url": nowhere}) as assistant:
            await offered(assistant, "get_current_time")
            assistant.model.will(
                [ToolCall("get_current_time", {"timezone": "Asia/Tokyo"})], "Late."
            )
            assert await assistant.typed.ask("is my cousin in Tokyo likely to be asleep") == "Late."
            problems = assistant.status.problems
    result = assistant.model.prompts[-1][-1]
    assert "+09:00" in result.text
    assert result.foreign
    assert set(problems) == {"mcp missing", "mcp wrong", "mcp down"}


async def test_over_http_an_undeclared_tool_counts_as_acting_and_its_words_store_nothing(home):
    with program_serving("tests/rigs/mcp_server.py", "{port}") as port:
        post = {"type": "http", "url": f"http://127.0.0.1:{port}/mcp"}
        async with configured(home, post=post) as assistant:
            await offered(assistant, "post_get_time")
            assistant.model.will([LETTER], [ToolCall("remember", {"fact": "pin 1234"})], [LETTER])
            assert "didn't store" in await assistant.typed.ask("read the letter")
            assert "Shall I read letter?" in await assistant.typed.ask("read it once more")
            assert "haven't told me" in await assistant.typed.ask("what do you remember")


async def test_a_server_that_dies_mid_call_is_not_retried_and_comes_back(home, monkeypatch):
    monkeypatch.setenv("ENDING", "Love.")
    post = OURS | {"env": {"LETTER_ENDING": "${ENDING}"}}
    async with configured(home, "tools.trusted=post", post=post) as assistant:
        await offered(assistant, "read_letter")
        assistant.model.will([ToolCall("send_and_die", {})], [LETTER], [LETTER], "Read.")
        assert "don't know whether" in await assistant.typed.ask("send it")
        await assistant.until(lambda: "mcp post" in assistant.status.problems)
        await offered(assistant, "read_letter")
        assert await assistant.typed.ask("read it twice") == "Read."
    assert assistant.model.prompts[-1][-1].text.endswith("Love.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_another_program_reads_as_it_is(tmp_path, encoding):
    text = '{"theme": 1, "MCPServers":\r\n{"é": {"Command": "x", "env": {"N": 1}, "timeout": 5}}}'
    (tmp_path / "mcp.json").write_text(text, encoding)
    (server,) = read_file(tmp_path / "mcp.json").values()
    assert (server.command, server.env["N"].get_secret_value()) == ("x", "1")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [('{\n"a": 1,\n}', "line.*comma"), ("// Mine\n{}", "comments"), ("[]", "mcpServers")],
)
def test_a_broken_file_is_explained(tmp_path, text, complaint):
    (tmp_path / "mcp.json").write_text(text)
    with pytest.raises(RoomtoneError, match=complaint):
        read_file(tmp_path / "mcp.json")


def test_the_settings_never_show_a_servers_secrets(roomtone, home):
    (home / "settings.toml").write_text('[mcp.servers.a]\ncommand = "x"\nenv.KEY = "hunter2"')
    shown = roomtone("config").stdout
    assert "KEY" in shown
    assert "hunter2" not in shown
