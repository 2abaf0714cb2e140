"""Does it take its turn before the person has finished?"""

import numpy as np

from benchmarks.recordings import joined, load, parser, verdict
from benchmarks.replaying import replay, texts
from roomtone.audio import acoustics


def cut_off(events):
    """It answered, and then more of the same request arrived."""
    names = [event["event"] for event in events]
    return "heard" in names and bool({"heard", "ignored"} & set(names[names.index("heard") + 1 :]))


if __name__ == "__main__":
    recordings = parser(__doc__).parse_args().recordings
    names = recordings.clips("wake/jarvis*")
    files = recordings.files("commands/coffee_*", "commands/home_*") * 2
    clips = [joined(names[index % len(names)], load(file), 0.1) for index, file in enumerate(files)]
    padded = [np.pad(clip, 8000) for clip in clips]
    results = replay([clip + acoustics.hiss(len(clip), -65) for clip in padded])
    early = [events for events in results if cut_off(events)]
    unheard = sum(not texts(events, "heard") for events in results)
    figure = f"{len(early)} of {len(files)}; not heard at all, {unheard}"
    verdict("Requests cut off early", figure, "2%", len(early) <= 0.02 * len(files))
    for events in early:
        print("        as:", texts(events, "heard"), texts(events, "ignored"))
