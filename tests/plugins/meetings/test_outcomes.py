"""A build's counts and outcome are true, whichever process stops or crashes."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from roomtone.testing import Assistant
from roomtone_plugins.meetings import build, plugin
from roomtone_plugins.meetings.forms import BuildEvent
from roomtone_plugins.meetings.journal import Journal
from tests.plugins.meetings.conftest import UNUSED
from tests.plugins.meetings.site import Site
from tests.plugins.meetings.test_plans import REPORT, begin_build, task, write_plan
from tests.rigs.browser import PATIENCE, Served


def result(status, name="test_roll"):
    return {"name": name, "status": status}


def outcome(session):
    return session["status"], [each["status"] for each in session["tasks"]]


async def statuses(site):
    return [test["status"] for test in (await site.get())["tests"]]


@pytest.mark.parametrize("names_the_task", [True, False])
async def test_only_a_retry_of_the_same_task_replaces_a_result(site, names_the_task):
    async def attempt(number, status):
        await site.event("task_starting", number)
        await site.event("test_result", number if names_the_task else None, tests=[result(status)])
        await site.event("task_failed" if status == "failed" else "task_completed", number)

    await site.begin()
    await attempt(1, "failed")
    await attempt(2, "passed")
    assert await statuses(site) == ["failed", "passed"]
    await attempt(1, "passed")
    assert await statuses(site) == ["passed", "passed"]


async def test_a_namesake_in_one_event_hides_no_failure(site):
    await site.begin()
    await site.event("test_result", 1, tests=[result("failed"), result("passed")])
    assert await statuses(site) == ["failed", "passed"]


@pytest.mark.parametrize(
    ("last", "ending", "expected"),
    [
        ("task_completed", "session_complete", ("completed", ["done"])),
        ("task_failed", "session_complete", ("failed", ["failed"])),
        ("task_starting", "session_failed", ("failed", ["stopped"])),
        ("task_starting", "session_cancelled", ("cancelled", ["stopped"])),
    ],
)
async def test_a_failed_build_is_not_completed_and_no_task_outlasts_it(
    site, last, ending, expected
):
    await site.begin(["One"])
    await site.event(last, 1)
    await site.event(ending)
    assert outcome(await site.get()) == expected


def test_a_failed_build_that_was_stored_as_completed_is_put_right():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(plugin.MIGRATIONS[0])
        for status in ("done", "failed"):
            body = json.dumps({"status": "completed", "tasks": [{"status": status}]})
            database.execute("INSERT INTO builds VALUES (?, 0, ?)", (status, body))
        database.execute(plugin.MIGRATIONS[2])
        found = database.execute("SELECT id, json_extract(body, '$.status') FROM builds")
        assert dict(found) == {"done": "completed", "failed": "failed"}


async def test_an_outside_tool_that_is_silent_for_a_day_is_lost_until_it_reports_again(site, wall):
    await site.begin(["One"])
    await site.event("task_starting", 1)
    wall.jump(23 * 3600)
    assert outcome(await site.get()) == ("running", ["running"])
    wall.jump(2 * 3600)
    assert outcome(await site.get()) == ("lost", ["stopped"])
    await site.event("task_completed", 1)
    assert outcome(await site.get()) == ("running", ["done"])


async def test_a_journal_that_is_read_late_counts_once_and_calls_no_stale_meeting(
    start, home, wall
):
    async with start() as assistant:
        build_id = await Site(assistant, home).begin(["One"], budget_seconds=60)
    with Journal(home / "meetings", build_id).writing() as append:
        for kind in ("task_starting", "task_failed", "task_starting", "task_completed"):
            append(BuildEvent(type=kind, task_id="1"))
        append(BuildEvent(type="session_complete"))
    wall.jump(3600)
    async with start() as assistant:
        site = Site(assistant, home)
        site.id = build_id
        session = await site.get()
        assert (outcome(session), session["tasks"][0]["retries"]) == (("completed", ["done"]), 1)
        assert session["ended_at"] - session["created_at"] < 60
        assert await site.get("/meetings") == []
    assert list((home / "meetings").iterdir()) == []


async def test_counts_that_are_short_are_not_passed_off_as_whole(site, home, monkeypatch):
    monkeypatch.setattr(build, "MOST_TESTS", 1)
    with Journal(home / "meetings", await site.begin()).writing() as append:
        with (home / "meetings" / f"{site.id}.journal").open("a") as file:
            file.write('{"at": 17')
        assert (await site.get())["problem"] == ""  # The line may yet be finished.
        append(BuildEvent(type="test_result", tests=[result("failed")]))
        assert "damaged" in (await site.get())["problem"]
        append(BuildEvent(type="test_result", tests=[result("passed", "other")]))
        assert "The rest are not counted" in (await site.get())["problem"]
        assert await statuses(site) == ["failed"]


def the_build(served):
    (summary,) = served.api.get("sessions").json()
    return served.api.get(f"sessions/{summary['id']}").json()


@pytest.mark.real
def test_a_build_that_ended_while_the_assistant_was_stopped_has_its_true_outcome(home, tmp_path):
    (tmp_path / "made").write_text(REPORT)
    testing = task("Test", "cp made r.xml; exit 1", junit="r.xml", dependencies=["Draw a logo"])
    with Served(Assistant(home, UNUSED)).running() as served:
        runner = begin_build(write_plan(tmp_path, task("Draw a logo"), testing))
        next(line for line in runner.stdout if "meeting_blocking_task" in line)
    runner.communicate(timeout=PATIENCE)
    with Served(Assistant(home, UNUSED)).running() as served:
        session = the_build(served)
        assert (outcome(session), len(session["tests"])) == (("failed", ["done", "failed"]), 5)
        assert served.api.get(f"sessions/{session['id']}/meetings").json()[0]["withdrawn"]


@pytest.mark.real
def test_a_killed_runner_is_lost_unasked_and_its_invite_is_withdrawn(home, tmp_path):
    subprocess.run(["mkfifo", pipe := tmp_path / "begun"], check=True)
    tasks = task("Draw a logo"), task("Quick"), task("Slow", "echo > begun; sleep 600")
    with (
        Served(Assistant(home, UNUSED)).running() as served,
        begin_build(write_plan(tmp_path, *tasks)) as runner,
    ):
        pipe.read_text()
        before = outcome(the_build(served))
        runner.kill()
        assert before == ("running", ["running", "done", "running"])
        served.until(lambda: served.assistant.named("meeting_unblocking_task"))
        assert outcome(the_build(served)) == ("lost", ["stopped", "done", "stopped"])
