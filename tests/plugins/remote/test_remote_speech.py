from functools import partial

import pytest
import trio

from roomtone import Audio, RoomtoneError
from roomtone.testing import Assistant, HttpAnswer, serve_http
from roomtone_plugins.remote.wyoming import Wyoming, WyomingSettings
from tests.rigs.servers import refusing

SOUND = HttpAnswer(b"\x00\x10" * 2400 + b"\x00")


async def spoken(assistant, text="Hello there."):
    return (await assistant.app.room.announcer.say([text], 10, 5, 0)).heard


async def test_elevenlabs_gets_the_model_and_the_voice_settings(home, monkeypatch):
    monkeypatch.setenv("ELEVENLABS_API_KEY", "secret")
    (home / "settings.toml").write_text("[elevenlabs.voice_settings]\nstyle = 0\nspeed = 1.1")
    with serve_http(SOUND) as server:
        chosen = [
            "tts.provider=elevenlabs",
            f"elevenlabs.base_url={server.url}",
            "elevenlabs.voice=a/b",
        ]
        async with Assistant(home, *chosen).running() as assistant:
            assert await spoken(assistant) == "Hello there."
    (asked,) = server.asked
    assert asked.path == "/v1/text-to-speech/a%2Fb/stream?output_format=pcm_24000"
    assert asked.headers["xi-api-key"] == "secret"
    assert asked.json["voice_settings"] == {
        "stability": 0.4,
        "similarity_boost": 0.75,
        "style": 0,
        "use_speaker_boost": True,
        "speed": 1.1,
    }
    assert not assistant.voice.texts


@pytest.mark.parametrize(
    "answer", [HttpAnswer(status=401), HttpAnswer(), HttpAnswer(b"ab", 200, {"content-length": 9})]
)
async def test_when_a_remote_voice_fails_the_local_one_says_the_rest(home, answer):
    with serve_http(answer) as server:
        chosen = ["tts.provider=openai", f"openai.base_url={server.url}"]
        async with Assistant(home, *chosen).running() as assistant:
            assert await spoken(assistant, "One. Two.") == "One. Two."
    assert assistant.voice.texts == ["One.", "Two."]
    assert [asked.json["response_format"] for asked in server.asked] == ["pcm"]


async def test_only_addressed_speech_reaches_a_remote_recogniser(home):
    with serve_http(HttpAnswer.json({"text": "Travis, set a timer for 2 minutes."})) as server:
        chosen = ["stt.provider=openai", f"openai.base_url={server.url}"]
        async with Assistant(home, *chosen).running() as assistant:
            await assistant.hear("Private talk.", then=1.2)
            assert not server.asked
            await assistant.hear("Jarvis, mumble.")
            await assistant.until(assistant.calls)
    assert assistant.calls() == [("set_timer", {"seconds": 120})]
    assert b'filename="speech.wav"' in server.asked[0].body


async def test_with_the_remote_recogniser_down_the_local_transcript_serves(home):
    with refusing() as nowhere:
        chosen = ["stt.provider=wyoming", f"wyoming.stt={nowhere.replace('http', 'tcp')}"]
        async with Assistant(home, *chosen).running() as assistant:
            await assistant.hear("Jarvis, time.")
            await assistant.until(assistant.calls)
    assert "does not answer" in assistant.texts("notice")[0]
    assert "does not answer" in assistant.status.problems["remote stt"]


async def test_elevenlabs_speaks_with_a_voice_that_the_account_has_and_may_use(home, monkeypatch):
    monkeypatch.setenv("ELEVENLABS_API_KEY", "secret")
    kinds = {"ending": "premade", "library": "professional", "mine": "cloned"}
    voices = HttpAnswer.json({"voices": [{"voice_id": v, "category": c} for v, c in kinds.items()]})
    refusal = HttpAnswer.json({"detail": {"code": "paid_plan_required"}}, 402)
    with serve_http(voices, refusal, SOUND) as server:
        chosen = ["tts.provider=elevenlabs", f"elevenlabs.base_url={server.url}", "tts.cache=no"]
        async with Assistant(home, *chosen).running() as assistant:
            await spoken(assistant)
            await spoken(assistant)
    listing, *speech = (asked.path for asked in server.asked)
    assert listing.startswith("/v2/voices")
    assert [path.split("/")[3] for path in speech] == ["mine", "library", "library"]
    assert not assistant.voice.texts


@pytest.mark.parametrize("answer", [{"text": None}, {}, []])
async def test_a_remote_answer_with_no_text_is_not_taken_for_the_request(home, answer):
    with serve_http(HttpAnswer.json(answer)) as server:
        chosen = ["stt.provider=openai", f"openai.base_url={server.url}"]
        async with Assistant(home, *chosen).running() as assistant:
            await assistant.hear("Jarvis, time.")
            await assistant.until(assistant.calls)
    assert "an answer of the wrong kind" in assistant.status.problems["remote stt"]


@pytest.mark.parametrize(
    "answer",
    [
        b"HTTP/1.1 400 Bad Request\r\n",
        b"[1]\n",
        b'{"type": "transcript", "data": {"text": null}}\n',
        b'{"type": "transcript", "data_length": "many"}\n',
        b'{"type": "transcript", "data_length": 2}\n[]',
        b'{"type": "audio-chunk", "data": {"rate": 0, "width": 2, "channels": 0}}\n',
        b'{"type": "audio-chunk", "data": {"rate": 22050, "width": 4, "channels": 1}}\n',
    ],
)
async def test_a_wyoming_answer_of_the_wrong_shape_gets_a_clear_error(answer, nursery):
    async def serve(stream):
        await stream.send_all(answer)
        await trio.sleep_forever()

    async def speak():
        return [audio async for audio in server.synthesise("Hello.")]

    (listener,) = await nursery.start(partial(trio.serve_tcp, serve, 0, host="127.0.0.1"))
    address = f"127.0.0.1:{listener.socket.getsockname()[1]}"
    server = Wyoming(WyomingSettings(stt=address, tts=address))
    with pytest.raises(RoomtoneError, match=f"{address} sent an answer whose .* cannot be used"):
        await (speak() if b"audio" in answer else server.transcribe(Audio.silence(0.1), None))
