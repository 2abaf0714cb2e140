"""The house, against a real Home Assistant: a spoken order's delay, and a house of 2,000."""

import gc
import os
import tempfile
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import trio

from benchmarks.latency import TAIL
from benchmarks.recordings import await_second_recogniser, joined, parser, verdict
from benchmarks.voices import spoken
from roomtone import Audio
from roomtone.app import Mode
from roomtone.testing import Assistant, VirtualRoom
from roomtone.testing.process import RunningAssistant
from roomtone.understanding.interpretation import Context
from tests.rigs.home_assistant import home_assistant

LIGHT = "light.kitchen_lights"
REQUESTS = [
    "turn off the kitchen lights",
    "turn off all the lights",
    "set wing 71 spot 12 to thirty percent",
    "switch wing 3 spot 4 on",
    "turn everything off",
    "turn up all the lights",
    "which lights are on?",
    "how warm is the bedroom?",
    "would you get the bed light switched on for me",
    "turn off the closet light",
    "don't unlock the front door",
    "set a timer for ten minutes",
    "what is the capital of Peru?",
]


def settings(house):
    return f"home.url={house.url}", "home.area=Living Room", "llm.provider=none"


def speech(options):
    """To the light's change of state, by Home Assistant's own clock. The order is synthesised."""
    names, times = options.recordings.clips("wake/jarvis*"), []
    takes = [spoken("Turn off the kitchen lights.", index) for index in range(options.rounds)]
    with (
        home_assistant() as house,
        VirtualRoom() as room,
        RunningAssistant(*settings(house), env={**room.env, "HASS_TOKEN": house.token}) as running,
    ):
        running.expect("ready", timeout=600)
        await_second_recogniser(running)
        time.sleep(4)  # The fixed phrases are being synthesised.
        for index, take in enumerate(takes):
            house.call("light.turn_on", LIGHT)
            clip = Audio(joined(names[index * 7 % len(names)], take, 0.05))
            running.skip()
            began = room.say(clip)
            origin = time.time() - room.now
            try:
                running.expect("turn_done", timeout=clip.seconds + 8)
            except TimeoutError:
                print("        no answer", flush=True)
            if (light := house.entity(LIGHT))["state"] == "off":
                changed = datetime.fromisoformat(light["last_changed"]).timestamp()
                times.append(round(1000 * (changed - (origin + began + clip.seconds - TAIL))))
            running.post("stop")
            time.sleep(0.5)
    verdict("Spoken orders carried out", len(times), len(takes), len(times) == len(takes))
    median = np.median(times or [np.inf])
    verdict(
        "From the end of speech to the light", f"median {median:.0f} ms", "600 ms", median <= 600
    )
    print("       ", times)


class LongestStep(trio.abc.Instrument):
    """By this thread's own processor time, so that a busy machine does not count."""

    def __init__(self):
        self.seconds, self.began = 0.0, time.thread_time()

    def before_task_step(self, task):
        self.began = time.thread_time()

    def after_task_step(self, task):
        self.seconds = max(self.seconds, time.thread_time() - self.began)


async def _measure(house, folder):
    assistant, step = Assistant(folder, *settings(house), mode=Mode.COMMAND), LongestStep()
    async with assistant.running():
        interpreter = assistant.app.resources.dialogue.interpreter
        await interpreter.matcher.prepare()
        await assistant.typed.ask("what time is it")
        (shared,) = assistant.app.gather("find_house")
        gc.freeze()  # As the listening assistant does.
        trio.lowlevel.add_instrument(step)
        await trio.lowlevel.checkpoint()
        step.seconds = 0
        await shared.ready()
        times = []
        for text in REQUESTS:
            began = time.perf_counter()
            await interpreter.interpret(text, Context())
            times.append(1000 * (time.perf_counter() - began))
        for text in ("which lights are on?", "turn off all the lights", "undo"):
            await assistant.typed.ask(text)
        count, slowest, held = len(shared.catalogue.devices), max(times), 1000 * step.seconds
    figure = f"median {np.median(times):.0f} ms, slowest {slowest:.0f} ms"
    verdict(f"Time to understand, with {count} entities", figure, "50 ms", slowest <= 50)
    verdict("The event loop's longest step", f"{held:.0f} ms", "50 ms", held <= 50)


def size(options):
    with home_assistant(extra_lights=2000) as house, tempfile.TemporaryDirectory() as folder:
        os.environ["HASS_TOKEN"] = house.token
        trio.run(_measure, house, Path(folder))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speech, size)}
    arguments = parser(__doc__)
    arguments.add_argument("--rounds", type=int, default=10)
    arguments.add_argument("--only", choices=parts)
    options = arguments.parse_args()
    for part in [parts[options.only]] if options.only else parts.values():
        part(options)
