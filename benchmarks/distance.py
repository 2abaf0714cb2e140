"""Requests from across a room, and beside someone who keeps talking. Each must be word for word.

A recorded name comes before each. Those that were recorded across a room are taken as they are, and
the synthesised ones are put through a room.
"""

import numpy as np

from benchmarks.recordings import SPEECH_DB, joined, load, run_parts, trimmed, verdict
from benchmarks.replaying import replay, texts
from benchmarks.voices import spoken
from roomtone import SAMPLE_RATE, plain, with_amounts
from roomtone.audio import acoustics

REQUESTS = """
set a timer for twelve minutes | what time is it | add butter to the shopping list | volume up
wake me up at seven | how long is left on the timer | what is on my shopping list | resume
remind me to call the dentist at five | turn the volume down | cancel my alarm | good morning
what is the date today | pause the timer | take eggs off the list | help me | flip a coin
turn off the lights | turn on the lights | who wrote Pride and Prejudice | how far away is the moon
what is nine times seven | tell me a joke | will it rain tomorrow | play some music | snooze
set a pasta timer for nine minutes | how do you spell necessary | what can you do | say that again
what is the capital of Australia | lock the back door | how many grams are in an ounce | undo that
add five minutes to the timer | read my notes | what alarms do I have | open the blinds
remember that the key is under the mat | why is the sky blue
"""


def requests(recordings):
    """The words, the sound of the name and the request, and whether that has a room in it."""
    names = recordings.half(recordings.clips("wake/jarvis*"))
    real = [
        (recordings.text(file), load(file), True) for file in recordings.files("commands/home_*")
    ]
    lines = REQUESTS.strip().replace("\n", " | ").split(" | ")
    made = [
        (line, spoken(line, index + take), False)
        for index, line in enumerate(recordings.half(lines))
        for take in range(2)
    ]
    for index, (text, samples, is_distant) in enumerate([*recordings.half(real), *made]):
        yield text, joined(names[index % len(names)], samples, 0.15), is_distant


def _words(text):
    return (
        plain(with_amounts(text.replace("%", " percent")))
        .replace("what's", "what is")
        .replace(" ", "")
    )


def score(label, wanted, clips, target):
    right = 0
    for text, events in zip(wanted, replay(clips), strict=True):
        if [_words(heard) for heard in texts(events, "heard")] == [_words(text)]:
            right += 1
        else:
            print(
                f"        {text}:",
                texts(events, "heard"),
                [t[-80:] for t in texts(events, "ignored")[-2:]],
            )
    verdict(label, f"{right} of {len(clips)}", f"{target:.0%}", right >= target * len(clips))


def across_a_room(recordings):
    wanted, clips = [], []
    for index, (text, samples, is_distant) in enumerate(requests(recordings)):
        wanted.append(text)
        padded = np.pad(samples, SAMPLE_RATE)
        clips.append(padded if is_distant else recordings.in_room(samples, index, snr_db=20))
    score("Across a room", wanted, clips, 0.9)


def beside_a_talker(recordings):
    """The talker is 10 dB lower, begins up to 6 s earlier, and goes on for 3 s afterwards."""
    talk = recordings.half(recordings.clips("background/libri_train*"))
    talk = np.concatenate([trimmed(clip, 0, 0) for clip in talk])
    wanted, clips = [], []
    for index, (text, samples, _) in enumerate(requests(recordings)):
        request = np.pad(samples, ((1 + index % 6) * SAMPLE_RATE, 3 * SAMPLE_RATE))
        talker = np.roll(talk, -index * 4 * SAMPLE_RATE)[: len(request)]
        wanted.append(text)
        clips.append(request + acoustics.at_level(talker, SPEECH_DB - 10))
    score("Beside a talker", wanted, clips, 0.6)


if __name__ == "__main__":
    run_parts(__doc__, across_a_room, beside_a_talker)
