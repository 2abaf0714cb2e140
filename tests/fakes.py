"""An assistant with the real kernel and skills, and scripted engines, on a virtual clock.

A spoken word is a stretch of one constant sample value, so the recogniser can write down exactly
the words in whatever audio it is given, whole or partial.
"""

import itertools
from collections import deque
from contextlib import asynccontextmanager, nullcontext

import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio, Capture, Transcript, hookimpl
from roomtone.app import App, Mode
from roomtone.configuration import Configuration
from roomtone.paths import Paths
from roomtone.plugins import installed

BLOCK = 512
WORD_SECONDS = 0.32
ROOM_TONE = 1e-4
ENGINE_PLUGINS = {"audio", "llm", "stt", "terminal", "tts", "vad"}


class FakeDevice:
    def __init__(self):
        self.words = []
        self.room_tone = ROOM_TONE
        self.seconds_played = self.peak = 0.0
        self._incoming = deque()
        self._outgoing = deque()
        self._next_block_at = 0.0

    def queue_speech(self, text, level=0.1):
        for word in text.split():
            self.words.append(word)
            value = level + len(self.words) * 1e-5
            self._incoming += [value] * round(WORD_SECONDS * SAMPLE_RATE / BLOCK)

    @property
    def talking(self):
        return bool(self._incoming)

    @property
    def sounding(self):
        return bool(self._outgoing)

    async def capture(self):
        self._next_block_at = max(self._next_block_at, trio.current_time() - 1) + 0.032
        await trio.sleep_until(self._next_block_at)
        heard = self._incoming.popleft() if self._incoming else self.room_tone
        played = self._outgoing.popleft() if self._outgoing else 0
        self.seconds_played += 0.032 * bool(played)
        return Capture(np.full(BLOCK, heard, np.float32), np.full(BLOCK, played, np.float32))

    def rouse(self):
        pass

    async def write(self, audio):
        self.peak = max(self.peak, audio.samples.max(initial=0))
        self._outgoing += [0.5] * max(round(audio.seconds / 0.032), 1)

    async def drain(self):
        while self._outgoing:  # noqa: ASYNC110
            await trio.sleep(0.032)

    def flush(self):
        unplayed = 0.032 * len(self._outgoing)
        self._outgoing.clear()
        return unplayed


class FakeDetector:
    def is_speech(self, frame):
        return frame.max() > 0.05

    def reset(self):
        pass


class FakeRecogniser:
    def __init__(self, device):
        self.faults = deque()
        """Each is "hang", "blank" or an exception, and spoils one recognition."""
        self.starts = 0
        self.heard = []
        self._device = device

    def open(self):
        self.starts += 1
        return nullcontext(self)

    async def transcribe(self, audio, name):
        fault = self.faults.popleft() if self.faults else None
        await trio.sleep(float("inf") if fault == "hang" else 0.15)
        if isinstance(fault, Exception):
            raise fault
        numbers = np.round(audio.samples[audio.samples > 0.05] % 0.1 / 1e-5).astype(int)
        words = [self._device.words[number - 1] for number, _ in itertools.groupby(numbers)]
        self.heard.append(" ".join(words))
        return Transcript("" if fault else " ".join(w for w in words if not w.startswith("*")))


class FakeVoice:
    def __init__(self):
        self.texts = []
        self.fault = None

    async def synthesise(self, text):
        await trio.sleep(0.05)
        if self.fault:
            raise self.fault
        self.texts.append(text)
        yield Audio(Audio.silence(WORD_SECONDS * len(text.split())).samples + 0.5)


class ScriptedModel:
    """Each round is a list of text, tool calls, seconds to wait, and exceptions to raise."""

    name = "scripted"
    calls_tools = True
    embedded = False
    context_tokens = 32_000

    def __init__(self):
        self.rounds = deque()
        self.prompts = []
        self.offers = []

    def will(self, *rounds):
        self.rounds += [[steps] if isinstance(steps, str) else steps for steps in rounds]

    async def stream(self, messages, tools, max_tokens):
        self.prompts.append(list(messages))
        self.offers.append([tool.name for tool in tools])
        for step in self.rounds.popleft() if self.rounds else ["Unscripted."]:
            await trio.sleep(step if isinstance(step, int | float) else 0.01)
            if isinstance(step, Exception):
                raise step
            if not isinstance(step, int | float):
                yield step


class FakeEngines:
    def __init__(self):
        self.device = FakeDevice()
        self.recogniser = FakeRecogniser(self.device)
        self.voice = FakeVoice()
        self.model = ScriptedModel()

    @hookimpl
    def register_audio(self):
        return {"fake": lambda: nullcontext(self.device)}

    @hookimpl
    def register_voice_detector(self):
        return {"fake": lambda: nullcontext(FakeDetector())}

    @hookimpl
    def register_recogniser(self):
        return {"fake": self.recogniser.open}

    @hookimpl
    def register_voice(self):
        return {"fake": lambda: nullcontext(self.voice)}

    @hookimpl
    def register_model(self):
        return {"fake": lambda: nullcontext(self.model)}


def plugin(**hooks):
    """A plugin of one function for each hook."""
    members = {name: staticmethod(hookimpl(function)) for name, function in hooks.items()}
    return type("Plugin", (), members)()


class Assistant(FakeEngines):
    def __init__(self, home, *settings, mode=Mode.LIVE, real=frozenset(), **plugins):
        super().__init__()
        available = {
            name: load for name, load in installed().items() if name not in ENGINE_PLUGINS - real
        }
        for name, extra in {"fakes": self, **plugins}.items():
            available[name] = extra if callable(extra) else lambda extra=extra: extra
        overrides = ["echo.provider=none", *settings]
        self.app = App(Configuration.load(Paths.under(home), overrides, available), mode)
        self.events = []
        self.app.bus.observe(lambda event: self.events.append(event.record()))
        self.typed = self.app.open_conversation("typed")

    @asynccontextmanager
    async def running(self):
        async with self.app.running() as self.nursery:
            if self.app.mode.live:
                self.nursery.start_soon(self.app.live)
                await self.until(lambda: self.named("ready"))
            yield self

    async def hear(self, text, then=0.0):
        """Speak into the room. A word that begins with * is a sound with no transcript."""
        self.device.queue_speech(text)
        await self.until(lambda: not self.device.talking, within=600)
        await trio.sleep(then)

    async def exchange(self, text):
        """Speak, and return the answer once it has been played."""
        turns = len(self.named("turn_done"))
        await self.hear(text)
        await self.until(lambda: len(self.named("turn_done")) > turns)
        turn = self.named("turn_done")[-1]["turn"]
        return " ".join(event["text"] for event in self.named("spoken") if event["turn"] == turn)

    async def until(self, condition, within=120):
        with trio.move_on_after(within):
            while not condition():  # noqa: ASYNC110
                await trio.sleep(0.016)
            return
        raise AssertionError(f"It never happened. The latest events: {self.events[-8:]}")

    def named(self, name):
        return [event for event in self.events if event["event"] == name]

    def texts(self, name):
        return [event["text"] for event in self.named(name)]

    def calls(self):
        return [(event["name"], event["arguments"]) for event in self.named("tool_call")]

    @property
    def state(self):
        return self.app.board.state
