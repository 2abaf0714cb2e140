"""Checks that an object keeps its Protocol's contract. Each raises `AssertionError` if not."""

import json
from collections.abc import Callable
from contextlib import aclosing, nullcontext
from pathlib import Path

import numpy as np
import trio

from roomtone import protocols
from roomtone.audio.acoustics import hiss
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples, decibels
from roomtone.errors import ungrouped
from roomtone.hearing.judges import Judge, Rejection, Stage, Utterance
from roomtone.hearing.transcripts import Transcript
from roomtone.messages import Message, ToolCall
from roomtone.testing.assistant import Assistant, plugin

_FRAME = 512
_AWKWARD_TEXT = "Dr. Lee is **here** at 9:30 a.m. See https://example.com/a_b, <b>or</b> `ask`. Ok"


def _check_samples(samples: Samples, what: str) -> None:
    assert samples.dtype == np.float32, f"{what} must be float32"
    assert samples.ndim == 1, f"{what} must be mono"
    assert np.all(np.abs(samples) <= 1.5), f"{what} must be scaled to between -1 and 1"


async def check_speaker(speaker: protocols.Speaker) -> None:
    await speaker.write(Audio.silence(0.1, 22_050))
    await speaker.drain()
    assert speaker.flush() < 0.05, "after drain, flush must have nothing to drop"
    await speaker.write(Audio.silence(10))
    assert 5 < speaker.flush() <= 10.5, "flush must return the seconds that were not played"
    with trio.move_on_after(5) as waited:
        await speaker.drain()
    assert not waited.cancelled_caught, "after flush, drain must have nothing to wait for"


async def check_audio_device(device: protocols.AudioDevice) -> None:
    device.rouse()
    for _ in range(5):
        capture = await device.capture()
        _check_samples(capture.heard, "heard")
        _check_samples(capture.played, "played")
        assert len(capture.heard) == len(capture.played), "heard and played must be of one length"

    async def keep_capturing() -> None:
        while True:
            await device.capture()

    with ungrouped():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(keep_capturing)
            await check_speaker(device)
            nursery.cancel_scope.cancel()


def check_echo_canceller(canceller: protocols.EchoCanceller) -> None:
    def run(heard: Samples, played: Samples) -> Samples:
        frames = zip(heard.reshape(-1, _FRAME), played.reshape(-1, _FRAME), strict=True)
        results = np.array([canceller.cancel(*pair) for pair in frames])
        assert results.shape[1:] == (2, _FRAME), "cancel must return two blocks of 512 samples"
        _check_samples(last := results[-20:, 1].ravel(), "a cancelled block")
        return last

    sound = hiss(200 * _FRAME, -25)
    assert decibels(run(sound, 0 * sound)) > -31, "with nothing played, it must let sound through"
    assert decibels(run(np.roll(sound, 400), sound)) < -35, "it must take out a plain echo"


def check_voice_detector(detector: protocols.VoiceDetector, speech: Audio) -> None:
    def hears(samples: Samples) -> bool:
        detector.reset()
        frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
        return any(map(detector.is_speech, frames))

    assert hears(speech.resampled(SAMPLE_RATE).samples), "it must hear the speech"
    assert not hears(Audio.silence(1).samples), "after reset, silence must not be speech"


async def check_recogniser(recogniser: protocols.Recogniser, speech: Audio, word: str) -> None:
    """`word` is one that is said in `speech`."""
    with trio.move_on_after(0.001):  # Most recognitions are thrown away half done.
        await recogniser.transcribe(Audio.silence(1), None)
    for name in (None, "jarvis"):
        transcript = await recogniser.transcribe(speech, name)
        assert isinstance(transcript, Transcript), "transcribe must return a Transcript"
        assert word.lower() in transcript.text.lower(), f"{word!r} is not in {transcript.text!r}"
        assert 0 <= transcript.confidence <= 1, "confidence must be from 0 to 1"


async def check_voice(voice: protocols.Voice) -> None:
    async with aclosing(voice.synthesise("This is cut off before its end.")) as stream:
        await anext(stream)
    async with aclosing(voice.synthesise("Hello there.", 0)) as stream:
        pieces = [piece async for piece in stream]
    assert len({piece.rate for piece in pieces}) == 1, "a clause must have audio, of one rate"
    _check_samples(samples := Audio.joined(pieces).samples, "its audio")
    assert decibels(samples) > -60, "it must be audible"


async def check_model(model: protocols.Model) -> None:
    assert model.name, "it must have a name"
    assert model.context_tokens > 0, "it must state its context"
    hello = [Message("system", "Be brief."), Message("user", "Say hello.")]
    async with aclosing(model.stream(hello, (), 16)) as stream:  # As when it is interrupted.
        await anext(stream)
    async with aclosing(model.stream(hello, (), 16)) as stream:
        pieces = [piece async for piece in stream]
    assert all(isinstance(p, str | ToolCall) for p in pieces), "stream yields text and ToolCalls"
    assert any(pieces), "stream must answer"
    schema = {
        "type": "object",
        "properties": {"polite": {"type": "boolean"}},
        "required": ["polite"],
        "additionalProperties": False,
    }
    written = await model.compose(hello, 64, schema)
    assert isinstance(json.loads(written).get("polite"), bool), "compose must keep to the schema"


def check_speech_filter(make: Callable[[], protocols.SpeechFilter], *texts: str) -> None:
    def run(text: str, size: int) -> str:
        made = make()
        fed = [made.feed(text[start : start + size]) for start in range(0, len(text), size)]
        return "".join([*fed, made.flush()])

    for text in (_AWKWARD_TEXT, *texts):
        results = {run(text, size) for size in (1, 2, 3, 7, len(text))}
        assert len(results) == 1, f"the result depends on the chunking: {results}"


def check_judge(judge: Judge) -> None:
    assert isinstance(judge.stage, Stage), "stage must be a Stage"
    for text in ("", "?", "Jarvis, is it Tuesday?", _AWKWARD_TEXT):
        verdict, again = (judge.judge(Utterance(text=text, playback=text)) for _ in range(2))
        assert isinstance(verdict, Utterance | Rejection), "judge returns Utterance or Rejection"
        assert verdict == again, "it sees provisional transcripts too, so it must keep no state"
        if isinstance(verdict, Rejection):
            assert "tuesday" not in verdict.reason.lower(), "a reason must not quote the words"


async def check_responder(responder: protocols.Responder, home: Path) -> None:
    offer = plugin(register_responder=lambda: {"checked": lambda: nullcontext(responder)})
    async with Assistant(home, "brain.provider=checked", checked=offer).running() as assistant:
        with trio.move_on_after(0.001):
            await assistant.typed.ask("This one is interrupted.")
        answer = await assistant.typed.ask("Why is the sky blue?")
    assert not (error := assistant.named("turn_done")[-1]["error"]), error
    assert answer, "it must answer what is addressed to it"
