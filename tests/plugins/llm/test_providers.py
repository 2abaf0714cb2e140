"""Servers as their own sources and bug reports describe them."""

import json
import math
from contextlib import asynccontextmanager

import pytest
import trio

from roomtone import CutShortError, Host, Message, RoomtoneError, Tool, ToolCall
from roomtone.testing import Assistant, HttpAnswer, serve_http
from roomtone_plugins.llm import abilities, chat, embedded, watching
from roomtone_plugins.llm.abilities import Abilities
from roomtone_plugins.llm.schemas import for_grammar, offerable
from tests.plugins.llm.test_models import HELLO, outcome
from tests.rigs.servers import chat_answer, chat_call, endless, event_stream

MISSING = HttpAnswer(status=404)
LAMP = Tool.from_schema("lamp", "Switch the lamp.", {}, None)


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def refusal(message, status=400):
    return HttpAnswer.json({"error": {"message": message}}, status)


@asynccontextmanager
async def model_at(*answers):
    with serve_http(*answers) as server:
        async with chat.connect(server.url, "") as service:
            yield chat.ChatModel(service, "m", Abilities(4096)), server


async def everything(model, messages=HELLO, tools=(), max_tokens=512):
    return [piece async for piece in model.stream(messages, tools, max_tokens)]


async def test_thinking_is_turned_as_low_as_the_server_allows_and_that_is_remembered():
    refusals = [
        refusal("Unsupported value: 'reasoning_effort' does not support 'none'"),
        refusal("Unrecognized request argument supplied: reasoning_effort"),
        refusal("'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    ]
    async with model_at(*refusals, chat_answer("Hi.")) as (model, server):
        assert await everything(model) == await everything(model) == ["Hi."]
    efforts = [asked.json.get("reasoning_effort") for asked in server.asked]
    assert efforts == ["none", "low", None, None, None]
    assert server.asked[-1].json["max_completion_tokens"] == 512


async def test_an_answer_that_was_all_thinking_is_an_error_that_says_so():
    thinker = event_stream(delta(reasoning="Hm."), delta("length"))
    async with model_at(thinker) as (model, _):
        with pytest.raises(CutShortError, match="thinking"):
            await everything(model)


async def test_half_a_call_is_not_run():
    half = {"id": "c", "function": {"name": "f", "arguments": '{"a'}}
    assert "ran out" in await outcome(event_stream(delta("length", tool_calls=[half])).body)


async def test_content_may_be_a_list_of_parts():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    parts = [thinking, {"type": "reference", "reference_ids": [1]}, {"type": "text", "text": "Hi."}]
    assert await outcome(event_stream(delta("stop", content=parts)).body) == "Hi."


@pytest.mark.parametrize("chunk", [[1], "text", {"choices": ["text"]}, delta(content=5)])
async def test_a_chunk_of_another_shape_is_named_as_such(chunk):
    assert "wrong kind" in await outcome(event_stream(chunk).body)


@pytest.mark.parametrize(
    ("fragments", "calls"),
    [
        ([("f", '{"n": 1}'), ("f", '{"n": 2}')], [("f", {"n": 1}), ("f", {"n": 2})]),
        ([("f", ""), ("g", "{}")], [("f", {}), ("g", {})]),
        ([("f", '{"n"'), ("f", ": 1}"), ("f", "")], [("f", {"n": 1})]),
    ],
)
async def test_calls_with_neither_ids_nor_indexes_are_told_apart(fragments, calls):
    chunks = [delta(tool_calls=[{"function": {"name": n, "arguments": a}}]) for n, a in fragments]
    assert await outcome(event_stream(*chunks).body) == calls


async def test_a_calls_signature_is_sent_back():
    signed = {"extra_content": {"google": {"thought_signature": "abc"}}}
    first = event_stream(delta("stop", tool_calls=[{"function": {"name": "lamp"}, **signed}]))
    async with model_at(first, chat_answer("Lit.")) as (model, server):
        (call,) = await everything(model, tools=[LAMP])
        result = Message("tool", "On.", call_id=call.id)
        await everything(model, [*HELLO, Message("assistant", "", (call,)), result], [LAMP])
    assert server.asked[1].json["messages"][1]["tool_calls"][0].items() >= signed.items()
    assert server.asked[1].json["tools"][0]["function"]["parameters"]["properties"] == {}


async def test_a_model_that_is_refused_tools_chooses_one_under_a_grammar():
    chosen = chat_answer('{"name": "lamp", "arguments": {}}')
    async with model_at(refusal("gemma3:4b does not support tools"), chosen) as (model, server):
        (call,) = await everything(model, tools=[LAMP])
    assert (call.name, "tools" in server.asked[1].json) == ("lamp", False)
    assert "lamp" in json.dumps(server.asked[1].json["response_format"])


@pytest.mark.parametrize(
    "schema",
    [
        {},
        {"type": "object", "properties": None},
        {"anyOf": [{"properties": {"a": {"type": "array"}}}]},
        {
            "properties": {"a": {"$ref": "#/$defs/A"}},
            "$defs": {"A": {"items": {"$ref": "#/$defs/A"}}},
        },
        {"properties": {"a": True, "items": {"$ref": "#"}}, "required": ["gone"]},
    ],
)
def test_an_odd_schema_becomes_a_plain_object(schema):
    for made in (offerable(schema), for_grammar(schema)):
        assert (made["type"], type(made["properties"])) == ("object", dict)
        assert "anyOf" not in made
    assert "$ref" not in json.dumps(for_grammar(schema))


def listing(**fields):
    return HttpAnswer.json({"data": [{"id": "m", **fields}]})


@pytest.mark.parametrize(
    ("answers", "told"),
    [
        (
            [listing(owned_by="vllm", max_model_len=8192), MISSING],
            Abilities(8192, True, None, True),
        ),
        ([listing(context_length=9000, supported_parameters=[]), MISSING], Abilities(9000, False)),
        (
            [
                listing(owned_by="library"),
                HttpAnswer.json(
                    {"capabilities": ["tools"], "model_info": {"general.parameter_count": 8e9}}
                ),
                HttpAnswer.json({"models": [{"name": "m:latest", "context_length": 32768}]}),
            ],
            Abilities(32768, True, 8),
        ),
        ([HttpAnswer(b"<html>")], Abilities(4096)),
    ],
    ids=["vLLM", "OpenRouter", "Ollama", "unknown"],
)
async def test_the_server_is_asked_what_its_model_can_do(answers, told):
    async with model_at(*answers) as (model, server):
        assert await abilities.ask(model.server, server.url, "m", Abilities(4096)) == told


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (HttpAnswer.json([{"error": {"message": "No signature."}}], 400), "400: No signature"),
        (HttpAnswer.json({"error": True, "reason": "Daily limit."}, 400), "400: Daily limit"),
        (HttpAnswer.json({"detail": {"message": "Over your quota."}}, 401), "401: Over your quota"),
    ],
)
async def test_a_services_own_reason_is_given(answer, complaint):
    async with model_at(answer) as (model, _):
        with pytest.raises(RoomtoneError, match=complaint):
            await everything(model)


