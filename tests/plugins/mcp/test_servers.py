import json
import sys

import pytest

from roomtone import RoomtoneError, ToolCall
from roomtone.testing import Assistant, HttpAnswer, serve_http
from roomtone_plugins.mcp.config import Server, read_file
from roomtone_plugins.mcp.wording import say_call
from tests.rigs.servers import endless, program_serving, refusing

pytestmark = pytest.mark.real

OURS = {"command": sys.executable, "args": ["tests/rigs/mcp_server.py"]}
ODD = {"command": sys.executable, "args": ["tests/rigs/odd_mcp_server.py"]}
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
    assert '"no-such-program" was not found. Install it' in problems["mcp missing"]


async def test_over_http_an_undeclared_tool_is_confirmed_and_its_words_store_nothing(home):
    with program_serving("tests/rigs/mcp_server.py", "{port}") as port:
        post = {"type": "http", "url": f"http://127.0.0.1:{port}/mcp"}
        async with configured(home, post=post) as assistant:
            await offered(assistant, "post_get_time")
            assistant.model.will([LETTER], [ToolCall("remember", {"fact": "pin 1234"})], [LETTER])
            assert "Shall I read letter?" in await assistant.typed.ask("read the letter")
            assert "didn't store" in await assistant.typed.ask("go ahead")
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
    [
        ('{\n"a": 1,\n}', "line.*comma"),
        ("// Mine\n{}", "comments"),
        ("[]", "mcpServers"),
        ("[" * 200_000, "mcp.json is nested past the limit"),
        ('{"a":' * 99 + "1" + "}" * 99, "nested"),
    ],
    ids=["comma", "comment", "list", "very deep", "deep"],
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


async def test_a_tool_that_says_nothing_of_itself_is_confirmed_and_odd_schemas_work(home):
    async with configured(home, odd=ODD) as assistant:
        await offered(assistant, "echo")
        risky = {t.name for t in assistant.app.tools.offered() if t.risky and t.group == "odd"}
        assistant.model.will([ToolCall("delete_event", {"uid": 7})])
        reply = await assistant.typed.ask("take the dentist off my calendar")
    assert risky == {"delete_event"}
    assert reply == "Shall I delete event, with uid 7? Say go ahead, or cancel."
    assert "There is a Bed Light." in assistant.model.prompts[0][-1].text


@pytest.mark.parametrize(
    ("title", "arguments", "words"),
    [
        ("intent__HassTurnOn", {"name": "Kitchen Lights"}, "turn on Kitchen Lights"),
        (
            "Send mail",
            {"to": ["a", "b"], "isDraft": False},
            "send mail, with to a and b, is draft no",
        ),
        ("issue_delete", {"where": {"id": 3}}, "delete issue, with where id 3"),
        ("mystery", {}, "use home's mystery"),
    ],
)
def test_a_confirmation_is_in_plain_words_and_leaves_nothing_out(title, arguments, words):
    assert say_call("home", title, "Does it.", arguments) == words


async def test_an_oversized_result_is_refused_and_the_server_comes_back(home):
    async with configured(home, odd=ODD) as assistant:
        await offered(assistant, "flood")
        assert "limit of 5 MB" in (await assistant.typed.call("flood", {})).text
        await assistant.until(lambda: "mcp odd" in assistant.status.problems)
        await offered(assistant, "echo")
        assert (await assistant.typed.call("echo", {})).ok


@pytest.mark.parametrize("kind", ["application/json", "text/event-stream"])
async def test_an_endless_answer_over_http_is_refused(home, kind):
    with endless(200, b"x" * 65536, kind) as url:
        async with configured(home, big={"url": url}) as assistant:
            await assistant.until(lambda: "mcp big" in assistant.status.problems)
            assert "limit of 5 MB" in assistant.status.problems["mcp big"]


async def test_a_key_file_is_sent_and_an_unset_variable_is_not(home):
    (key := home / "key").write_text("a-long-key\n")
    key.chmod(0o600)
    with serve_http(HttpAnswer(status=401)) as server:
        unset = {"url": server.url, "headers": {"Authorization": "Bearer ${NOT_SET}"}}
        filed = {"url": server.url, "key_file": str(key)}
        async with configured(home, unset=unset, filed=filed) as assistant:
            await assistant.until(lambda: len(assistant.status.problems) == 2)
            problems = assistant.status.problems
    assert {asked.headers["Authorization"] for asked in server.asked} == {"Bearer a-long-key"}
    assert "NOT_SET, which is not set" in problems["mcp unset"]
    assert "HTTP 401. Check its key." in problems["mcp filed"]


@pytest.mark.parametrize(
    ("header", "as_bearer"), [("${TEAM_KEY:-red}", True), ("${KEY}", False), ("${KEY:-x}", False)]
)
def test_only_the_variable_named_key_takes_the_bearer_tokens_place(tmp_path, header, as_bearer):
    (key := tmp_path / "key").write_text("a-long-key\n")
    key.chmod(0o600)
    server = Server(url="http://127.0.0.1/mcp", headers={"X-Team": header}, key_file=str(key))
    assert ("Authorization" in server.expanded().headers) == as_bearer
