"""Several rooms on one machine: who answers, what a room costs, and two people at once."""

import time
from contextlib import ExitStack, contextmanager

import numpy as np

from benchmarks.recordings import await_second_recogniser, joined, run_parts, verdict
from benchmarks.resources import Load, megabytes
from roomtone import Audio
from roomtone.audio import acoustics
from roomtone.testing import VirtualRoom
from roomtone.testing.process import RunningAssistant

NAMES = ("kitchen", "hall", "bedroom")
LEAK_DB = -15
REQUESTS = ("what_time*", "set_a_timer*", "cancel_all_timers*", "cancel_timer*")
TAIL = 0.05


@contextmanager
def home(count):
    """The rooms by channel, and an assistant that listens in them all."""
    with ExitStack() as stack:
        first = stack.enter_context(VirtualRoom(echo_db=-9))
        rooms = {"room": first}
        settings = ["llm.provider=none", "audio.input=Room-Mic", "audio.output=Room-Speaker"]
        for name in NAMES[: count - 1]:
            rooms[name] = stack.enter_context(first.adjoining(name, echo_db=-9))
            settings += [f"rooms.{name}.input={name}-Mic", f"rooms.{name}.output={name}-Speaker"]
        assistant = stack.enter_context(RunningAssistant(*settings, env=first.env))
        assistant.expect("ready", timeout=600)
        await_second_recogniser(assistant)
        time.sleep(10)  # The fixed phrases are being synthesised.
        yield rooms, assistant


def requests(recordings):
    names = recordings.half(recordings.clips("wake/jarvis*"))
    words = recordings.clips(*(f"commands/home_{pattern}" for pattern in REQUESTS))
    return lambda index: joined(names[index % len(names)], words[index % len(words)], 0.1)


def nearest(recordings, count=50, across=False):
    """Each room hears the other's speaker, and whoever talks there, through a measured response."""
    request, responses = requests(recordings), recordings.half(recordings.clips("rooms/*"))
    once = nearer = 0
    with home(2) as (rooms, assistant):
        rooms["room"].overhear(rooms["kitchen"], LEAK_DB, Audio(responses[0]))
        rooms["kitchen"].overhear(rooms["room"], LEAK_DB, Audio(responses[1]))
        for index in range(count):
            near, far = list(rooms)[:: 1 if index % 4 < 2 else -1]
            since, clip = assistant.skip(), request(index)
            here, there = (responses[(index + step) % len(responses)] for step in (0, 1))
            here = here if across else acoustics.synthetic_response()
            for name, gain_db, response in ((near, 0, here), (far, LEAK_DB, there)):
                wet = acoustics.reverberate(clip, response)
                rooms[name].say(Audio(wet * np.float32(10 ** (gain_db / 20))))
            try:
                assistant.expect("turn_done", timeout=Audio(clip).seconds + 10)
            except TimeoutError:
                print(f"        {index}: no answer")
            time.sleep(2)  # For a second answer, or one to the reply.
            turns = [(e["channel"], e["text"]) for e in assistant.named("heard", since)]
            once += len(turns) == 1
            nearer += [channel for channel, _ in turns] == [near]
            if [channel for channel, _ in turns] != [near]:
                ignored = [(e["channel"], e["reason"]) for e in assistant.named("ignored", since)]
                print(f"        {index}, said in {near}:", turns, ignored, flush=True)
            assistant.post("stop")
    verdict("Requests that were taken exactly once", f"{once} of {count}", "all", once == count)
    verdict("Answered in the nearer room", f"{nearer} of {count}", "95%", nearer >= 0.95 * count)


def nearest_from_afar(recordings):
    """The person is across their own room too, where hearing itself often fails."""
    nearest(recordings, across=True)


def _idle(count):
    with home(count) as (_, assistant):
        load = Load(assistant.process)
        time.sleep(45)
        return sum(load.shares()), megabytes(assistant.process)


def cost(recordings):
    (one, small), (four, large) = _idle(1), _idle(4)
    share, memory = (four - one) / 3, (large - small) / 3
    figure = f"{share:.1%} of a core (one room: {one:.1%})"
    verdict("Each further idle room", figure, "2%", share <= 0.02)
    verdict("Its memory, resident", f"{memory:.0f} MB", "60 MB", memory <= 60)


def at_once(recordings, rounds=10):
    """Of four rooms, two finish a request at the same moment. The later answer is what counts."""
    request, alone, together = requests(recordings), [], []

    def ask(clips):
        longest = max(map(len, clips.values()))
        padded = {name: Audio(np.pad(c, (longest - len(c), 0))) for name, c in clips.items()}
        ends = {name: rooms[name].say(clip) + clip.seconds - TAIL for name, clip in padded.items()}
        try:
            return max(rooms[name].wait_for_sound(end, 12) - end for name, end in ends.items())
        except TimeoutError:
            return np.inf
        finally:
            time.sleep(0.5)
            assistant.post("stop")
            time.sleep(1)

    with home(4) as (rooms, assistant):
        for index in range(0, 2 * rounds, 2):
            clips = {"kitchen": request(index), "hall": request(index + 1)}
            alone += [ask({name: clip}) for name, clip in clips.items()]
            together.append(ask(clips))
    print("        alone:", np.round(alone, 2), "\n        together:", np.round(together, 2))
    one, two = np.median(alone), np.median(together)
    figure = f"median {1000 * two:.0f} ms, against {1000 * one:.0f} ms for one: {two / one:.2f}"
    verdict("Two of four rooms at once", figure, 2, two <= 2 * one)


if __name__ == "__main__":
    run_parts(__doc__, nearest, nearest_from_afar, cost, at_once)
