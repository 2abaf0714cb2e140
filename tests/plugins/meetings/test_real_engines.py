"""With the embedded model and Piper themselves. Nothing here depends on the model's wording."""

from contextlib import aclosing

import jsonschema
import numpy as np
import pytest
import trio

from roomtone import Message
from roomtone.testing import Assistant
from tests.rigs.engines import SMALLEST_MODEL

pytestmark = pytest.mark.real


async def test_a_meeting_with_the_embedded_model_gets_chat_and_a_valid_canvas(home):
    settings = ["llm.provider=local", SMALLEST_MODEL, "meetings.answer_seconds=120"]
    async with Assistant(home, *settings, real={"llm"}).running() as assistant:
        api, model = assistant.api, await assistant.app.engines.model.get()
        session = (await api.post("sessions", json={"goal": "A dice game"})).json()["id"]
        start = {"meetingTypeId": "buddy-agent"}
        first = (await api.post(f"sessions/{session}/meetings/start", json=start)).json()
        route = f"sessions/{session}/meetings/{first['id']}"
        await api.post(f"{route}/message", json={"content": "Explain the rules."})
        await assistant.until(lambda: len(assistant.named("meeting_message")) == 3, within=480)

        # A spoken turn cuts in on the canvas, which must still arrive.
        async with aclosing(model.stream([Message("user", "Hello")], (), 4)) as answer:
            assert [piece async for piece in answer]
        await assistant.until(lambda: not assistant.named("meeting_activity")[-1]["drawing"], 480)

        meeting = (await api.get(route)).json()
        schemas = {canvas["id"]: canvas["schema"] for canvas in (await api.get("canvases")).json()}
    assert not [text for text in assistant.texts("notice") if "could not" in text]
    assert meeting["messages"][-1]["role"] == "agent"
    assert meeting["canvas"] != first["canvas"]
    jsonschema.validate(meeting["canvas"], schemas["explain-it"])


async def test_an_agent_speaks_in_another_piper_voice(home):
    async with Assistant(home, "tts.provider=piper", real={"tts"}).running() as assistant:
        voice = await assistant.app.engines.voice.get()

        async def pitch(character):
            pieces = [p async for p in voice.synthesise("Hello, how are you today?", character)]
            return median_pitch(np.concatenate([p.samples for p in pieces]), pieces[0].rate)

        with trio.fail_after(300):
            while await pitch(1) > 0.8 * await pitch(0):  # noqa: ASYNC110 - it may be downloading
                await trio.sleep(1)
    assert not [text for text in assistant.texts("notice") if "usual voice" in text]


def median_pitch(samples, rate):
    frames = samples[: len(samples) // 1024 * 1024].reshape(-1, 1024)
    loud = frames[frames.std(axis=1) > frames.std()]
    lags = np.arange(rate // 400, rate // 70)
    return rate / np.median([lags[np.correlate(f, f, "full")[1023 + lags].argmax()] for f in loud])
