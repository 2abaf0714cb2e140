import re

import pytest

from roomtone import RoomtoneError, Transcript, Utterance
from roomtone_plugins.wake.judge import WakeJudge


def request(text, name="jarvis", **circumstances):
    verdict = WakeJudge(name).judge(Utterance(text=text, **circumstances))
    return verdict.text if verdict.named else None


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("jarvis", "Jarvis", ""),
        ("jarvis", "Hey, Jarvis!", ""),
        ("jarvis", "Jarvis. Jarvis.", ""),
        ("jarvis", "JARVIS WHAT TIME IS IT", "WHAT TIME IS IT"),
        ("jarvis", "Okay Jarvis, is it raining?", "is it raining?"),
        ("jarvis", "Jarvis. Play some music.", "Play some music."),
        ("jarvis", "Jervis, play some music.", "play some music."),
        ("jarvis", "Pay Jarvis what time is it?", "what time is it?"),
        ("jarvis", "Pay Jarvis, lights off.", "lights off."),
        ("jarvis", "Jar vis, play some music.", "play some music."),
        ("jarvis", "What time is it, Jarvis?", "What time is it?"),
        ("jarvis", "What time is it, hey Jarvis?", "What time is it?"),
        ("jarvis", "Flip a coin, hey Jarvis.", "Flip a coin."),
        ("jarvis", "What time is it? Jarvis.", "What time is it?"),
        ("computer", "Computer, lights off.", "lights off."),
        ("Zoë", "Zoe, lights off.", "lights off."),
        ("hey mister robot", "Mister Robot, lights off.", "lights off."),
    ],
)
def test_no_usual_way_of_addressing_it_is_missed(name, text, expected):
    assert request(text, name) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("jarvis", "Jarvis is really slow today."),
        ("jarvis", "Jarvis keeps waking me up."),
        ("jarvis", "I asked Jarvis about it yesterday."),
        ("jarvis", "Have you tried Jarvis?"),
        ("jarvis", "Pay Jarvis for the paint."),
        ("jarvis", "Pay Jarvis."),
        ("jarvis", "She shouted, hey Jarvis."),
        ("jarvis", "You start with, hey Jarvis."),
        ("jarvis", "This is my assistant, Jarvis."),
        ("jarvis", "Jarvis's voice is odd."),
        ("jarvis", "Service, please."),
        ("jarvis", "Harvest starts in June."),
        ("computer", "Computer science is hard."),
        ("computer", "Turn off the computer."),
        ("computer", "What is a quantum computer?"),
        ("ada", "Add a spoon of sugar."),
    ],
)
def test_talking_about_it_or_near_its_name_does_not_wake_it(name, text):
    assert request(text, name) is None


def hearing(assistant, mishearings):
    """Its recogniser writes down what the voice last said, with these changes."""

    async def transcribe(audio, name):
        said = assistant.voice.texts[-1]
        return Transcript(re.sub(r"\w+", lambda word: mishearings.get(word[0], word[0]), said))

    assistant.recogniser.transcribe = transcribe
    (step,) = assistant.app.call_hook("register_setup", list)["wake"]
    return step.trial()


async def test_setup_passes_a_name_that_is_heard_and_not_confused(assistant):
    assert "It answers to Jarvis" in await hearing(assistant, {})


@pytest.mark.parametrize(
    ("name", "mishearings", "finding"),
    [
        ("Xq", {"Xq": "Excuse"}, "missed the name 5 times in 5"),
        ("Bo", {"Go": "Bo"}, 'It woke for "Go, what'),
        ("Honey", {}, "People say"),
    ],
)
async def test_setup_says_when_a_name_would_be_missed_or_would_fire(
    start, name, mishearings, finding
):
    async with start(f"wake.name={name}") as assistant:
        with pytest.raises(RoomtoneError, match=finding):
            await hearing(assistant, mishearings)