async def test_a_silent_server_is_called_silent():
    with endless(200, b"") as url:
        async with chat.WebService.open("It", url, patience=0.1) as service:
            with pytest.raises(RoomtoneError, match=r"sent nothing for 0\.1 seconds"):
                await service.json("GET", "")


@pytest.mark.parametrize(("status", "complaint"), [(200, "limit of 5 MB"), (400, "HTTP 400")])
async def test_an_endless_line_is_not_read_to_its_end(status, complaint):
    with endless(status, b"x" * 65536) as url:
        async with chat.connect(url, "") as service:
            with pytest.raises(RoomtoneError, match=complaint):
                await everything(chat.ChatModel(service, "m", Abilities(4096)))


def using(server):
    return "llm.provider=openai", f"llm.base_url={server.url}/v1"


async def test_a_failing_server_shows_as_failing_until_it_answers_again(home, monkeypatch):
    monkeypatch.setattr(watching, "RETRY_SECONDS", [0.05] * 1000)
    with serve_http(refusal("No.", 401)) as server:
        async with Assistant(home, *using(server), real={"llm"}).running() as assistant:
            await assistant.typed.ask("why is the sky blue")
            await trio.sleep(0.2)
            assert "Check its key" in assistant.status.problems["llm"]
            server.answers[:] = [chat_answer("Noon.")]
            await assistant.until(lambda: not assistant.status.problems)


async def test_a_hang_that_the_user_gave_up_on_is_still_found_out(assistant):
    assistant.model.will([math.inf], [40, "Noon."])
    async with watching.watched(Host(assistant.app, "llm"), assistant.model) as model:
        with trio.move_on_after(watching.GIVEN_UP_SECONDS + 1):
            await everything(model)
        assert not assistant.status.problems
        await assistant.until(lambda: "has not answered" in str(assistant.status.problems))
        await assistant.until(lambda: not assistant.status.problems)


def test_doctor_sends_tools_and_a_result_as_a_turn_does(roomtone):
    answers = [MISSING, MISSING, chat_call("get_time"), refusal("No signature.")]
    with serve_http(*answers) as server:
        shown = roomtone("doctor", *(f"--set={each}" for each in using(server))).stdout
    assert "FAIL  language model: " in shown
    assert server.asked[-1].json["messages"][-1]["role"] == "tool"


@pytest.mark.parametrize(
    ("gigabytes", "cores", "best"), [(4, 4, "0.6B"), (8, 2, "0.6B"), (8, 4, "1.7B"), (32, 16, "4B")]
)
def test_the_default_suits_the_machine(monkeypatch, gigabytes, cores, best):
    memory = type("Memory", (), {"total": gigabytes * 2**30})
    monkeypatch.setattr(embedded.psutil, "virtual_memory", memory)
    monkeypatch.setattr(embedded.psutil, "cpu_count", lambda: cores)
    monkeypatch.setattr(embedded.platform, "machine", lambda: "x86_64")
    assert embedded.suitable()[0] == f"Qwen/Qwen3-{best}"


@pytest.mark.real
def test_a_real_model_with_no_place_for_tools_is_held_to_their_schemas(engines):
    level = {"properties": {"level": {"enum": ["dim", "bright"]}}, "required": ["level"]}
    lamp = Tool.from_schema("set_lamp", "Make the lamp dim or bright.", level, None)

    async def job(engines, _):
        model = await engines.model.get()
        return model.billions, await everything(model, [Message("user", "Dim the lamp.")], [lamp])

    billions, (call,) = engines(job, "llm.model=HuggingFaceTB/SmolLM2-135M-Instruct")
    assert isinstance(call, ToolCall)
    assert (call.name, chat.as_object(call), round(billions, 2)) == (
        "set_lamp",
        {"level": "dim"},
        0.13,
    )
