"""Picovoice's speech-to-intent benchmark, with the name before each order.

An order is right only if the one call that it makes has every slot right.
"""

import json
from pathlib import Path

import numpy as np

from benchmarks.recordings import joined, load, parse_options, verdict
from benchmarks.replaying import replay, texts
from roomtone import SAMPLE_RATE

TARGETS = {6: 0.8, 12: 0.9, 24: 0.93}
PARAMETERS = {
    "coffeeDrink": "drink",
    "size": "size",
    "roast": "roast",
    "numberOfShots": "shots",
    "milkAmount": "milk",
    "sugarAmount": "sugar",
}


def loudest_energy(samples):
    """Picovoice's signal-to-noise ratio compares the loudest 2,048 samples of each."""
    return (samples[: len(samples) // 2048 * 2048].reshape(-1, 2048) ** 2).sum(axis=1).max()


def orders(recordings, snr_db):
    """Each order in kitchen noise, with its slots."""
    labels = json.loads((recordings.folder / "orders/labels.json").read_bytes())
    names, kitchen = recordings.half(recordings.clips("wake/jarvis*")), "orders/kitchen_noise.flac"
    for index, (key, slots) in enumerate(recordings.half(sorted(labels.items()))):
        order = load(recordings.folder / f"orders/{key}.flac")
        speech = np.pad(joined(names[index % len(names)], order, 0.15), (SAMPLE_RATE, SAMPLE_RATE))
        noise = np.roll(load(recordings.folder / kitchen), -index * 3 * SAMPLE_RATE)[: len(speech)]
        gain = np.sqrt(loudest_energy(speech) / loudest_energy(noise) / 10 ** (snr_db / 10))
        wanted = {PARAMETERS[slot]: words.strip() for slot, words in slots.items()}
        yield speech + np.float32(gain) * noise, wanted


if __name__ == "__main__":
    options = parse_options(__doc__, TARGETS)
    for snr_db in options.parts:
        clips, wanted = zip(*orders(options.recordings, snr_db), strict=True)
        results = replay(clips, plugin=Path(__file__).with_name("barista.py"))
        right = 0
        for slots, events in zip(wanted, results, strict=True):
            if [event["arguments"] for event in events if event["event"] == "tool_call"] == [slots]:
                right += 1
            else:
                print("       ", texts(events, "heard"), texts(events, "ignored"), *slots.values())
        figure, target = f"{right} of {len(clips)}", TARGETS[snr_db]
        verdict(f"Right at {snr_db} dB", figure, f"{target:.0%}", right >= target * len(clips))
