"""Processor time and memory: in a quiet room, beside a television, and over eight hours."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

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
from roomtone.audio.files import write_wav
from roomtone.testing import VirtualRoom
from roomtone.testing.process import RunningAssistant

TELEVISION_DB = SPEECH_DB - 10


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(process):
    return sum(member.memory_info().rss for member in family(process)) / 1e6


class Load:
    """The share of a core that each process has used since this was made."""

    def __init__(self, process):
        self._began = time.monotonic()
        self._used = {member: sum(member.cpu_times()[:2]) for member in family(process)}

    def shares(self):
        seconds = time.monotonic() - self._began
        return [(sum(p.cpu_times()[:2]) - used) / seconds for p, used in self._used.items()]


def request(recordings, index):
    names = recordings.clips("wake/jarvis*")
    words = recordings.clips("commands/home_what_time*", "commands/home_cancel_all*")
    return joined(names[index * 5 % len(names)], words[index % 2], 0.1)


def idle(recordings):
    with VirtualRoom() as room, RunningAssistant("llm.provider=none", env=room.env) as assistant:
        assistant.expect("ready")
        await_second_recogniser(assistant)
        room.say(Audio(request(recordings, 0)))
        assistant.expect("turn_done")
        time.sleep(18)  # Until the speaker rests.
        load = Load(assistant.process)
        time.sleep(30)
        shares, memory = load.shares(), megabytes(assistant.process)
        larger = max(member.memory_info().rss for member in family(assistant.process)) / 1e6
        print("        by process:", [f"{share:.1%}" for share in shares])
        print(
            "       ", [round(p.memory_info().rss / 1e6) for p in family(assistant.process)], "MB"
        )
    verdict("Idle", f"{sum(shares):.1%} of a core", "3%", sum(shares) <= 0.03)
    verdict("Idle memory, resident, summed", f"{memory:.0f} MB", "900 MB", memory <= 900)
    verdict(
        "Without the larger recogniser",
        f"{memory - larger:.0f} MB",
        "600 MB",
        memory - larger <= 600,
    )


def television(recordings, requests=10):
    talk = [trimmed(clip, 0, 0) for clip in recordings.clips("background/libri_train*")]
    programme = Audio(acoustics.at_level(np.concatenate(talk), TELEVISION_DB))
    with VirtualRoom() as room, RunningAssistant("llm.provider=none", env=room.env) as assistant:
        assistant.expect("ready")
        room.say(programme)
        time.sleep(10)
        load = Load(assistant.process)
        time.sleep(45)
        share, waits, right = sum(load.shares()), [], 0
        for index in range(requests):
            since, clip = assistant.skip(), Audio(request(recordings, index))
            ended = room.say(clip) + clip.seconds
            try:
                waits.append(round(room.wait_for_sound(ended, clip.seconds + 6) - ended, 1))
                assistant.expect("turn_done", timeout=10)
            except TimeoutError:
                waits += [np.inf] * (len(waits) == index)
            right += bool(assistant.named("tool_call", since))
            print("        heard:", [e["text"] for e in assistant.named("heard", since)], waits[-1])
            time.sleep(1 + 0.3 * index)
    verdict("Beside a television", f"{share:.0%} of a core", "50%", share < 0.5)
    figure = f"median {np.median(waits):.1f} s; the right answer to {right} of {requests}"
    verdict("The name over it", figure, "2 s", np.median(waits) <= 2)


def long_day(recordings, hours=8):
    """Every five minutes: a request, someone's remark, and a noise."""
    talk, noises = recordings.clips("background/libri_train*"), recordings.clips("noise/[bcdp]*-*")
    quiet = acoustics.hiss(300 * SAMPLE_RATE, -65)

    def stretches():
        for index in range(12 * hours):
            samples = quiet.copy()
            remark = talk[index % len(talk)][: 4 * SAMPLE_RATE]
            sounds = request(recordings, index), remark, noises[index % len(noises)]
            for minute, sound in enumerate(sounds):
                samples[minute * 60 * SAMPLE_RATE :][: len(sound)] += sound
            yield Audio(samples)

    with tempfile.TemporaryDirectory() as home:
        write_wav(day := Path(home, "day.wav"), stretches(), SAMPLE_RATE)
        command = [sys.executable, "-m", "roomtone", "replay", day, "--json"]
        with subprocess.Popen(
            [*command, "--set=llm.provider=none"],
            env={**os.environ, "ROOMTONE_HOME": home},
            stdout=subprocess.PIPE,
        ) as replay:
            sizes = [megabytes(replay) for line in replay.stdout if b'"turn_done"' in line]
    by_hour = [round(np.median(hour)) for hour in np.array_split(sizes, hours)]
    growth = max(by_hour) / by_hour[0] - 1
    figure = f"{growth:+.1%} over {len(sizes)} turns; MB by hour {by_hour}"
    verdict(f"Memory over {hours} hours", figure, "5%", growth <= 0.05)


if __name__ == "__main__":
    run_parts(__doc__, idle, television, long_day)
