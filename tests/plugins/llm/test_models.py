import json
from contextlib import aclosing, asynccontextmanager

import httpx
import pytest
import trio

from roomtone import Message, RoomtoneError, ToolCall, WebService, read_key
from roomtone.testing import Assistant, HttpAnswer, serve_http
from roomtone.testing.engines import ScriptedModel
from roomtone_plugins.llm import anthropic, chat
from roomtone_plugins.llm.abilities import Abilities
from roomtone_plugins.llm.background import LINGER_SECONDS, BackgroundQueue
from roomtone_plugins.llm.embedded import EmbeddedModel
from tests.plugins.test_speech_filters import shaped
from tests.rigs.servers import chat_answer, event_stream, refusing

HELLO = [Message("user", "Hello")]
RECORDED = {
    "deepseek_reasoning_content": "Hello there! How can I help you today?",
    "openai_text_after_tool": "The result of",
    "openai_tool_call": [("multiply", {"a": 1231, "b": 2331})],
    "openrouter_error_mid_stream": "Token limit reached",
    "openrouter_reasoning": "2 + 2 = 4",
    "openrouter_tool_call_a": [("llm_version", {})],
    "openrouter_tool_call_c": [("llm_version", {})],
    "together_think_tags": "Crossing the street safely",
}


async def pieces(model, messages=HELLO):
    async with aclosing(model.stream(messages, (), 100)) as stream:
        return [piece async for piece in stream]


async def outcome(*chunks):
    async def body():
        for chunk in chunks:
            yield chunk

    response = httpx.Response(200, headers={"content-type": "text/event-stream"}, content=body())
    async with httpx.AsyncClient(
        transport=httpx.MockTransport(lambda request: response), base_url="http://model"
    ) as http:
        try:
            got = await pieces(chat.ChatModel(WebService("Server", http), "m", Abilities(4096)))
        except RoomtoneError as error:
            return str(error).removeprefix("Server at model failed: ")
    calls = [(call.name, chat.as_object(call)) for call in got if isinstance(call, ToolCall)]
    return calls or " ".join(shaped(*got))


@pytest.mark.parametrize("name", RECORDED)
async def test_a_recorded_stream_reads_the_same_wherever_it_is_cut(recordings, name):
    data = (recordings / "text" / f"{name}.sse").read_bytes()
    whole = await outcome(data)
    assert whole[: len(RECORDED[name])] == RECORDED[name]
    assert await outcome(*(data[i : i + 1] for i in range(len(data)))) == whole


@pytest.mark.parametrize("name", ["openai_tool_call", "openai_text_after_tool"])
async def test_a_stream_that_ends_early_is_an_error_and_not_half_an_answer(recordings, name):
    data = (recordings / "text" / f"{name}.sse").read_bytes()
    for end in range(0, data.index(b'"finish_reason":"'), 97):
        assert "Server at model" in await outcome(data[:end])


@pytest.mark.parametrize(("index", "as_text"), [({}, True), ({"index": 0}, False)])
async def test_parallel_calls_are_told_apart_by_id_whatever_their_index(index, as_text):
    def call(n):
        arguments = json.dumps({"n": n}) if as_text else {"n": n}
        fragment = {**index, "id": f"c{n}", "function": {"name": "f", "arguments": arguments}}
        return {"choices": [{"delta": {"tool_calls": [fragment]}}]}

    assert await outcome(event_stream(call(1), call(2)).body) == [("f", {"n": 1}), ("f", {"n": 2})]


async def ask_server(url):
    async with chat.connect(url, "secret") as server:
        return await pieces(chat.ChatModel(server, "m", Abilities(4096)))


async def test_a_busy_server_is_tried_again_and_no_proxy_gets_a_loopback_request(monkeypatch):
    busy = [HttpAnswer(status=429, headers={"retry-after-ms": 10}), HttpAnswer(status=529)]
    with refusing() as nowhere, serve_http(*busy, chat_answer("Hi.")) as server:
        monkeypatch.setenv("all_proxy", nowhere)
        monkeypatch.setenv("no_proxy", "")
        assert await ask_server(server.url) == ["Hi."]
    assert len(server.asked) == 3


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (HttpAnswer.json({"error": {"message": "bad key secret"}}, 401), r"401\. Check its key\.$"),
        (HttpAnswer.json({"error": {"message": "context overflow"}}, 400), "context overflow"),
        (HttpAnswer(status=429, headers={"retry-after": 600}), "429"),
        (HttpAnswer(b"<html>"), "wrong kind"),
    ],
)
async def test_a_refusal_is_explained_at_once(answer, complaint):
    with serve_http(answer) as server, pytest.raises(RoomtoneError, match=complaint):
        await ask_server(server.url)
    assert len(server.asked) == 1


