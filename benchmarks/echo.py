"""Open speakers: it must not interrupt itself, must stop for "stop", and ride out a sneeze.

The echo's level is given against that of a person's voice at the microphone.
"""

import itertools
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np

from benchmarks.recordings import (
    SPEECH_DB,
    await_second_recogniser,
    joined,
    run_parts,
    trimmed,
    verdict,
)
from roomtone import SAMPLE_RATE, Audio
from roomtone.audio import acoustics
from roomtone.audio.pcm import decibels
from roomtone.testing import HttpAnswer, VirtualRoom, serve_http
from roomtone.testing.process import RunningAssistant
from tests.rigs.servers import chat_answer

VOICE_DB = -21
"""The level of the default voice as it is played."""
LEVELS = [-10, -5, 0, 5, 10]
REPLIES = [
    "Jarvis is my name, and I can set a timer for five minutes.",
    "Stop at the red light. Then wait, and cross with care.",
    "What time is it? That is what people ask me most.",
    "Bread needs flour, water, salt and yeast.",
    "Never mind the rain. It will have passed by noon.",
]
STORY = (
    "The lighthouse keeper climbed the stairs every evening. He lit the great lamp, and watched "
    "the ships go by until morning."
)


class Scene:
    def __init__(self, room, assistant, request):
        self.room, self.assistant, self._request = room, assistant, request
        self._since = 0

    def ask(self):
        """Returns when the reply began."""
        self._since = self.assistant.skip()
        ended = self.room.say(self._request) + self._request.seconds
        try:
            self.assistant.expect("reply", timeout=8)
        except TimeoutError:
            print("        had to ask again:", self.saw("wake"), self.saw("ignored"), flush=True)
            return self.ask()
        self._since = self.assistant.skip()
        return self.room.wait_for_sound(ended)

    def saw(self, name):
        return self.assistant.named(name, self._since)

    def wait_until(self, moment):
        time.sleep(max(moment - self.room.now, 0))


@contextmanager
def scene(response, request, replies, drift_ppm):
    # The server is asked what its model can do at the start, and after its first answer.
    untold, (first, *rest) = [HttpAnswer(status=404)] * 2, map(chat_answer, replies)
    with (
        VirtualRoom(echo_db=SPEECH_DB - VOICE_DB, response=response, drift_ppm=drift_ppm) as room,
        serve_http(*untold, first, *untold, *rest or [first]) as model,
        RunningAssistant(
            "llm.provider=openai", f"llm.base_url={model.url}", "log.overheard=true", env=room.env
        ) as assistant,
    ):
        assistant.expect("model_ready")
        await_second_recogniser(assistant)
        time.sleep(3)
        yield Scene(room, assistant, request)


def in_rooms(recordings, job, replies):
    """Runs the job in five rooms, one to a core. The odd ones have drifting clocks."""
    rooms = [Audio(clip) for clip in recordings.clips("rooms/*")[1:6]]
    words = recordings.clips("commands/home_lock*")[0]
    request = Audio(joined(recordings.clips("wake/jarvis*")[1], words, 0.1))

    def run(index):
        with scene(rooms[index], request, replies, 100 * (index % 2)) as here:
            return list(job(here, index, rooms[index].samples))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(itertools.chain(*pool.map(run, range(len(rooms)))))


def itself(recordings):
    def job(here, index, _):
        for level in np.repeat(np.roll(LEVELS, -index), 2):
            here.room.set_echo(SPEECH_DB - VOICE_DB + level)
            here.ask()
            here.assistant.expect("turn_done")
            time.sleep(2.5)
            faults = [
                e for name in ("barge_in", "stopped", "wake", "heard") for e in here.saw(name)
            ]
            if faults:
                print(
                    f"        room {index} at {level} dB:", faults, here.saw("ignored"), flush=True
                )
            yield bool(faults)

    faults = in_rooms(recordings, job, REPLIES * 2)
    figure = f"{sum(faults)} in {len(faults)} replies"
    verdict("Self-interruptions, pauses included, and self-answers", figure, 0, not any(faults))


def itself_when_busy(recordings):
    """With two more processes than there are cores, each of which never rests."""
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(os.cpu_count() + 2)]
    try:
        itself(recordings)
    finally:
        for spinner in spinners:
            spinner.kill()


def noise_bursts(recordings):
    for clip in recordings.clips("noise/*sneeze*", "noise/dog*", "noise/baby*", "noise/clock*"):
        peak = max(int(np.abs(clip).argmax()) - SAMPLE_RATE // 2, 0)
        burst = clip[peak : peak + 3 * SAMPLE_RATE // 2]
        loudest = max(map(decibels, np.array_split(burst, 5)))
        yield burst * np.float32(10 ** ((SPEECH_DB + 3 - loudest) / 20))


def person(recordings):
    stops = [trimmed(clip) for clip in recordings.half(recordings.clips("commands/stop_*"))]
    noises = list(noise_bursts(recordings))

    def say_stop(here, word):
        """How many it took, and how soon the first paused it."""
        pauses = []
        for count in (1, 2):
            onset = here.room.say(word) + 0.1
            try:
                pauses.append(here.room.wait_for_silence(onset, lasting=0.35, timeout=1.5) - onset)
                if here.assistant.expect("stopped", "resumed", timeout=3)["event"] == "stopped":
                    return count, pauses[0]
                time.sleep(0.7)
            except TimeoutError:  # It talked on, so the person says it again.
                pauses.append(np.inf)
        return 3, pauses[0]

    def job(here, index, response):
        for trial in range(10):
            here.wait_until(here.ask() + 1 + 0.13 * trial)
            if trial % 5 in {1, 3}:
                noise = noises[(4 * index + trial // 2) % len(noises)]
                here.room.say(Audio(acoustics.reverberate(noise, response)))
                result = "noise", here.assistant.expect("turn_done")["outcome"] == "answered", 0
            else:
                word = stops[(6 * index + trial * 3 // 5) % len(stops)]
                result = "stop", *say_stop(here, Audio(acoustics.reverberate(word, response)))
            if result[1] != 1:
                heard = [(e["reason"], e["text"]) for e in here.saw("ignored")]
                print(f"        room {index}, trial {trial}:", result, heard, here.saw("heard"))
            here.assistant.post("stop")
            time.sleep(0.7)
            yield result

    results = in_rooms(recordings, job, [STORY])
    counts, pauses = np.array([result[1:] for result in results if result[0] == "stop"]).T
    pause = 1000 * np.median(pauses)
    verdict('Paused by "stop"', f"median {pause:.0f} ms", "350 ms", pause <= 350)
    for count, target in (1, 0.95), (2, 0.98):
        stopped = np.sum(counts <= count)
        figure = f"{stopped} of {len(counts)}"
        verdict(f"Stopped after {count}", figure, f"{target:.0%}", stopped >= target * len(counts))
    finished = [result[1] for result in results if result[0] == "noise"]
    figure = f"{sum(finished)} of {len(finished)}"
    verdict("Finished in spite of a noise", figure, "95%", np.mean(finished) >= 0.95)


if __name__ == "__main__":
    run_parts(__doc__, itself, itself_when_busy, person)
