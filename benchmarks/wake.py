"""Does it wake for its name, only for its name, and keep the request that follows?"""

import random
import tomllib
from pathlib import Path

import numpy as np

from benchmarks.recordings import joined, load, run_parts, trimmed, verdict
from benchmarks.replaying import replay, texts
from benchmarks.voices import spoken
from roomtone import SAMPLE_RATE, Audio

SYNTHESISED_MINUTES = 60
NEAR_THE_NAME = """
Travis, did you lock the car? | Service was slow again. | Harvest starts in June. | Charles!
Jars, we need more jars. | Marvin, dinner is ready. | Nervous, are you? | Davis, come here a minute.
Charge it, please. | Java is an island. | Carve this, would you? | Mavis, what time is it?
Jarvis is the name of the butler in that film. | I asked Jarvis about it yesterday. | Just this.
Drivers, start your engines. | Garbage day is Tuesday. | Gorgeous, isn't it? | Jesus, that's hot.
Office, at nine. | Chives, parsley and dill. | Alvin, turn the lights off. | Jason, set the table.
Target, on the way home. | Jarred peppers are fine. | Elvis, get down! | George's, at seven.
"""


def wakes(label, clips, name, target):
    results = replay(clips, f"wake.name={name}")
    woken = sum(bool(texts(events, "wake")) for events in results)
    verdict(label, f"{woken} of {len(clips)}", f"{target:.0%}", woken >= target * len(clips))
    print("        missed as:", [texts(e, "ignored") for e in results if not texts(e, "wake")])
    print("        invented requests:", [text for e in results for text in texts(e, "heard")])


def names(recordings):
    for name in ("jarvis", "computer"):
        clips = recordings.half(recordings.clips(f"wake/{name}*"))
        wakes(f'"{name}"', clips, name, 0.99)
        in_rooms = [
            recordings.in_room(clip, index + take * 3)
            for index, clip in enumerate(clips)
            for take in range(2)
        ]
        wakes(f'"{name}" in rooms at 15 dB SNR', in_rooms, name, 0.95)


def false_wakes(label, clips, allowed_an_hour):
    hours = sum(map(len, clips)) / SAMPLE_RATE / 3600
    woken = [
        (index, texts(e, "heard"))
        for index, e in enumerate(replay(clips))
        for _ in texts(e, "wake")
    ]
    figure = f"{len(woken)} in {60 * hours:.0f} minutes {woken or ''}"
    verdict(label, figure, f"{allowed_an_hour} an hour", len(woken) <= allowed_an_hour * hours)


def real_talk(recordings):
    clips = recordings.half(recordings.clips("background/*", "noise/*", "orders/[0-9]*"))
    for file in sorted(recordings.folder.glob("overheard/*.ogg")):
        clips += recordings.half(np.array_split(load(file), 16))
    false_wakes("False wakes in recordings", clips, 0)


def synthesised_talk(recordings):
    """A minute in each room: household requests without the name, and words that sound like it."""
    files = sorted(Path(__file__).with_name("household").glob("*.toml"))
    dialogues = [each for file in files for each in tomllib.loads(file.read_text())["dialogue"]]
    ordinary = recordings.half(sorted({line for each in dialogues for line in each["say"]}))
    near = recordings.half(NEAR_THE_NAME.strip().replace("\n", " | ").split(" | "))
    chance, clips = random.Random(0), []
    for minute in range(SYNTHESISED_MINUTES):
        pieces = []
        while sum(map(len, pieces)) < 60 * SAMPLE_RATE:
            line = chance.choice(near if chance.random() < 0.1 else ordinary)
            pause = Audio.silence(chance.uniform(0.3, 4)).samples
            pieces += [trimmed(spoken(line, chance.randrange(10))), pause]
        clips.append(recordings.in_room(np.concatenate(pieces), minute, snr_db=20))
    false_wakes("False wakes in synthesised talk", clips, 0.1)


def requests(recordings):
    calls = recordings.half(recordings.clips("wake/jarvis*"))
    words = recordings.half(recordings.clips("commands/home_*")) * 3
    for pause in (0.15, 0):
        results = replay(
            [joined(name, each, pause) for name, each in zip(calls, words, strict=False)]
        )
        lost = [e for e in results if not texts(e, "heard")]
        label, figure = f"Requests lost, {pause} s after the name", f"{len(lost)} of {len(results)}"
        verdict(label, figure, "5%", len(lost) <= 0.05 * len(results))
        print("        as:", [(len(texts(e, "wake")), texts(e, "ignored")) for e in lost])


if __name__ == "__main__":
    run_parts(__doc__, names, real_talk, synthesised_talk, requests)
