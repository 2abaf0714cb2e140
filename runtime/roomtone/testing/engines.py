"""Scripted engines.

A spoken word is a stretch of one constant sample value, so the recogniser can write down exactly
the words in whatever audio it is given, whole or partial.
"""

import itertools
import re
from collections import deque
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import trio

from roomtone import protocols
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Capture, Samples
from roomtone.hearing.transcripts import Hints, Hypotheses, Transcript
from roomtone.hookspecs import hookimpl
from roomtone.language.sounds import sound_distance
from roomtone.messages import Message, ToolCall
from roomtone.tools.tool import Tool

Step: TypeAlias = str | ToolCall | float | Exception

BLOCK = 512
WORD_SECONDS = 0.32
ROOM_TONE = 1e-4
_MISHEARD = re.compile(r"([A-Za-z]+)/([A-Za-z]+)")
_EITHER = re.compile(r"([A-Za-z]+)[/|]([A-Za-z]+)")


class FakeDevice:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.room_tone = ROOM_TONE
        self.seconds_played = self.peak = 0.0
        self._incoming = deque[float]()
        self._outgoing = deque[float]()
        self._next_block_at = 0.0

    def queue_speech(self, text: str, level: float = 0.1) -> None:
        for word in text.split():
            self.words.append(word)
            value = level + len(self.words) * 1e-5
            self._incoming += [value] * round(WORD_SECONDS * SAMPLE_RATE / BLOCK)

    @property
    def talking(self) -> bool:
        return bool(self._incoming)

    @property
    def sounding(self) -> bool:
        return bool(self._outgoing)

    async def capture(self) -> Capture:
        self._next_block_at = max(self._next_block_at, trio.current_time() - 1) + 0.032
        await trio.sleep_until(self._next_block_at)
        heard = self._incoming.popleft() if self._incoming else self.room_tone
        played = self._outgoing.popleft() if self._outgoing else 0
        self.seconds_played += 0.032 * bool(played)
        return Capture(np.full(BLOCK, heard, np.float32), np.full(BLOCK, played, np.float32))

    def rouse(self) -> None:
        pass

    async def write(self, audio: Audio) -> None:
        self.peak = max(self.peak, audio.samples.max(initial=0))
        self._outgoing += [0.5] * max(round(audio.seconds / 0.032), 1)

    async def drain(self) -> None:
        while self._outgoing:  # noqa: ASYNC110
            await trio.sleep(0.032)

    def flush(self) -> float:
        unplayed = 0.032 * len(self._outgoing)
        self._outgoing.clear()
        return unplayed


class FakeDetector:
    def is_speech(self, frame: Samples) -> bool:
        return bool(frame.max() > 0.05)

    def reset(self) -> None:
        pass


class FakeRecogniser:
    """A word may be marked to be misheard.

    Of "Travis/Jarvis", the first recogniser is unsure of the former and the second is sure of the
    latter. Neither can tell "on|off" apart, and both write the former.
    """

    def __init__(self, device: FakeDevice, *, second: bool = False) -> None:
        self.faults = deque[Literal["hang", "blank"] | Exception]()
        """Each spoils one recognition."""
        self.starts = 0
        self.heard: list[str] = []
        self.hints: list[Hints] = []
        self._device = device
        self._second = second

    def open(self) -> "nullcontext[Self]":
        self.starts += 1
        return nullcontext(self)

    async def transcribe(self, audio: Audio, name: str | None) -> Transcript:
        return (await self.hear(audio, Hints(name or ""))).plain

    async def hear(self, audio: Audio, hints: Hints) -> Hypotheses:
        fault = self.faults.popleft() if self.faults else None
        await trio.sleep(float("inf") if fault == "hang" else 0.15)
        if isinstance(fault, Exception):
            raise fault
        numbers = np.round(audio.samples[audio.samples > 0.05] % 0.1 / 1e-5).astype(int)
        words = [self._device.words[number - 1] for number, _ in itertools.groupby(numbers)]
        self.heard.append(" ".join(words))
        self.hints.append(hints)
        said = "" if fault else " ".join(w for w in words if not w.startswith("*"))
        settled = _MISHEARD.sub(r"\2", said) if self._second else said
        text, other = (_EITHER.sub(side, settled) for side in (r"\1", r"\2"))
        plain = Transcript(
            text,
            1.0,
            tuple(pair[1] for pair in _EITHER.finditer(settled)),
            (other,) * ("|" in said),
        )
        name = "".join(hints.name.split()[-1:])
        for wording in sorted((text, other), key=lambda each: name.lower() not in each.lower()):
            if any(sound_distance(word, name) <= 1 for word in wording.split()):
                is_doubtful = any(
                    name.lower() in pair[0].lower() for pair in _EITHER.finditer(settled)
                )
                return Hypotheses(plain, replace(plain, text=wording), 0.5 if is_doubtful else 8.0)
        return Hypotheses(plain)


