import html
import json
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
import trio
from markdown_it import MarkdownIt

from roomtone.testing import plugin
from roomtone_plugins.meetings.api import Canvas
from roomtone_plugins.meetings.canvases.workbench import Studio
from tests.plugins.meetings.site import Site

SAVES = {
    "explain-it": ["docs/a-dice-game.md"],
    "design-preview": ["design/a-dice-game-design.json"],
    "campaign": ["marketing/poster.html", "marketing/social-card.html"],
    "launch-pad": ["web/launch-page.html"],
    "theme-picker": ["design/theme-config.json"],
    "interface-designer": ["design/interfaces.json"],
}
MARKUP = '</title><script>alert("x")</script>'


def results(**counts):
    return [{"name": f"{s}{n}", "status": s} for s, count in counts.items() for n in range(count)]


async def test_every_canvas_fits_its_schema_and_saves_what_it_should(site):
    await site.begin()
    canvases = await site.call("GET", "canvases")
    assert len(canvases) == 13
    for canvas in canvases:
        meeting = await site.meet(canvas=canvas["id"])
        jsonschema.validate((await site.get(meeting))["canvas"], canvas["schema"])
        assert site.calls.pop()["schema"]["required"]
        saved = (await site.post(f"{meeting}/materialize"))["files"]
        assert saved == SAVES.get(canvas["id"], [])
        written = {name: (site.workspace / name).read_text() for name in saved}
        assert written == await site.get(f"{meeting}/files")


@pytest.mark.parametrize(
    ("done", "tests", "setbacks", "expected"),
    [
        (4, results(passed=3, failed=1, skipped=9), [], (90, "A")),
        (4, results(passed=1), ["task_failed", "task_starting"], (80, "B")),
        (4, results(passed=1, error=1), ["budget_exceeded"], (70, "C")),
        (4, [], [], (60, "D")),
        (2, results(failed=1), [], (45, "F")),
    ],
)
async def test_health_follows_the_build_and_not_the_model(site, done, tests, setbacks, expected):
    await site.begin()
    site.canvas.will_compose('{"summary": "Superb.", "health": {"score": 1000}}')
    meeting = await site.meet("architecture-agent")
    for event in setbacks:
        await site.event(event, 1)
    for task in range(1, done + 1):
        await site.event("task_completed", task, tests=tests)
    canvas = (await site.get(meeting))["canvas"]
    assert (canvas["health"]["score"], canvas["health"]["grade"]) == expected
    assert canvas["summary"] == "Superb."
    await site.edit(meeting, 409, summary="Mine")


async def test_an_expected_value_of_zero_is_not_lost(site):
    await site.begin()
    failure = {"name": "sum", "status": "failed", "expected": 0, "actual": 3, "message": None}
    await site.event("task_failed", 1, tests=[failure])
    canvas = (await site.get(await site.meet(canvas="bug-detective")))["canvas"]
    assert (canvas["expected"], canvas["actual"], canvas["message"]) == ("0", "3", "")


async def test_a_file_of_the_users_is_replaced_only_on_request(site):
    await site.begin()
    meeting = await site.meet(canvas="campaign")
    await site.post(f"{meeting}/materialize")
    await site.post(f"{meeting}/materialize", data={"poster": {"headline": "Second"}})
    poster, card = (site.workspace / name for name in SAVES["campaign"])
    card.write_text("Changed by hand")
    refused = await site.post(f"{meeting}/materialize", 409, data={"poster": {"headline": "Third"}})
    assert refused["existing"] == ["marketing/social-card.html"]
    assert ("Second" in poster.read_text(), card.read_text()) == (True, "Changed by hand")
    await site.post(f"{meeting}/materialize", replace=True)
    assert "Third" in poster.read_text()


async def test_no_title_leads_out_of_its_folder(site, tmp_path):
    await site.begin()
    for title in ("../../up", str(tmp_path / "x"), "..", "a\\..\\b\0", "\u65e5" * 200):
        await site.post(f"{await site.meet()}/materialize", data={"title": title})
    assert [file.parent for file in tmp_path.rglob("*.md")] == [site.workspace / "docs"] * 5


@pytest.mark.parametrize("link", ["docs", "docs/a-dice-game.md"])
async def test_no_symlink_leads_out_of_the_workspace(site, tmp_path, link):
    (site.workspace / link).parent.mkdir(parents=True)
    (site.workspace / link).symlink_to(tmp_path / "outside")
    await site.begin()
    await site.post(f"{await site.meet()}/materialize", 422, replace=True)
    assert not (tmp_path / "outside").exists()


async def test_text_stays_text_in_saved_pages(site):
    await site.begin(goal=MARKUP, tasks=[MARKUP])
    campaign, page = await site.meet(canvas="campaign"), await site.meet(canvas="launch-pad")
    await site.edit(campaign, socialCard={"text": MARKUP, "hashtags": [MARKUP]})
    await site.edit(page, description=MARKUP, callToAction=MARKUP)
    await site.edit(page, 422, colors={"text": "red}</style>"})
    for text in (await site.get(f"{campaign}/files") | await site.get(f"{page}/files")).values():
        assert "&lt;script&gt;" in text
        assert "<script" not in text


