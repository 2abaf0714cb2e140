"""Real llama.cpp and Wyoming servers, on loopback."""

import json
import sys

import pytest
import trio

from roomtone import Audio, Message, ModelSource, ToolCall, open_worker
from roomtone.storage.downloads import fetch
from roomtone.storage.paths import Paths
from roomtone_plugins.llm import chat, embedded
from roomtone_plugins.llm.abilities import Abilities
from roomtone_plugins.skills.arithmetic import calculate
from roomtone_plugins.stt.plugin import _source
from tests.rigs.servers import program_serving

pytestmark = pytest.mark.real
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"


def cached(source):
    return trio.run(fetch, source, Paths.of_user().models, lambda event: None)


def test_the_real_wyoming_servers_speak_and_transcribe(engines, tmp_path, monkeypatch):
    voice = cached(ModelSource("rhasspy/piper-voices", (VOICE, f"{VOICE}.json")))
    whisper = cached(_source("base"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    address = ["--uri", "tcp://127.0.0.1:{port}", "--download-dir", tmp_path]
    piper = ["wyoming_piper", "--voice", "en_US-ljspeech-medium", "--data-dir", voice]
    piper += ["--noise-scale", 0, "--noise-w-scale", 0]  # The same take every time.
    recogniser = ["wyoming_faster_whisper", "--model", whisper, "--data-dir", tmp_path]

    async def there_and_back(engines, _):
        voice, recogniser = await engines.voice.get(), await engines.remote_recogniser.get()
        speech = Audio.joined(
            [piece async for piece in voice.synthesise("Please open the kitchen window.")]
        )
        return (await recogniser.transcribe(speech, None)).text

    with (
        program_serving("-m", *piper, *address) as tts,
        program_serving("-m", *recogniser, *address, "--beam-size", 1) as stt,
    ):
        chosen = [f"wyoming.tts=127.0.0.1:{tts}", f"wyoming.stt=tcp://127.0.0.1:{stt}"]
        heard = engines(there_and_back, "tts.provider=wyoming", "stt.provider=wyoming", *chosen)
    assert "kitchen window" in heard.lower()


TOOL_TEMPLATE = """
{%- if tools %}<|im_start|>system
Tools: {% for tool in tools %}{{ tool | tojson }}{% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ 'user' if message.role == 'tool' else message.role }}
{% if message.content %}{{ message.content }}{% endif %}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def example(question, expression, answer):
    call = ToolCall("calculate", {"expression": expression})
    return [
        Message("user", question),
        Message("assistant", "", (call,)),
        Message("tool", f"That's {answer}.", call_id=call.id),
        Message("assistant", f"It is {answer}."),
    ]


async def test_a_real_llama_cpp_server_does_a_tool_round_trip(tmp_path):
    """SmolLM2's own template has no tools, so it gets one, and examples to follow."""
    source = embedded.source_of("HuggingFaceTB/SmolLM2-135M-Instruct")
    folder = await fetch(source, Paths.of_user().models, lambda event: None)
    script = ["gguf.scripts.gguf_new_metadata", folder / "model.gguf", tmp_path / "tools.gguf"]
    await trio.run_process([sys.executable, "-m", *script, "--chat-template", TOOL_TEMPLATE])
    messages = [
        *example("What is 2 + 3?", "2 + 3", 5),
        *example("What is 9 - 5?", "9 - 5", 4),
        *example("What is 8 * 8?", "8 * 8", 64),
        Message("user", "What is 123 * 45?"),
    ]
    engine = "roomtone_plugins.llm.engine:Server"
    async with (
        open_worker(engine, tmp_path / "tools.gguf", "key", 2048, False) as worker,
        chat.connect(f"{await worker.call('address')}/v1", "key") as server,
    ):
        model = chat.ChatModel(server, "m", Abilities(2048), options={"temperature": 0})
        call = [piece async for piece in model.stream(messages, [calculate], 60)][-1]
        assert json.loads(call.arguments) == {"expression": "123 * 45"}
        result = Message("tool", "That's 5535.", call_id=call.id)
        messages += [Message("assistant", "", (call,)), result]
        assert "5535" in "".join([piece async for piece in model.stream(messages, [calculate], 20)])
