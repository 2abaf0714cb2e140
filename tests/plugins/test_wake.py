from unittest.mock import AsyncMock

import pytest

from roomtone import Audio, Rejection, RoomtoneError, Transcript, Utterance
from roomtone_plugins.stt.recogniser import WhisperRecogniser, without_repeats
from roomtone_plugins.wake import WakeJudge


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


def test_a_name_that_the_recogniser_doubts_does_not_wake_it():
    verdict = WakeJudge("jarvis").judge(Utterance(text="Jarvis.", confidence=0.19))
    assert verdict == Rejection("doubtful_name")


@pytest.mark.parametrize(
    ("looped", "meant"),
    [
        ("Turn it off. Turn it off. Turn it", "Turn it off."),
        ("stop, stop, stop, stop, st", "stop."),
        ("It was very very good.", "It was very very good."),
    ],
)
def test_whispers_loops_are_not_taken_for_words(looped, meant):
    assert without_repeats(looped) == meant


async def test_setup_goes_by_most_takes_of_the_name_and_not_by_one(assistant):
    (step,) = assistant.app.call_hook("register_setup", list)["wake"]
    good, bad = Transcript("Hey Jarvis, good day."), Transcript("A harvest, good day.")
    assistant.recogniser.transcribe = AsyncMock(side_effect=[bad, good, good, good, bad, bad])
    assert await step.trial() == "It answers to Jarvis."
    with pytest.raises(RoomtoneError, match="A harvest"):
        await step.trial()


async def test_a_copy_of_whispers_prompt_is_not_taken_for_a_request():
    class Parrot:
        async def call(self, method, *arguments):
            if method == "decode":
                return arguments[0].split(". ")[2] + ".", 0
            return arguments[-1]

    heard = await WhisperRecogniser(Parrot()).transcribe(Audio.silence(2), "jarvis")
    assert heard.text == "Jarvis."
