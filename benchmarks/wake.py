"""Does it wake for its name, only for its name, and keep the request that follows?"""

import numpy as np

from benchmarks.recordings import joined, load, run_parts, verdict
from benchmarks.replaying import replay, texts
from roomtone import plain


def wakes(label, clips, name, target):
    results = replay(clips, f"wake.name={name}")
    woken = sum(bool(texts(events, "wake")) for events in results)
    verdict(label, f"{woken} of {len(clips)}", f"{target:.0%}", woken >= target * len(clips))
    print("        missed as:", [texts(e, "ignored") for e in results if not texts(e, "wake")])
    print("        invented requests:", [text for e in results for text in texts(e, "heard")])


def names(recordings):
    for name, target in (("jarvis", 0.97), ("computer", 0.95)):
        clips = recordings.clips(f"wake/{name}*")
        wakes(f'"{name}"', clips, name, target)
        in_rooms = [recordings.in_room(clip, index) for index, clip in enumerate(clips)]
        wakes(f'"{name}" in rooms at 15 dB SNR', in_rooms, name, 0.9)


def false_wakes(recordings):
    files = recordings.files("background/*", "noise/*")
    for name in ("jarvis", "computer"):
        results = replay([load(file) for file in files], f"wake.name={name}")
        woken = [
            (f.name, texts(e, "heard"))
            for f, e in zip(files, results, strict=True)
            if texts(e, "wake")
        ]
        verdict(f'False wakes for "{name}" in {len(files)} files', woken or 0, 0, not woken)


def requests(recordings):
    calls, files = recordings.clips("wake/jarvis*"), recordings.files("commands/home_*") * 2
    ways = {
        "end to end": lambda name, request: np.concatenate([name, request]),
        "with a 0.3 s pause": lambda name, request: joined(name, request, 0.15),
        "with no pause": lambda name, request: joined(name, request, 0),
    }
    for way, join in ways.items():
        results = replay([join(calls[index], load(file)) for index, file in enumerate(files)])
        lost = [e for e in results if texts(e, "wake") and not texts(e, "heard")]
        deaf = [e for e in results if not texts(e, "wake")]
        exact = sum(
            [plain(recordings.text(file))] == [plain(text) for text in texts(events, "heard")]
            for file, events in zip(files, results, strict=True)
        )
        figure = (
            f"{len(lost)} of {len(files)}; name missed in {len(deaf)}, word for word in {exact}"
        )
        verdict(f"Requests lost, joined {way}", figure, "5%", len(lost) <= 0.05 * len(files))
        print("        as:", [texts(events, "ignored") for events in lost + deaf])


if __name__ == "__main__":
    run_parts(__doc__, names, false_wakes, requests)
