"""The folder of real recordings, and the rooms that benchmarks put them in."""

import argparse
import csv
import time
from functools import cache
from pathlib import Path

import numpy as np

from roomtone import SAMPLE_RATE, Audio
from roomtone.audio import acoustics
from roomtone.audio.files import read_file
from roomtone.audio.pcm import decibels
from roomtone_plugins.vad import GatedSilero

SPEECH_DB = -26
HALVES = ("tuning", "held-out")
STEADY_NOISES = ("doing_the_dishes*", "coffee_shop*", "rain*", "music*")


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--recordings", type=Recordings, required=True, metavar="DIR")
    return arguments


def parse_options(description, parts):
    """`parts` of the result holds them all, or the one that `--only` names."""
    arguments = parser(description)
    by_name = {getattr(part, "__name__", str(part)): part for part in parts}
    arguments.add_argument("--only", choices=by_name)
    arguments.add_argument("--half", choices=HALVES, default="held-out")
    options = arguments.parse_args()
    options.parts = [by_name[options.only]] if options.only else list(parts)
    options.recordings.chosen_half = options.half
    return options


def run_parts(description, *parts):
    options = parse_options(description, parts)
    for part in options.parts:
        part(options.recordings)


class Recordings:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.chosen_half = "held-out"

    def half(self, items):
        """Every other one. Tune on one half, and report the other."""
        return list(items)[HALVES.index(self.chosen_half) :: 2]

    def files(self, *patterns):
        found = [file for pattern in patterns for file in sorted(self.folder.glob(pattern))]
        found = [file for file in found if file.suffix == ".flac"]
        if not found:
            raise SystemExit(f"{self.folder} has no {' or '.join(patterns)}")
        return found

    def clips(self, *patterns):
        return [load(file) for file in self.files(*patterns)]

    def text(self, file):
        with (self.folder / "manifest.tsv").open(encoding="utf-8") as manifest:
            rows = csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE)
            return next(row["text"] for row in rows if row["file"].endswith(file.name))

    def in_room(self, samples, index, snr_db=15):
        """Through one of the rooms, with one of the steady noises under the speech."""
        rooms = self.clips("rooms/*")
        noises = self.clips(*(f"noise/{name}" for name in STEADY_NOISES))
        start, end = speech_span(samples)
        wet = np.pad(acoustics.reverberate(samples, rooms[index % len(rooms)]), (SAMPLE_RATE, 0))
        noise = np.resize(np.roll(noises[index % len(noises)], -index * SAMPLE_RATE), len(wet))
        return wet + acoustics.at_level(noise, decibels(samples[start:end]) - snr_db)


@cache
def load(file):
    return read_file(file).samples


@cache
def _detector():
    return GatedSilero()


def speech_span(samples):
    """From the first word to the last: Silero finds the speech, and its level the exact end."""
    _detector().reset()
    frames = np.pad(samples, (0, -len(samples) % 512)).reshape(-1, 512)
    speech = np.flatnonzero([_detector().is_speech(frame) for frame in frames])
    if not speech.size:
        return 0, len(samples)
    start, end = speech[0] * 512, (speech[-1] + 1) * 512
    levels = np.array([decibels(block) for block in frames.reshape(-1, 128)[: end // 128]])
    loud = np.flatnonzero(levels > levels[start // 128 :].max() - 30)
    return start, (loud[-1] + 1) * 128


def trimmed(samples, lead=0.1, tail=0.05):
    """The speech alone, at an ordinary level."""
    start, end = speech_span(samples)
    gain = 10 ** ((SPEECH_DB - decibels(samples[start:end])) / 20)
    return samples[
        max(start - round(lead * SAMPLE_RATE), 0) : end + round(tail * SAMPLE_RATE)
    ] * np.float32(gain)


def joined(name, request, pause):
    return np.concatenate([trimmed(name), Audio.silence(pause).samples, trimmed(request)])


def verdict(label, figure, target, met):
    print(f"{'met   ' if met else 'MISSED'}  {label}: {figure} (target: {target})", flush=True)


def await_second_recogniser(assistant):
    while not any(
        e["part"] == "second stt" and e["state"] == "ok" for e in assistant.named("health")
    ):
        time.sleep(0.1)
