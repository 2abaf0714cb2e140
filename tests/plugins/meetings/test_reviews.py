"""Reviews take turns, and hold a task only while there is a reason to."""

import pytest

from tests.plugins.meetings.site import Site

DESIGN_TASKS = ["Draw the logo", "Draw an icon", "Pick a theme"]
KIM = {"name": "Kim", "canvas": "design-preview", "condition": "rules"}


async def begin_all(site, tasks=DESIGN_TASKS, **options):
    await site.begin(tasks, **options)
    for task in range(1, len(tasks) + 1):
        assert (await site.post("/events", type="task_starting", task_id=task))["blocked"]


async def held(site):
    return sorted((await site.get())["blocked"])


async def open_invites(site):
    return [(m["agentName"], m["taskId"]) for m in await site.call("GET", "meetings")]


@pytest.mark.parametrize("first", ["Draw the logo", "Write the rules"])
async def test_design_tasks_that_come_up_during_a_review_wait_their_turn(site, first):
    await begin_all(site, [first, *DESIGN_TASKS[1:]], custom_members=[KIM])
    await site.post(f"{await site.latest()}/decline")
    assert (await held(site), await open_invites(site)) == (["2", "3"], [("Design Review", "2")])
    await site.post(f"{await site.latest()}/accept")
    await site.post(f"{await site.latest()}/end")
    assert (await held(site), await open_invites(site)) == (["3"], [("Design Review", "3")])
    await site.post(f"{await site.latest()}/decline")
    assert await held(site) == []


async def test_no_waiting_task_slips_out_as_the_invite_before_it_lapses(site, wall):
    await begin_all(site)
    wall.jump(301)
    assert (await site.get("/tasks/3/wait?timeout=0"))["blocked"]
    assert await held(site) == ["2", "3"]


async def test_a_retry_is_not_reviewed_again(site):
    await begin_all(site, DESIGN_TASKS[:1])
    await site.post(f"{await site.latest()}/decline")
    await site.event("task_failed", 1)
    assert await site.event("task_starting", 1) == []


async def test_the_turns_outlast_a_restart(start, home):
    async with start() as assistant:
        await begin_all(before := Site(assistant, home))
    async with start() as assistant:
        site = Site(assistant, home)
        site.id = before.id
        await site.post(f"{await site.latest()}/decline")
        assert await held(site) == ["2", "3"]


@pytest.mark.parametrize(
    ("method", "route", "body", "still_held"),
    [
        ("DELETE", "team/custom-{id}-0", {}, ["2"]),
        ("PATCH", "team/custom-{id}-0", {"enabled": False}, ["2"]),
        ("POST", "events", {"type": "task_skipped", "task_id": 1}, ["2"]),
        ("POST", "events", {"type": "session_cancelled"}, []),
        ("POST", "events", {"type": "session_failed"}, []),
    ],
)
async def test_an_invite_is_withdrawn_with_its_member_task_or_build(
    site, method, route, body, still_held
):
    await begin_all(site, ["Write the rules", "Draw the logo"], custom_members=[KIM])
    invite = await site.latest()
    await site.assistant.until(site.cards)
    await site.call(method, f"sessions/{site.id}/{route.format(id=site.id)}", **body)
    assert (await site.get(invite))["withdrawn"]
    assert await held(site) == still_held
    await site.assistant.until(lambda: not any("Kim" in c.title for c in site.cards().values()))


async def test_a_review_that_has_begun_goes_on_after_its_build_and_holds_nothing(site):
    await begin_all(site)
    await site.post(f"{await site.latest()}/accept")
    await site.event("session_cancelled")
    assert ((await site.get(await site.latest()))["status"], await held(site)) == ("active", [])
