"""From the end of speech to the first sound of the reply, measured at the speaker.

Each pipeline has a virtual room of its own, and they take turns at the same clips.
"""

import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import trio

from benchmarks.recordings import await_second_recogniser, joined, parser, verdict
from benchmarks.voices import spoken
from roomtone import SAMPLE_RATE, Audio, ModelSource
from roomtone.running.child import QUIET_LIBRARIES
from roomtone.storage.downloads import fetch
from roomtone.storage.paths import Paths
from roomtone.testing import VirtualRoom, serve_http
from roomtone.testing.process import RunningAssistant
from roomtone_plugins.stt.plugin import BRIEF_SPIN
from tests.rigs.servers import chat_answer

ANSWER = "Timer set for 30 seconds."
FOR_INTENTS = ["set_a_timer*", "cancel_all_timers*", "what_time*", "cancel_timer*"]
FOR_MODEL = [
    "Why is the sky blue?",
    "Who wrote Great Expectations?",
    "What is the capital of Canada?",
    "What do pandas eat?",
]
MODELS_ANSWER = "That is a long story."
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
TAIL = 0.05
ROOT = Path(__file__).resolve().parents[1]


class Contestant:
    def __init__(self, room, requests, assistant=None):
        self.room, self.requests, self.assistant = room, requests, assistant
        self.times = []

    def ask(self, name, index):
        clip = Audio(joined(name, self.requests[index % len(self.requests)], 0.05))
        since = self.assistant and self.assistant.skip()
        ended = self.room.say(clip) + len(clip.samples) / SAMPLE_RATE - TAIL
        try:
            sound = self.room.wait_for_sound(ended, timeout=clip.seconds + 8)
        except TimeoutError:
            return print("        no answer", flush=True)
        self.times.append(round(1000 * (sound - ended)))
        if self.assistant:
            if not self.assistant.named("heard", since):
                print(f"        only the name was heard, in {self.times.pop()} ms", flush=True)
            self.assistant.post("stop")
        return None

    @property
    def median(self):
        return np.median(self.times)

    def __str__(self):
        p95 = np.percentile(self.times, 95)
        return f"median {self.median:.0f} ms, p95 {p95:.0f} ms, of {len(self.times)}"


@contextmanager
def roomtone(requests, *settings):
    with VirtualRoom() as room, RunningAssistant(*settings, env=room.env) as assistant:
        assistant.expect("model_ready", timeout=600)
        await_second_recogniser(assistant)
        yield Contestant(room, requests, assistant)


@contextmanager
def pipecat(requests, python, answer=ANSWER):
    models = Paths.of_user().models
    source = ModelSource("rhasspy/piper-voices", (VOICE, f"{VOICE}.json"))
    voice = trio.run(fetch, source, models, lambda event: None) / Path(VOICE).name
    files = next(models.glob("whisper-base.en-*")), voice
    sources = os.pathsep.join(str(ROOT / folder) for folder in ("runtime", "plugins"))
    with VirtualRoom() as room:
        env = {**os.environ, **QUIET_LIBRARIES, **BRIEF_SPIN, **room.env, "PYTHONPATH": sources}
        command = [python, "-P", ROOT / "benchmarks/peer.py", *files, answer]
        with subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as peer:
            try:
                if not peer.stdout.readline():
                    raise SystemExit(f"Pipecat did not start under {python}.")
                yield Contestant(room, requests)
            finally:
                peer.kill()


def race(names, rounds, *pipelines):
    with ExitStack() as stack:
        contestants = [stack.enter_context(pipeline) for pipeline in pipelines]
        time.sleep(4)  # The fixed phrases are being synthesised.
        for index in range(rounds):
            for contestant in contestants:
                contestant.ask(names[index * 7 % len(names)], index)
                time.sleep(0.3)
    return contestants


def compare(label, ours, peer, target):
    ratio = ours.median / peer.median
    verdict(label, f"{ours}: {ratio:.2f} of Pipecat's", target, ratio <= target)
    print("       ", ours.times)


def requests(options, patterns):
    return options.recordings.clips(*(f"commands/home_{pattern}" for pattern in patterns))


def questions():
    """Synthesised, because the recorded requests are all for skills."""
    return [spoken(text, index) for index, text in enumerate(FOR_MODEL)]


def intents(options, names, instant):
    clips = requests(options, FOR_INTENTS)
    cached, uncached, peer = race(
        names,
        options.rounds,
        roomtone(clips, *instant),
        roomtone(clips, *instant, "tts.cache=false"),
        pipecat(clips, options.peer),
    )
    print(f"        Pipecat: {peer}", peer.times)
    compare("An intent", cached, peer, 0.55)
    spread = np.percentile(cached.times, 95) / cached.median
    verdict("Its p95 over its median", f"{spread:.2f}", 1.5, spread <= 1.5)
    compare("An intent, with the phrase cache off", uncached, peer, 0.65)


def brain(options, names, instant):
    clips = questions()
    ours, peer = race(
        names,
        options.rounds,
        roomtone(clips, *instant, "tts.cache=false"),
        pipecat(clips, options.peer, MODELS_ANSWER),
    )
    print(f"        Pipecat: {peer}", peer.times)
    compare("A model that answers at once, with the phrase cache off", ours, peer, 0.65)


def embedded(options, names, instant):
    (ours,) = race(names, options.rounds, roomtone(questions()))
    model = ours.assistant.named("model_ready")[0]["model"]
    verdict(f"The embedded model ({model})", ours, "2000 ms", ours.median <= 2000)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (intents, brain, embedded)}
    arguments = parser(__doc__)
    arguments.add_argument("--peer", default=ROOT / ".venv-peer/bin/python", metavar="PYTHON")
    arguments.add_argument("--rounds", type=int, default=16)
    arguments.add_argument("--only", choices=parts)
    options = arguments.parse_args()
    with serve_http(chat_answer(MODELS_ANSWER)) as model:
        instant = ["llm.provider=openai", f"llm.base_url={model.url}"]
        for part in [parts[options.only]] if options.only else parts.values():
            part(options, options.recordings.clips("wake/jarvis*"), instant)