async def test_the_explorer_shows_no_hidden_file_and_nothing_outside(site, tmp_path):
    site.workspace.mkdir()
    for name in ("work/.env", "work/NOTES", "work/dice.py", "secret"):
        (tmp_path / name).write_text(f"# {name}\n")
    (site.workspace / "link.py").symlink_to(tmp_path / "secret")
    session = await site.begin()
    notes = [{"line": 1, "note": "A comment"}, {"line": 9, "note": "Invented"}]
    site.canvas.will_compose(json.dumps({"annotations": notes}))
    meeting = await site.meet(canvas="code-explorer")
    assert (await site.get(meeting))["canvas"] == {
        "files": ["NOTES", "dice.py"],
        "path": "dice.py",
        "source": "# work/dice.py\n",
        "annotations": notes[:1],
    }
    assert (await site.edit(meeting, path="NOTES"))["canvas"]["annotations"] == []
    for name in (".env", "link.py", "..%2Fsecret"):
        await site.call("GET", f"sessions/{session}/workspace/{name}", 404)


async def test_the_live_preview_takes_only_a_server_on_this_machine(site):
    await site.begin(preview_url="http://localhost:8000/")
    meeting = await site.meet(canvas="live-preview")
    for url in ("http://a.invalid", "javascript:1", "http://localhost@a.invalid", "http://["):
        await site.edit(meeting, 422, url=url)
    assert (await site.get(meeting))["canvas"]["url"] == "http://localhost:8000/"


async def test_the_picker_opens_on_the_current_theme_and_only_the_user_changes_it(start, home):
    async with start(f"box.port={home}/none", real={"box"}) as assistant:
        site = Site(assistant, home)
        site.id = "desk"
        await site.call("POST", "box/theme", name="sunset")
        site.canvas.will_compose('{"advice": "Go green.", "currentTheme": "pixel"}')
        await site.post("/meetings/invite", meetingTypeId="art-agent")
        meeting = await site.meet("art-agent")
        assert (await site.get(meeting))["canvas"]["currentTheme"] == "sunset"
        await site.edit(meeting, 422, currentTheme="tartan")
        chosen = await site.edit(meeting, currentTheme="forest")
        assert chosen["outcomes"][0]["data"] == {"theme": "forest"}
        assert (await site.call("GET", "box"))["theme"] == "forest"
        await site.call("POST", "box/theme", name="pixel")
        await trio.sleep(1)
        assert (await site.get(meeting))["canvas"]["currentTheme"] == "pixel"


async def test_the_example_plugin_brings_an_agent_and_its_studio(start, tmp_path):
    example = Path(__file__).parents[3] / "examples/studio/story_studio/__init__.py"
    async with start(studio=SimpleNamespace(**runpy.run_path(str(example)))) as assistant:
        await (site := Site(assistant, tmp_path)).begin(["One"], meeting_team=["story-agent"])
        assert "story-agent" in await site.event("task_completed", 1)
        site.canvas.will_compose('{"title": "Rolling", "scenes": ["Once."]}')
        await site.post(f"{await site.meet('story-agent')}/materialize")
    assert (tmp_path / "story/story.txt").read_text() == "Rolling\n\nOnce.\n"


async def test_a_plugins_broken_canvas_fails_no_build(start, tmp_path):
    async def refresh(data, build):
        assert build.tasks[0].status == "pending"
        return data

    broken = Canvas(id="x", title="X", model=Studio, drafted=(), guidance="", refresh=refresh)
    async with start(broken=plugin(register_canvases=lambda: [broken])) as assistant:
        await (site := Site(assistant, tmp_path)).begin()
        await site.meet("doc-agent", "x")
        assert await site.event("task_completed", 1) == ["buddy-agent"]


async def test_a_goal_stays_text_in_the_saved_markdown(site):
    goal = "<script>alert(1)</script> ![x](y) *a* `b` &lt;"
    await site.begin(goal=goal, tasks=[f"{goal}\n# Heading"])
    (saved,) = (await site.get(f"{await site.meet()}/files")).values()
    shown = MarkdownIt().render(saved)
    assert re.findall(r"<(\w+)", shown) == ["h1", "h2", "ul", "li"]
    assert html.unescape(shown).count(goal) == 2


async def test_html_that_a_model_copies_is_saved_as_text_and_code_is_left_as_it_is(site):
    await site.begin()
    code = "`<b>` <https://a.invalid> a < b\n\n```html\n<script>\n```\n\n    <i>\n"
    site.canvas.will_compose(json.dumps({"markdown": f"{MARKUP} \\`<u>\n\n{code}"}))
    (saved,) = (await site.get(f"{await site.meet()}/files")).values()
    assert saved == MARKUP.replace("<", "&lt;") + f" \\`&lt;u>\n\n{code}"
