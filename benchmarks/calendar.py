"""With 5,000 events, how soon is a request understood, and is the event loop ever held?

One event in ten repeats weekly. The hold is the longest delay of a task that wakes every 5 ms.
"""

import argparse
import gc
import random
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import trio

from benchmarks.recordings import verdict
from roomtone.app import Mode
from roomtone.testing import Assistant
from roomtone.understanding.interpretation import Context
from tests.rigs.radicale import vcalendar, vevent

KINDS = ["Lunch with", "Call with", "Review for", "Visit to", "Lesson with", "Drinks with"]
REQUESTS = [
    "what's on {day}",
    "is my {day} evening free",
    "when is the call with client {number}",
    "what's next",
    "add tea with client {number} to my calendar on {day} at 4",
    "cancel the review for client {number}",
    "have I got much happening on {day}",
    "set a timer for {number} seconds",
]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def calendar(count, chance):
    def event(number):
        day = date.today() + timedelta(chance.randrange(-30, 365))
        start = f"{day:%Y%m%d}T{chance.randrange(8, 20):02}0000"
        rule = ["RRULE:FREQ=WEEKLY"] * (number % 10 == 0)
        return vevent(f"{chance.choice(KINDS)} client {number}", start, *rule)

    return vcalendar(*map(event, range(count)))


async def watch(delays):
    while True:
        began = time.perf_counter()
        await trio.sleep(0.005)
        delays.append(1000 * (time.perf_counter() - began) - 5)


async def timed(times, work):
    began = time.perf_counter()
    await work
    times.append(1000 * (time.perf_counter() - began))


async def main(options):
    chance, loading, understanding, answering, delays = random.Random(0), [], [], [], []
    with tempfile.TemporaryDirectory() as home:
        await trio.Path(home, "a.ics").write_text(calendar(options.events, chance))
        settings = ("llm.provider=none", "calendar.sources=a.ics")
        async with Assistant(Path(home), *settings, mode=Mode.COMMAND).running() as assistant:
            interpreter = assistant.app.resources.dialogue.interpreter
            await interpreter.matcher.prepare()
            gc.freeze()  # As the listening assistant does.
            assistant.nursery.start_soon(watch, delays)
            await timed(loading, assistant.typed.call("read_calendar", {}))
            for _ in range(options.trials):
                day, number = chance.choice(DAYS), chance.randrange(options.events)
                for request in REQUESTS:
                    text = request.format(day=day, number=number)
                    await timed(understanding, interpreter.interpret(text, Context()))
                    await trio.sleep(0.01)
                await timed(answering, assistant.typed.call("read_calendar", {"when": day}))
    print(f"        First reading of {options.events:,} events: {loading[0] / 1000:.1f} s")
    print(f"        Looking up a day: median {np.median(answering):.1f} ms")
    p95 = np.percentile(understanding, 95)
    figure = f"median {np.median(understanding):.1f} ms, p95 {p95:.1f} ms"
    verdict("Time to understand", figure, "50 ms", p95 <= 50)
    verdict("Longest hold of the event loop", f"{max(delays):.0f} ms", "50 ms", max(delays) <= 50)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=5000)
    parser.add_argument("--trials", type=int, default=40)
    trio.run(main, parser.parse_args())
