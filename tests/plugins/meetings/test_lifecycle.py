import pytest
import trio

from roomtone import RoomtoneError
from roomtone.app import Mode
from roomtone_plugins.meetings import wording
from tests.plugins.meetings.site import Site


async def review(site, **options):
    await site.begin(**options)
    assert (await site.post("/events", type="task_starting", task_id=3))["blocked"]
    return await site.latest()


async def is_blocked(site, task=3, seconds=1):
    return (await site.get(f"/tasks/{task}/wait?timeout={seconds}"))["blocked"]


async def test_every_wrong_transition_is_a_409(site):
    async def refuses(meeting, *moves):
        for move in moves:
            await site.post(f"{meeting}/{move}", 409, content="Hi", outcomeType="decision")

    meeting = await review(site)
    await refuses(meeting, "message", "outcome", "end", "materialize")
    await site.post(f"{meeting}/accept")
    await refuses(meeting, "accept", "decline")
    await site.post(f"{meeting}/end")
    await refuses(meeting, "accept", "decline", "message", "outcome", "end")
    await site.event("task_completed", 1)
    await site.post(f"{await site.latest()}/decline")
    await refuses(await site.latest(), "accept", "decline", "message", "outcome", "end")
    await site.post("/meetings/none/accept", 404)


async def test_a_review_holds_only_its_own_task_and_for_as_long_as_it_lasts(site, wall):
    meeting = await review(site)
    assert not (await site.post("/events", type="task_starting", title="A menu"))["blocked"]
    await site.post(f"{meeting}/accept")
    wall.jump(3600)
    assert await is_blocked(site, seconds=11)
    assert list((await site.get())["blocked"]) == ["3"]
    await site.post(f"{meeting}/outcome", outcomeType="decision", data={"colour": "red"})

    site.assistant.nursery.start_soon(site.post, f"{meeting}/end")
    with trio.fail_after(1):
        assert not await is_blocked(site, seconds=600)
    named = site.assistant.named
    (blocking,), (unblocking,) = named("meeting_blocking_task"), named("meeting_unblocking_task")
    assert (blocking["task_id"], blocking["meeting_type_id"]) == ("3", "design-task-agent")
    assert unblocking["task_id"] == "3"
    assert named("meeting_ended")[0]["outcomes"][0]["data"] == {"colour": "red"}


async def test_an_invite_that_lapsed_while_the_laptop_slept_releases_its_task(site, wall):
    meeting = await review(site)
    wall.jump(301)
    await site.assistant.until(lambda: site.assistant.named("meeting_unblocking_task"), within=11)
    assert not await is_blocked(site)
    assert (await site.get(meeting))["expired"]
    await site.post(f"{meeting}/accept", 409)


async def test_reviews_go_one_at_a_time(site):
    first = await review(site, custom_members=[{"name": "Kim", "canvas": "design-preview"}])
    assert len(await site.get("/meetings")) == 1
    await site.post(f"{first}/decline")
    assert await is_blocked(site)
    assert (await site.post(f"{await site.latest()}/decline"))["agentName"] == "Kim"
    assert not await is_blocked(site)


async def test_with_nobody_listening_a_review_holds_nothing_and_lapses_unseen(
    start, tmp_path, wall
):
    async with start(mode=Mode.COMMAND) as assistant:
        await (site := Site(assistant, tmp_path)).begin()
        assert await site.event("task_starting", 3) == ["design-task-agent"]
        assert not await is_blocked(site)
    wall.jump(301)
    async with start() as assistant:
        await assistant.until(lambda: assistant.named("meeting_declined"))
        assert not assistant.named("card")


async def test_a_restart_keeps_meetings_and_shows_an_invite_without_saying_it_again(start, home):
    async with start() as assistant:
        await review(before := Site(assistant, home))
        talk = await before.meet()
        await before.edit(talk, title="Mine")
        kept = await before.post(f"{talk}/outcome", outcome_type="artifact", data={"n": 1})
    async with start() as assistant:
        site = Site(assistant, home)
        site.id = before.id
        assert await site.get(talk) == kept
        assert await site.event("task_starting", 3) == []
        assert await is_blocked(site)
        await assistant.controls.choose(*site.cards(), "Not now")
        assert not await is_blocked(site)
        assert not assistant.named("spoken")


async def test_a_change_that_cannot_be_stored_is_not_announced(site, monkeypatch):
    meeting, execute = await review(site), site.assistant.app.store.execute

    async def full_disk(owner, statement, *values):
        if not statement.startswith("SELECT"):
            raise RoomtoneError("The disk is full.")
        return await execute(owner, statement, *values)

    monkeypatch.setattr(site.assistant.app.store, "execute", full_disk)
    await site.post(f"{meeting}/accept", 503)
    assert (await site.get(meeting))["status"] == "invited"
    assert not site.assistant.named("meeting_started")


@pytest.mark.parametrize(
    ("agent_says", "user_says", "ends"),
    [
        ("Red it is. Are we done?", "Yes, thanks!", True),
        ("Anything else?", "No.", True),
        ("Red it is.", "Looks good, we're done.", True),
        ("Red it is. Are we done?", "No.", False),
        ("Are we done?", "Yes, but make it blue", False),
        ("Shall it be red?", "Yes.", False),
        ("Red it is.", "We're not done.", False),
        ("Red it is.", "Are we done?", False),
    ],
)
def test_only_a_real_agreement_counts_as_being_done(agent_says, user_says, ends):
    assert wording.agrees_it_is_done(user_says, agent_says) == ends


async def test_an_invited_meeting_ends_when_the_user_agrees_and_not_before(site):
    await site.post(f"{(meeting := await review(site))}/accept")
    site.chat.will_compose("Red it is. Are we done?")
    assert (await site.tell(meeting, "Yes."))["status"] == "active"
    assert (await site.tell(meeting, "Yes."))["status"] == "completed"
    assert not await is_blocked(site)


async def test_a_meeting_that_the_user_started_never_ends_by_itself(site):
    site.id = "desk"
    meeting = await site.meet()
    site.chat.will_compose("Are we done?")
    await site.tell(meeting, "Hello.")
    assert (await site.tell(meeting, "Yes, we're done."))["status"] == "active"
    assert await site.meet() == meeting
    assert (await site.tell(meeting, "End the meeting, please."))["status"] == "completed"