def test_a_key_file_that_others_can_read_is_refused(tmp_path):
    (file := tmp_path / "key").write_text("\ufeffsk-1\r\n")
    file.chmod(0o644)
    with pytest.raises(RoomtoneError, match="chmod 600"):
        read_key("UNSET", str(file))
    file.chmod(0o600)
    assert read_key("UNSET", str(file)) == "sk-1"


def claude(*blocks):
    events = [{"type": "a_new_kind"}]
    for index, (block, *deltas) in enumerate(blocks):
        events += [{"type": "content_block_start", "index": index, "content_block": block}]
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
    return event_stream(*events, {"type": "message_stop"}, done="")


async def test_anthropic_gets_its_thinking_back_and_a_second_try_when_overloaded(home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "sig"}
    use = {"type": "tool_use", "id": "t1", "name": "calculate", "input": {}}
    answers = [
        event_stream({"type": "error", "error": {"type": "overloaded_error"}}, done=""),
        claude(
            [{"type": "thinking", "thinking": ""}, {"thinking": "Hm."}, {"signature": "sig"}],
            [use, {"partial_json": '{"expressi'}, {"partial_json": 'on": "6*7"}'}],
        ),
        claude([{"type": "text", "text": ""}, {"text": "It is 42."}]),
    ]
    with serve_http(*answers) as server:
        chosen = ["llm.provider=anthropic", f"llm.base_url={server.url}/v1"]
        async with Assistant(home, *chosen, real={"llm"}).running() as assistant:
            assert await assistant.typed.ask("the answer to everything") == "It is 42."
    last = server.asked[-1]
    assert (last.path, last.headers["anthropic-version"]) == ("/v1/messages", anthropic.VERSION)
    assert not {"temperature", "top_p", "top_k"} & set(last.json)
    assert [message["content"] for message in last.json["messages"][1:]] == [
        [thought, use | {"input": {"expression": "6*7"}}],
        [{"type": "tool_result", "tool_use_id": "t1", "content": "That's 42."}],
    ]


NOTE = {"type": "object", "properties": {"title": {"type": "string", "maxLength": 9}}}
STRICT_NOTE = {
    "type": "object",
    "properties": {"title": {"type": "string", "description": "(maxLength: 9)"}},
    "required": ["title"],
    "additionalProperties": False,
}


async def test_hosted_models_are_held_to_a_schema_without_the_limits_that_they_refuse():
    thinker = chat_answer('<think>Hm.</think> {"title": "A"}')
    with serve_http(thinker, claude([{"type": "text", "text": ""}, {"text": "{}"}])) as server:
        async with chat.connect(server.url, "") as service:
            assert (
                await chat.ChatModel(service, "m", Abilities(1)).compose(HELLO, 9, NOTE)
                == '{"title": "A"}'
            )
            assert await anthropic.AnthropicModel(service, "m").compose(HELLO, 9, NOTE) == "{}"
    assert server.asked[0].json["response_format"]["json_schema"]["schema"] == STRICT_NOTE
    assert server.asked[1].json["output_config"]["format"]["schema"] == STRICT_NOTE


class TwoServers:
    def __init__(self, nursery):
        self.first, self.second, self.running = ScriptedModel(), ScriptedModel(), False
        background = BackgroundQueue(self.start_second)
        nursery.start_soon(background.run)
        self.model = EmbeddedModel(self.first, background)

    @asynccontextmanager
    async def start_second(self):
        self.running = True
        try:
            yield self.second
        finally:
            self.running = False


async def test_background_work_stops_for_a_spoken_turn_and_is_then_done(wall, nursery):
    servers = TwoServers(nursery)
    servers.first.will([10, "Paris."])
    servers.second.will_compose([5, "cut short"], "Summary.")

    async def speak():
        await trio.sleep(1)
        await pieces(servers.model)

    nursery.start_soon(speak)
    began = trio.current_time()
    assert await servers.model.compose(HELLO, 9) == "Summary."
    assert trio.current_time() - began > 11


async def test_the_second_server_outlives_neither_its_work_nor_a_failure(wall, nursery):
    servers = TwoServers(nursery)
    servers.second.will_compose([RoomtoneError("It died.")], [600, "unwanted"], "Summary.")
    assert not servers.running
    with pytest.raises(RoomtoneError, match="It died"):
        await servers.model.compose(HELLO, 9)
    with trio.move_on_after(1):
        await servers.model.compose(HELLO, 9)
    with trio.fail_after(1):
        assert await servers.model.compose(HELLO, 9) == "Summary."
    await trio.sleep(LINGER_SECONDS + 1)
    assert not servers.running
