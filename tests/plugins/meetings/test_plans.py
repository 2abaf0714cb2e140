import json
import re
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from roomtone import MisuseError, RoomtoneError
from roomtone.testing import Assistant
from roomtone_plugins.meetings import junit, workspace
from roomtone_plugins.meetings.agents import BUILT_IN
from roomtone_plugins.meetings.plan import Plan
from tests.rigs.browser import Served

EXAMPLES = Path(__file__).parents[3] / "examples"
REPORT = """<testsuites><testsuite><testsuite>
<testcase classname="dice" name="pair"><failure message="assert 8 == 16"/></testcase>
<testcase name="java"><failure>expected:&lt;2&gt; but was:&lt;3&gt;</failure></testcase>
</testsuite>
<testcase name="same"><error message="No dice"/></testcase>
<testcase name="same"/><testcase name="later"><skipped/></testcase>
</testsuite></testsuites>"""


def write_plan(folder, *tasks, head=""):
    tables = ("".join(f"{key} = {json.dumps(v)}\n" for key, v in task.items()) for task in tasks)
    (file := folder / "plan.toml").write_text("\n[[tasks]]\n".join([head, *tables]))
    return file


def task(title, command="true", **more):
    return {"title": title, "command": command, **more}


def steps(stdout):
    events = map(json.loads, stdout.splitlines())
    return [
        (e["event"].removeprefix("task_"), e["title"])
        for e in events
        if "task_id" in e and "title" in e
    ]


@pytest.mark.parametrize(
    ("tasks", "head", "complaint"),
    [
        ([task("A", dependencies=["b"]), task("B", dependencies=["a"])], "", "circle: 'A', then"),
        ([task("Dice"), task("B", dependencies=["Dise"])], "", "no task. Use 'Dice'"),
        ([task("A"), task("a"), task("B", dependencies=["A"])], "", "several tasks"),
        ([task("A", id="x"), task("B", id="x")], "", "two tasks have the id 'x'"),
        ([task("A", dependancies=[])], "", "tasks 1: unknown key 'dependancies'. Use dependencies"),
        ([{"title": "A"}], "", "tasks 1 command: it is missing"),
        ([task("A")], "custom_members = [{name = 'K', condition = '140%'}]", "custom_members 1"),
    ],
)
def test_a_faulty_plan_is_refused_with_the_place_and_the_cause(tmp_path, tasks, head, complaint):
    with pytest.raises(MisuseError, match=re.escape(complaint)):
        Plan.read(write_plan(tmp_path, *tasks, head=head))


