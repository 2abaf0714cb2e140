import pytest

from roomtone import Transcript
from roomtone_plugins.stt.revision import revise


@pytest.mark.parametrize(
    ("unprompted", "confidence", "requests"),
    [
        ("Dervis, what time is it?", 0.45, ["what time is it?"]),
        ("Hey Jarvis, who wrote Emma?", 0.8, ["who wrote Emma?"]),
        ("Jiveus Jiveus", 0.8, []),
        ("Do you want me?", 0.35, []),
        ("Oh, thank you.", 0.3, []),
    ],
)
async def test_a_request_as_brief_as_a_slow_name_is_neither_lost_nor_invented(
    assistant, unprompted, confidence, requests
):
    async def transcribe(audio, name):
        return Transcript("Jarvis?") if name else Transcript(unprompted, confidence)

    assistant.recogniser.transcribe, assistant.recogniser.revise = transcribe, revise
    await assistant.hear("three words long", then=2)
    assert (len(assistant.named("wake")), assistant.texts("heard")) == (1, requests)


@pytest.mark.parametrize("kept", ["Jarvis.", "Why is the sky blue?"])
async def test_the_half_that_whisper_leaves_out_is_recognised_by_itself(assistant, kept):
    hear_truly = assistant.recogniser.transcribe

    async def transcribe(audio, name):
        heard = await hear_truly(audio, name)
        return Transcript(kept) if heard.text == "Jarvis. Why is the sky blue?" else heard

    assistant.recogniser.transcribe, assistant.recogniser.revise = transcribe, revise
    await assistant.hear("Jarvis.", then=0.1)
    await assistant.hear("Why is the sky blue?", then=3)
    assert assistant.texts("heard") == ["Why is the sky blue?"]