class FakeVoice:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.characters: list[int] = []
        self.fault: Exception | None = None

    async def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        await trio.sleep(0.05)
        if self.fault:
            raise self.fault
        self.texts.append(text)
        self.characters.append(character)
        yield Audio(Audio.silence(WORD_SECONDS * len(text.split())).samples + 0.5)


class ScriptedModel:
    """Each round is a list of text, tool calls, seconds to wait, and exceptions to raise."""

    name = "scripted"
    calls_tools = True
    embedded = False
    context_tokens = 32_000

    def __init__(self) -> None:
        self.rounds = deque[Sequence[Step]]()
        self.prompts: list[list[Message]] = []
        self.offers: list[list[str]] = []
        """The names of the tools that came with each prompt."""
        self.compositions = deque[Sequence[Step]]()
        self.briefs: list[list[Message]] = []
        """The prompts of `compose`."""

    def will(self, *rounds: str | Sequence[Step]) -> None:
        self.rounds += [[steps] if isinstance(steps, str) else steps for steps in rounds]

    def will_compose(self, *texts: str | Sequence[Step]) -> None:
        self.compositions += [[steps] if isinstance(steps, str) else steps for steps in texts]

    async def compose(
        self, messages: Sequence[Message], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> str:
        self.briefs.append(list(messages))
        return "".join([str(await _perform(step)) for step in _next(self.compositions)])

    async def stream(
        self, messages: Sequence[Message], tools: Sequence[Tool], max_tokens: int
    ) -> AsyncGenerator[str | ToolCall]:
        self.prompts.append(list(messages))
        self.offers.append([tool.name for tool in tools])
        for step in _next(self.rounds):
            if piece := await _perform(step):
                yield piece


def _next(script: deque[Sequence[Step]]) -> Sequence[Step]:
    return script.popleft() if script else ["Unscripted."]


async def _perform(step: Step) -> str | ToolCall:
    await trio.sleep(step if isinstance(step, int | float) else 0.01)
    if isinstance(step, Exception):
        raise step
    return "" if isinstance(step, int | float) else step


class FakeEngines:
    def __init__(self) -> None:
        self.device = FakeDevice()
        self.recogniser = FakeRecogniser(self.device)
        self.second_recogniser = FakeRecogniser(self.device, second=True)
        self.voice = FakeVoice()
        self.model = ScriptedModel()

    @hookimpl
    def register_audio(self) -> protocols.Providers[protocols.AudioDevice]:
        return {"fake": lambda: nullcontext(self.device)}

    @hookimpl
    def register_voice_detector(self) -> protocols.Providers[protocols.VoiceDetector]:
        return {"fake": lambda: nullcontext(FakeDetector())}

    @hookimpl
    def register_recogniser(self) -> protocols.Providers[protocols.Recogniser]:
        return {"fake": self.recogniser.open}

    @hookimpl
    def register_second_recogniser(self) -> protocols.Providers[protocols.Recogniser]:
        return {"fake": self.second_recogniser.open}

    @hookimpl
    def register_voice(self) -> protocols.Providers[protocols.Voice]:
        return {"fake": lambda: nullcontext(self.voice)}

    @hookimpl
    def register_model(self) -> protocols.Providers[protocols.Model]:
        return {"fake": lambda: nullcontext(self.model)}
