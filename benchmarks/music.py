"""Music: is it woken over this machine's own, and is a request quick with 50,000 tracks?"""

import gc
import os
import random
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import trio

from benchmarks.recordings import (
    SPEECH_DB,
    await_second_recogniser,
    joined,
    run_parts,
    verdict,
)
from roomtone import SAMPLE_RATE, Audio
from roomtone.audio import acoustics
from roomtone.audio.pcm import decibels
from roomtone.testing import Assistant, VirtualRoom
from roomtone.testing.process import RunningAssistant
from roomtone.understanding.interpretation import Context
from tests.rigs import music as rig

PLAYED_DB = -20
REQUESTS = 10
"""For each of the two kinds of music."""
TRACKS = 50_000


@contextmanager
def playing(room, samples):
    """By another program, which cannot be ducked."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(Audio(acoustics.at_level(samples, PLAYED_DB)).to_pcm16())
        file.flush()
        shape = ["--format=s16le", f"--rate={SAMPLE_RATE}", "--channels=1", "--latency-msec=300"]
        with subprocess.Popen(["pacat", *shape, file.name], env=os.environ | room.env) as player:
            try:
                yield
            finally:
                player.kill()


def as_loud_as_speech(song, response):
    """The gain for that at the microphone. A room passes music's bass less well than a voice."""
    size = 1 << (len(song) + len(response)).bit_length()
    path = np.fft.rfft(response / np.linalg.norm(response), size)
    echo = np.fft.irfft(np.fft.rfft(acoustics.at_level(song, PLAYED_DB), size) * path)
    return SPEECH_DB - decibels(echo[: len(song)])


def songs(recordings, seconds):
    """Jazz alone, and then under a voice that is as loud, in place of a singer's."""
    jazz = np.resize(recordings.clips("noise/music*")[0], seconds * SAMPLE_RATE)
    voice = np.resize(np.concatenate(recordings.clips("background/libri*")[:30:3]), len(jazz))
    return {
        "jazz": jazz,
        "jazz with a voice": sum(acoustics.at_level(x, -20) for x in (jazz, voice)),
    }


def over_music_from_afar(recordings):
    """Through a measured room's response, which puts the person across the room."""
    over_music(recordings, recordings.half(recordings.clips("rooms/*")[1:6])[0])


def over_music(recordings, measured=None):
    names = recordings.half(recordings.clips("wake/jarvis*"))
    words = recordings.half(recordings.clips("commands/home_*"))
    response = Audio(acoustics.synthetic_response() if measured is None else measured)
    woken, false = [], 0
    with (
        VirtualRoom(response=response, drift_ppm=50) as room,
        RunningAssistant("llm.provider=none", "log.overheard=true", env=room.env) as assistant,
    ):
        assistant.expect("ready", timeout=300)
        await_second_recogniser(assistant)
        for title, song in songs(recordings, 20 * REQUESTS).items():
            room.set_echo(as_loud_as_speech(song, response.samples))
            with playing(room, song):
                since = assistant.skip()
                time.sleep(4)
                false += len(assistant.named("wake", since))
                for _ in range(REQUESTS):
                    index, since = len(woken), assistant.skip()
                    request = joined(names[index % len(names)], words[index % len(words)], 0.1)
                    room.say(said := Audio(acoustics.reverberate(request, response.samples)))
                    woken.append(_wakes(assistant, said.seconds))
                    if not woken[-1]:
                        ignored = [e["text"] for e in assistant.named("ignored", since)]
                        print(f"        missed over {title}: request {index}", ignored, flush=True)
                    assistant.post("stop")
                    time.sleep(1)
    figure = f"{sum(woken)} of {len(woken)}"
    verdict("Woken over music as loud as the speech", figure, "90%", np.mean(woken) >= 0.9)
    verdict("Woken by the music alone", false, 0, not false)


def _wakes(assistant, seconds):
    """It waits for a verdict, because a busy machine may be slow to give one."""
    try:
        if assistant.expect("wake", "ignored", timeout=seconds + 12)["event"] == "ignored":
            assistant.expect("wake", timeout=seconds)
    except TimeoutError:
        return False
    return True


def _invented_tracks():
    chance = random.Random(0)
    sounds = [a + b + c for a in "bdfghklmnprstvw" for b in "aeiou" for c in ("", *"lnrst")]
    words = ["".join(chance.choices(sounds, k=chance.randint(1, 3))) for _ in range(8000)]
    words += ["love", "you", "the", "night", "my", "of"] * 300

    def name(most):
        return " ".join(chance.choices(words, k=chance.randint(2, most))).title()

    for _ in range(TRACKS // 25):
        artist = name(2)
        for album in (name(3), name(3)):
            for _ in range(12 + (album < "M")):
                yield {"ARTIST": artist, "ALBUM": album, "TITLE": name(4), "GENRE": "Rock"}


def large_library(_):
    tracks = list(_invented_tracks())
    tracks += [tracks[0] | {"TITLE": f"Take {n}"} for n in range(TRACKS - len(tracks))]
    sound = rig.flac(np.zeros(8000 * 5), 8000)
    files = ((f"{n // 100}/{n}.flac", rig.tagged(tags, sound)) for n, tags in enumerate(tracks))
    with rig.mpd(files) as mpd, tempfile.TemporaryDirectory() as home:
        trio.run(_ask_for_tracks, mpd, Path(home), tracks)


async def _ask_for_tracks(mpd, home, tracks):
    stalls, times, right = [], [], []

    async def watch_loop():
        while True:
            before = time.perf_counter()
            await trio.sleep(0.005)
            stalls.append(1000 * (time.perf_counter() - before - 0.005))

    async with Assistant(home, "llm.provider=none", f"music.mpd={mpd.address}").running() as app:
        await app.typed.ask("play some rock")
        gc.freeze()  # As the listening assistant does.
        app.nursery.start_soon(watch_loop)
        await trio.to_thread.run_sync(mpd.ask, "save evening")  # The library is read again.
        await app.typed.ask("play some music")
        for index, tags in enumerate(random.Random(1).sample(tracks, 60)):
            title, artist = tags["TITLE"], tags["ARTIST"]
            text, tag = [
                (f"play {title} by {artist}", "Title"),
                (f"could you put on some {artist}", "Artist"),
                (f"I want to hear {title.replace('k', 'c').replace('f', 'ph')}", "Title"),
            ][index % 3]
            began = time.perf_counter()
            await app.app.resources.dialogue.interpreter.interpret(text, Context())
            times.append(1000 * (time.perf_counter() - began))
            await app.typed.ask(text)
            right.append(await trio.to_thread.run_sync(mpd.__getitem__, tag) == tags[tag.upper()])
    p95 = np.percentile(times, 95)
    figure = f"median {np.median(times):.1f} ms, p95 {p95:.1f} ms"
    verdict(f"Time to understand, with {len(tracks):,} tracks", figure, "50 ms", p95 <= 50)
    verdict("The event loop's longest wait", f"{max(stalls):.0f} ms", "100 ms", max(stalls) <= 100)
    verdict("The right track", f"{sum(right)} of {len(right)}", "90%", np.mean(right) >= 0.9)


if __name__ == "__main__":
    run_parts(__doc__, large_library, over_music, over_music_from_afar)
