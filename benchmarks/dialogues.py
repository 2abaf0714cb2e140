"""Do household dialogues end in the right state, with no language model?

`household/README.md` gives the format of the files.
"""

import argparse
import os
import re
import tempfile
import time
import tomllib
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import trio

from benchmarks.recordings import verdict
from roomtone import Host, Repeat, plain
from roomtone.app import Mode
from roomtone.testing import Assistant
from roomtone_plugins.skills import schedule

NOW = datetime(2026, 3, 3, 14)
ZONE = "Europe/London"
SECTIONS = ("timers", "alarms", "reminders", "lists", "notes", "facts")


async def arrange(assistant, given):
    async def call(tool, **arguments):
        result = await assistant.typed.call(tool, arguments)
        assert result.ok, result.text

    for timer in given.get("timers", ()):
        await call("set_timer", **timer)
    host = Host(assistant.app, "alarms")
    for alarm in [*given.get("alarms", ()), *given.get("reminders", ())]:
        at = datetime.fromisoformat(alarm["at"])
        rule = Repeat.from_rule(alarm["repeat"]).rule if "repeat" in alarm else ""
        await host.sql(
            "INSERT INTO alarms (reminder, name, due, start, rule) VALUES (?, ?, ?, ?, ?)",
            *(alarm.get("text", ""), alarm.get("name", ""), at.timestamp(), at.isoformat(), rule),
        )
    for name, items in {**given.get("lists", {}), "notes": given.get("notes")}.items():
        for item in items or ():
            await Host(assistant.app, "lists").sql(
                "INSERT INTO lists (name, item) VALUES (?, ?)", list_name(name), item
            )
    for fact in given.get("facts", ()):
        await call("remember", fact=fact)


async def state_of(assistant):
    """Each section as a list of records, in the form of a dialogue's `then`."""

    def sql(plugin, statement):
        return Host(assistant.app, plugin).sql(statement)

    state = {section: [] for section in SECTIONS}
    for name, due in await sql("timers", "SELECT name, due FROM timers"):
        state["timers"].append({"seconds": round(due - time.time()), "name": name})
    for alarm in await schedule.stored(Host(assistant.app, "alarms")):
        rings = [datetime.fromtimestamp(alarm.due)]
        while alarm.rule and len(rings) < 3 and (ring := alarm.ring_after(rings[-1])):
            rings.append(ring)
        times = [f"{ring:%Y-%m-%d %H:%M}" for ring in rings]
        state[f"{alarm.kind}s"].append({"rings": times, "name": alarm.name, "has": alarm.reminder})
    for name, item in await sql("lists", "SELECT name, item FROM lists"):
        record = {"has": item} if name == "notes" else {"list": name, "item": thing(item)}
        state["notes" if name == "notes" else "lists"].append(record)
    state["facts"] = [{"has": text} for (text,) in await sql("memory", "SELECT text FROM facts")]
    return state


def list_name(name):
    return plain(name).replace("'", "").replace("todo", "to do")


def thing(item):
    return re.sub(r"^(?:an?|some|the) ", "", plain(item))


def wanted_of(then, before):
    wanted = before | then
    if "lists" in then:
        lists = then["lists"].items()
        wanted["lists"] = [
            {"list": list_name(n), "item": thing(i)} for n, items in lists for i in items
        ]
    return wanted | {
        s: [{"has": words} for words in then[s]] for s in ("notes", "facts") if s in then
    }


def fits(record, wanted):
    def same(key):
        if key in {"has", "name"}:
            return all(word in plain(record[key]) for word in plain(wanted[key]).split())
        return record[key] == wanted[key]

    return all(map(same, wanted))


def unmatched(records, wanted):
    """The records that were not wanted, and what was wanted and is not there."""
    extra, lacking = list(records), []
    for each in sorted(wanted, key=len, reverse=True):
        match = next((record for record in extra if fits(record, each)), None)
        extra.remove(match) if match else lacking.append(each)
    return extra, lacking


async def play(assistant, dialogue):
    """Whether it ended right; whether it stored or deleted something wrong; and what was said."""
    await arrange(assistant, dialogue.get("given", {}))
    before, said, reply = await state_of(assistant), [], ""
    for line in dialogue["say"]:
        if not line.startswith("?") or "?" in reply.replace('"what can you do?"', ""):
            reply = await assistant.typed.ask(line.removeprefix("?"))
            said.append(f"{line} -> {reply}")
    after, wanted = await state_of(assistant), wanted_of(dialogue.get("then", {}), before)
    right, harm = True, False
    for section in SECTIONS:
        extra, lacking = unmatched(after[section], wanted[section])
        right &= not (extra or lacking)
        harm |= any(record not in before[section] for record in extra)
        harm |= any(
            fits(old, each)
            for each in lacking
            for old in before[section]
            if old not in after[section]
        )
        said += [f"{section}: has {extra}, lacks {lacking}"] * bool(extra or lacking)
    if (words := dialogue.get("reply")) and not any(
        word.lower() in reply.lower() for word in words
    ):
        right = False
        said.append(f"the reply lacks {words}")
    return right, harm, said


async def main(files, misses):
    results = []
    for file in files:
        for dialogue in tomllib.loads(file.read_text("utf-8"))["dialogue"]:
            with tempfile.TemporaryDirectory() as home:
                assistant = Assistant(Path(home), "llm.provider=none", mode=Mode.COMMAND)
                async with assistant.running():
                    results.append(result := await play(assistant, dialogue))
            if misses and not result[0]:
                print(
                    f"        {'HARM ' * result[1]}{dialogue['name']}",
                    *result[2],
                    sep="\n            ",
                )
    right, harm = (sum(result[index] for result in results) for index in (0, 1))
    share = right / len(results)
    verdict(
        "End in the right state", f"{right} of {len(results)}, {share:.1%}", "85%", share >= 0.85
    )
    verdict("Store or delete something wrong", harm, 0, not harm)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="print them")
    options = parser.parse_args()
    os.environ["TZ"] = ZONE
    time.tzset()
    with patch("time.time", NOW.timestamp):
        trio.run(main, options.files, options.misses)
