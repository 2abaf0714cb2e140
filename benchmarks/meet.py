"""A call: how soon the far end hears it and stops hearing it, and what three hours cost."""

import argparse
import gc
import random
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import trio
import trio.testing

from benchmarks.recordings import verdict
from roomtone.testing import Assistant, serve_http
from roomtone.testing.process import RunningAssistant
from roomtone_plugins.meet import browser
from roomtone_plugins.meet.view import Row
from tests.plugins.meet.meeting import OWNER, InCall, Meeting
from tests.plugins.meet.standin import far_end, stand_in, until
from tests.rigs.servers import chat_answer

# With no pauses in it, so that silence can only mean that it has stopped.
DRONE = "All along the long lonely lane we were rolling on a lawn and mowing all morning long " * 3
WORDS = "we should ship the build after the review on friday if tests are green".split()  # noqa: SIM905


def far_away(rounds):
    """Real Chromium at both ends of a peer connection. Both read this machine's clock."""
    answers, flushes = [], []
    with serve_http(chat_answer(DRONE)) as model, stand_in() as meeting:
        settings = ["llm.provider=openai", f"llm.base_url={model.url}", "llm.model=any"]
        with RunningAssistant(*settings) as assistant, far_end(f"{meeting.url}/far.html") as far:
            assistant.expect("ready", timeout=500)
            assistant.post("meet/join", url=meeting.url, owner=OWNER)
            assistant.expect("spoken")
            for round_ in range(rounds):
                far.wait_for_silence()
                asked = time.time()
                meeting.caption(OWNER, "Jarvis, what time is it?")
                answers.append(until(lambda: max(far.loud_at - asked, 0)))  # noqa: B023
                far.wait_for_silence()

                asked = time.time()
                meeting.caption(OWNER, "Jarvis, tell us a story.")
                assistant.expect("turn_done")
                assistant.expect("reply")
                until(lambda: far.loud_at > asked)  # noqa: B023
                time.sleep(2 + 0.037 * round_)
                stopped = time.time()
                assistant.post("stop")
                far.wait_for_silence()
                flushes.append(1000 * (far.loud_at - stopped))
                assistant.expect("turn_done")
                far.take_sound()
    print(f"        Last caption to the answer at the far end: median {np.median(answers):.2f} s")
    figure = f"median {np.median(flushes):.0f} ms, at most {max(flushes):.0f} ms, of {rounds}"
    verdict("Stop to silence at the far end", figure, "250 ms", max(flushes) <= 250)


async def long_call(hours):
    """The whole plugin and the database, on a virtual clock, with a scripted tab and engines."""

    async def inline(function, *arguments, **_):  # The clock would jump while a thread worked.
        return function(*arguments)

    meeting, chance, costs = Meeting(), random.Random(0), []
    with (
        tempfile.TemporaryDirectory() as home,
        patch.object(browser, "open_tab", meeting.open_tab),
        patch.object(trio.to_thread, "run_sync", inline),
    ):
        async with Assistant(Path(home), f"meet.browser={sys.executable}").running() as assistant:
            assistant.device.capture = trio.sleep_forever
            call = await InCall(assistant, meeting).enter()
            for part in range(6):
                began, captions = time.process_time(), 0
                end = trio.current_time() + hours * 600
                if part == 3:
                    captions += await lecture(meeting, chance, end)
                while trio.current_time() < end:
                    words = chance.choices(WORDS, k=chance.randint(3, 40))
                    words = ["Jarvis, when is the review?"] if chance.random() < 0.03 else words
                    await meeting.say(chance.choice([OWNER, "Bob"]), " ".join(words), then=2.2)
                    captions += len(words)
                spent = time.process_time() - began
                for kept in (assistant.events, call.model.prompts, call.model.offers):
                    kept.clear()
                assistant.voice.texts.clear()
                assistant.voice.characters.clear()
                gc.collect()
                costs.append((1e6 * spent / captions, sys.getallocatedblocks()))
    times, blocks = zip(*costs, strict=True)
    figure = ", ".join(f"{each:.0f}" for each in times)
    label = f"in each sixth of {hours:g} hours"
    verdict(f"CPU a caption {label}", f"{figure} us", "flat", max(times) < 1.5 * times[0])
    figure = ", ".join(f"{each:,}" for each in blocks)
    verdict(f"Memory blocks {label}", figure, "flat", blocks[-1] < 1.01 * blocks[1])


async def lecture(meeting, chance, end):
    """One row that grows until the end. Returns the number of captions."""
    words = []
    meeting.rows.append(None)
    while trio.current_time() < end:
        words.append(chance.choice(WORDS))
        meeting.rows[-1] = Row(0, "Eve", " ".join(words))
        await trio.sleep(chance.choice([0.3] * 20 + [2.5]))
    return len(words)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--hours", type=float, default=3)
    options = parser.parse_args()
    if options.rounds:
        far_away(options.rounds)
    if options.hours:
        trio.run(long_call, options.hours, clock=trio.testing.MockClock(autojump_threshold=0))