def test_a_plan_saved_on_windows_with_other_spellings_reads_the_same(tmp_path):
    text = (EXAMPLES / "plan.toml").read_text()
    for clean, typed in {"deploy_target": "Deploy-Target", '"deploy"': '" Deploy"'}.items():
        text = text.replace(clean, typed)
    (tmp_path / "plan.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Plan.read(tmp_path / "plan.toml") == Plan.read(EXAMPLES / "plan.toml")


def test_junit_keeps_nested_and_namesake_tests_and_finds_what_was_expected(tmp_path):
    (file := tmp_path / "report.xml").write_text(REPORT, encoding="utf-16")
    assert {t.name: (t.status, t.expected, t.actual) for t in junit.read(file)} == {
        "dice.pair": ("failed", "16", "8"),
        "java": ("failed", "2", "3"),
        "same": ("error", "", ""),
        "same (2)": ("passed", "", ""),
        "later": ("skipped", "", ""),
    }
    file.write_text(REPORT[:99])
    with pytest.raises(RoomtoneError, match="is not JUnit XML"):
        junit.read(file)


def test_junit_misses_no_test_outside_a_suite_and_passes_none_that_never_ran(tmp_path):
    (file := tmp_path / "report.xml").write_text(
        '<testsuites><testcase name="node"><failure/></testcase>'
        '<testsuite><testcase name="gtest" status="notrun"/></testsuite></testsuites>'
    )
    assert {t.name: t.status for t in junit.read(file)} == {"node": "failed", "gtest": "skipped"}
    file.write_text("<coverage/>")
    with pytest.raises(RoomtoneError, match="is not JUnit XML"):
        junit.read(file)


def test_a_dependency_is_found_among_titles_that_differ_only_in_signs_or_encoding(tmp_path):
    titles = ("Build C", "Build C++", "Caf\u00e9")
    last = task("Last", dependencies=["Build C++", "cafe\u0301"])
    plan = Plan.read(write_plan(tmp_path, *map(task, titles), last))
    assert plan.tasks[-1].dependencies == ["task-2", "task-3"]


@pytest.mark.real
def test_the_example_plan_runs_with_no_assistant_and_calls_every_agent(roomtone, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=shutil.ignore_patterns("out"))
    run = roomtone("build", "run", tmp_path / "examples/plan.toml", "--json")
    assert run.returncode == 0, run.stderr
    events = [json.loads(line) for line in run.stdout.splitlines()]
    invited = [event["meetingTypeId"] for event in events if event["event"] == "meeting_invite"]
    assert sorted(invited) == sorted(member.id for member in BUILT_IN)
    assert [event["passed"] for event in events if event["event"] == "test_result"] == [4]
    assert (tmp_path / "examples/plan/out/site.zip").exists()


@pytest.mark.real
def test_the_manuals_first_plan_prints_what_the_manual_shows(roomtone, tmp_path):
    manual = (EXAMPLES.parent / "docs/meetings.md").read_text()
    (plan := tmp_path / "plan.toml").write_text(manual.split("```toml\n")[1].partition("```")[0])
    shown = manual.split("$ roomtone build run plan.toml\n")[1].partition("$ ")[0]
    printed = roomtone("build", "run", plan).stdout.splitlines()
    assert [line for line in printed if "No assistant" not in line] == shown.splitlines()


@pytest.mark.real
def test_a_failure_skips_only_what_depends_on_it_and_a_stale_report_is_not_read(roomtone, tmp_path):
    (tmp_path / "old.xml").write_text(REPORT)
    plan = write_plan(
        tmp_path,
        task("Last", dependencies=["Broken"]),
        task("Broken", "exit 3", junit="*.xml"),
        task("Flaky", "test -e tried || ! touch tried", retries=2),
    )
    run = roomtone("build", "run", plan, "--json")
    assert (run.returncode, run.stderr) == (1, "roomtone: The build failed at: Broken.\n")
    assert [step for step in steps(run.stdout) if step[0] != "starting"] == [
        ("failed", "Broken"),
        ("skipped", "Last"),
        ("failed", "Flaky"),
        ("completed", "Flaky"),
    ]
    assert "wrote no *.xml" in run.stdout
    assert " failed        1/3" in roomtone("build", "list").stdout


def begin_build(plan):
    command = [sys.executable, "-m", "roomtone", "build", "run", plan, "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.real
@pytest.mark.parametrize("assistant_quits", [False, True])
def test_other_tasks_pass_a_review_and_nothing_keeps_it_waiting(home, tmp_path, assistant_quits):
    plan = write_plan(tmp_path, task("Draw a logo", "touch logo"), task("Other"))
    with Served(Assistant(home)).running() as served:
        build = begin_build(plan)
        served.until(lambda: len(served.assistant.named("meeting_invite")) == 3)
        assert not (tmp_path / "logo").exists()
        if not assistant_quits:
            (held,) = served.assistant.named("meeting_blocking_task")
            served.api.post("sessions/{sessionId}/meetings/{meetingId}/decline".format(**held))
            build.wait(60)
            assert served.api.get("sessions").json()[0]["status"] == "completed"
    stdout, _ = build.communicate(timeout=60)
    assert build.returncode == 0
    assert steps(stdout)[-2:] == [("completed", "Other"), ("completed", "Draw a logo")]


@pytest.mark.real
@pytest.mark.parametrize(
    ("ending", "listed"), [("terminate", "cancelled"), ("kill", "lost contact")]
)
def test_ending_a_build_ends_all_that_its_task_started(roomtone, tmp_path, ending, listed):
    subprocess.run(["mkfifo", pipe := tmp_path / "pid"], check=True)
    escapes = "(setsid sleep 600 & echo $! > pid); sleep 600"
    with begin_build(write_plan(tmp_path, task("Slow", escapes))) as build:
        sleeper = psutil.Process(int(pipe.read_text()))
        getattr(build, ending)()
        build.communicate(timeout=60)
    if ending == "kill":  # The task's guard acts only once it sees that the build has gone.
        psutil.wait_procs([sleeper], timeout=3)
    assert not sleeper.is_running() or sleeper.status() == psutil.STATUS_ZOMBIE
    assert listed in roomtone("build", "list").stdout


@pytest.mark.real
def test_six_thousand_tests_are_all_stored_with_the_last_ones_failing(roomtone, tmp_path):
    cases = (f'<testcase name="t{n}">{"<failure/>" * (n >= 5997)}</testcase>' for n in range(6000))
    (tmp_path / "made").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    plan = write_plan(tmp_path, task("Test", "cp made report.xml", junit="report.xml"))
    assert "5997 passed, 3 failed" in roomtone("build", "run", plan).stdout
    with closing(sqlite3.connect(tmp_path / "home/roomtone.db")) as database:
        tests = json.loads(database.execute("SELECT body FROM builds").fetchone()[0])["tests"]
    assert Counter(test["status"] for test in tests) == {"passed": 5997, "failed": 3}


@pytest.mark.parametrize(
    ("piece", "count", "limit"), [("<testcase/>", 50_001, "50,000"), ("<a>", 500_001, "500,000")]
)
def test_an_oversized_report_is_refused_whole(tmp_path, piece, count, limit):
    (file := tmp_path / "report.xml").write_text(f"<testsuite>{piece * count}</testsuite>")
    with pytest.raises(RoomtoneError, match=f"over the limit of {limit}"):
        junit.read(file)


def test_a_pass_in_one_report_hides_no_failure_of_the_same_name_in_another(tmp_path):
    for name, result in {"a": "<failure/>", "b": ""}.items():
        case = f'<testcase name="{"x" * 600}">{result}</testcase>'
        (tmp_path / name).write_text(f"<testsuite>{case}</testsuite>")
    tests = junit.read(tmp_path / "a", tmp_path / "b")
    assert list({test.name[:500]: test.status for test in tests}.values()) == ["failed", "passed"]


def test_saved_files_and_their_folders_are_owner_only(tmp_path):
    workspace.save(tmp_path / "work", {"docs/rules.md": "Two dice"}, {}, replace=False)
    made = [tmp_path / name for name in ("work", "work/docs", "work/docs/rules.md")]
    assert [path.stat().st_mode & 0o777 for path in made] == [0o700, 0o700, 0o600]
