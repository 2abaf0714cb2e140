"""Does an embedded model call the right tool with the right arguments, or rightly none?

It has the skills, the real `mcp-server-time`, a second server and a tab shared from a real
Chromium, all at once. The clock's skills are off, so that the time server is needed. Each request
is a new conversation, and whatever it asks to confirm is agreed to.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.recordings import verdict
from benchmarks.truth import requests
from roomtone import Host
from tests.plugins.companion import site
from tests.plugins.companion.desk import Desk, signed_in_chromium

FORM = """<title>New claim</title>
<script>onclick = (event) => { event.preventDefault(); window.last = event.target.closest("label, a, button")?.innerText }
oninput = (event) => window.last = event.target.closest("label").innerText + " " + event.target.value</script>
<label>Purpose <input></label> <label>Amount <input></label>
<label><input type=checkbox> Urgent</label>
<button>Send claim</button> <button>Save draft</button> <a href=/help>Help</a>"""  # noqa: E501
SERVERS = {
    "time": {"command": sys.executable, "args": ["-m", "mcp_server_time"]},
    "household": {"command": sys.executable, "args": ["-m", "benchmarks.household_server"]},
}


def fits(wanted, given):
    if isinstance(wanted, str):
        return wanted in json.dumps(given, ensure_ascii=False).lower()
    return wanted == given


def attempt(desk, page, case):
    """Whether it was right, what it called, whether the model was needed, and the seconds taken."""
    assistant, served = desk.assistant, desk.served
    conversation = served.call(Host(assistant.app, "benchmark").open_conversation, "typed")
    page.evaluate("window.last = ''")
    since = len(assistant.events)
    reply = served.run(conversation.ask, case["say"])
    seconds = assistant.events[-1].get("total_ms", 0) / 1000
    if reply.startswith("Shall I"):
        reply = served.run(conversation.ask, "Go ahead.")
    events = assistant.events[since:]
    done = {event["call_id"] for event in events if event["event"] == "tool_result" and event["ok"]}
    calls = [event for event in events if event["event"] == "tool_call"]
    made = [(e["name"], e["arguments"]) for e in calls if e["call_id"] in done]
    by_model = not calls or isinstance(calls[0]["arguments"], str)
    names = {*np.atleast_1d(case["tool"])} - {""}
    names |= {"get_current_time"} if "get_date" in names else set()
    wanted = case.get("arguments", {})
    if not names or len(made) != 1 or made[0][0] not in names:
        is_right = not names and not calls
    elif made[0][0].startswith("browser_"):
        is_right = all(fits(str(each), page.evaluate("window.last")) for each in wanted.values())
    else:
        given = json.loads(made[0][1]) if isinstance(made[0][1], str) else made[0][1]
        is_right = all(fits(value, given.get(name)) for name, value in wanted.items())
    return is_right, ([(e["name"], e["arguments"]) for e in calls[:1]], reply), by_model, seconds


def main(options):
    cases = requests("tools", options.half)["requests"]
    site.PAGES["/form"] = FORM
    with tempfile.TemporaryDirectory() as folder, site.Site().running() as server:
        (home := Path(folder, "home")).mkdir()
        os.environ["ROOMTONE_HOME"] = str(home)
        (home / "mcp.json").write_text(json.dumps({"mcpServers": SERVERS}))
        with (
            signed_in_chromium(Path(folder, "profile"), server) as chromium,
            Desk(chromium, server, home) as desk,
        ):
            desk.start(f"llm.model={options.model}", "plugins.disabled=clock", real={"llm"})
            desk.pair()
            page, assistant = desk.share("/form"), desk.assistant
            desk.served.run(assistant.until, lambda: assistant.named("model_ready"), 600)
            results = []
            for case in cases:
                results.append(result := attempt(desk, page, case))
                if not result[0]:
                    print(f"        {case['say']} -> {result[1]}", flush=True)
    right = sum(result[0] for result in results)
    verdict(
        "The right call, or rightly none",
        f"{right} of {len(cases)}",
        "85%",
        len(cases) >= 40 and right >= 0.85 * len(cases),
    )
    modelled = [result for result in results if result[2]]
    print(
        f"        Of those that no skill took at once: {sum(r[0] for r in modelled)} of "
        f"{len(modelled)}, in a median {np.median([r[3] for r in modelled]):.1f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    main(parser.parse_args())
