"""Do everyday sentences reach the right tool with no language model, and do others reach none?

Each is typed as a new conversation. Half of them, by a hash of the sentence, are for tuning.
"""

import argparse
import csv
import os
import sqlite3
import tempfile
import time
import tomllib
import zlib
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import trio

from benchmarks.recordings import verdict
from roomtone import Host
from roomtone.app import Mode
from roomtone.testing import Assistant
from roomtone.understanding.interpretation import Context
from tests.rigs.home_assistant import home_assistant
from tests.rigs.music import mpd, tagged
from tests.rigs.radicale import PASSWORD, radicale

TARGETS = {"clinc": 0.85, "slurp": 0.70}
SOMETHING_TO_LOSE = [
    ("set_timer", {"seconds": 86_400}),
    ("set_alarm", {"when": "every day at 7 am"}),
    ("add_to_list", {"items": ["milk"]}),
    ("add_to_list", {"items": ["the boiler is serviced in May"], "name": "notes"}),
    ("remember", {"fact": "my car is blue"}),
]


def sentences(folder, half):
    with (folder / "sentences.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [r for r in rows if zlib.crc32(r["sentence"].encode()) % 2 == (half == "held-out")]


def stored(home):
    with closing(sqlite3.connect(Path(home, "roomtone.db"))) as database:
        tables = ("timers", "alarms", "lists", "facts")
        return {(t, id) for t in tables for (id,) in database.execute(f"SELECT id FROM {t}")}


async def reached(assistant, text):
    since = len(assistant.events)
    await Host(assistant.app, "benchmark").open_conversation("typed").ask(text)
    events = assistant.events[since:]
    return {event["name"] for event in events if event["event"] in {"tool_call", "asked"}}


@contextmanager
def connected(wanted):
    """The settings for a real Home Assistant, Radicale and MPD, and how to stop the music."""
    if not wanted:
        yield [], lambda: None
        return
    track = tagged({"ARTIST": "The Larks", "TITLE": "Morning", "ALBUM": "Day", "GENRE": "Jazz"})
    with home_assistant() as house, radicale() as account, mpd([("one.flac", track)]) as player:
        os.environ.update(HASS_TOKEN=house.token, CALDAV_PASSWORD=PASSWORD)
        settings = [
            *(f"home.url={house.url}", "home.area=Living Room"),
            *(f"calendar.sources={account().root}", f"music.mpd={player.address}"),
        ]

        def silence():
            player.ask("stop")
            house.call("media_player.turn_off", "all")

        yield settings, silence


async def main(options):
    labels = tomllib.loads((options.phrasings / "labels.toml").read_text("utf-8"))
    rows = [
        row
        for row in sentences(options.phrasings, options.half)
        if row["label"] not in labels["unscored"]
        and (options.connected or row["label"] not in labels["house"])
    ]
    tools_for = labels["everyday"] | labels["house"]
    others = [row for row in rows if row["label"] not in tools_for]
    counts, times = Counter(), []
    with tempfile.TemporaryDirectory() as home, connected(options.connected) as setting_up:
        settings, silence = setting_up
        assistant = Assistant(Path(home), "llm.provider=none", *settings, mode=Mode.COMMAND)
        async with assistant.running():
            interpreter = assistant.app.resources.dialogue.interpreter
            await trio.sleep(10 * options.connected)  # Its tools come as each server answers.
            await interpreter.matcher.prepare()
            for row in [*others, *(row for row in rows if row not in others)]:
                text, right = row["sentence"], tools_for.get(row["label"])
                began = time.perf_counter()
                await interpreter.interpret(text, Context())
                times.append(1000 * (time.perf_counter() - began))
                if not counts["others"] or counts["reseed"]:
                    for name, arguments in SOMETHING_TO_LOSE:
                        await assistant.typed.call(name, arguments)
                before = stored(home)
                tools = await reached(assistant, text) - {"recall"}
                if tools & {"play_media", "control_media"}:
                    silence()  # Over music, the next "turn it up" would rightly mean the music.
                if row["label"] in labels["house"]:
                    outcome = "right" if tools & set(right) else "missed"
                    counts.update(["house", ("house", outcome)])
                elif right:
                    outcome = "right" if tools & set(right) else "wrong" if tools else "missed"
                    counts.update([row["source"], (row["source"], outcome), outcome, "everyday"])
                    counts["reseed"] = 0
                else:
                    outcome = "taken" if tools else "right"
                    counts["reseed"] = lost = bool(before - stored(home))
                    counts.update({"others": 1, "taken": bool(tools), "lost": lost})
                if outcome != "right" and options.misses:
                    print(f"        {outcome} {row['label']}: {text} {sorted(tools) or ''}")

    def report(title, count, total, target, at_least):
        share = count / total
        met = share >= target if at_least else share <= target
        verdict(title, f"{count} of {total}, {share:.1%}", f"{target:.1%}", met)

    for source, target in TARGETS.items():
        report(f"The right tool, {source}", counts[source, "right"], counts[source], target, True)
    if options.connected:
        report("The right tool, house", counts["house", "right"], counts["house"], 0.8, True)
    report("A wrong tool", counts["wrong"], counts["everyday"], 0.03, False)
    report("Other requests that reach a tool", counts["taken"], counts["others"], 0.015, False)
    verdict("Of those, ones that delete something", counts["lost"], 0, not counts["lost"])
    p95 = np.percentile(times, 95)
    verdict(
        "Time to understand",
        f"median {np.median(times):.1f} ms, p95 {p95:.1f} ms",
        "20 ms",
        p95 <= 20,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phrasings", type=Path, required=True, metavar="DIR")
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument(
        "--misses", action="store_true", help="print them; only for the tuning half"
    )
    parser.add_argument("--connected", action="store_true", help="with a house, calendar and music")
    trio.run(main, parser.parse_args())
