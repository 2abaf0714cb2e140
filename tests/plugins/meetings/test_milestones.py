import pytest

from roomtone import events
from roomtone.storage.journal import Journal, read_entries
from roomtone_plugins.meetings import triggers
from roomtone_plugins.meetings.agents import BUILT_IN, DESIGN_WORDS
from roomtone_plugins.meetings.api import Task, Trigger
from roomtone_plugins.meetings.forms import NewMember
from roomtone_plugins.meetings.store import MeetingStore

OPT_INS = [member.id for member in BUILT_IN if member.opt_in]


async def whole_build(site):
    steps = [("task_completed", 1), ("composition_started", None), ("task_completed", 2)]
    steps += [("task_starting", 3), ("task_completed", 3), ("deploy_started", None)]
    steps += [("task_completed", 4), ("session_complete", None)]
    return [await site.event(*step) for step in steps]


async def test_each_agent_invites_at_its_milestone_and_only_once(site):
    await site.begin(meeting_team=OPT_INS, deployTarget="Web", devices=["ESP32-S3-BOX-3"])
    assert await whole_build(site) == [
        ["buddy-agent", "media-agent"],
        ["integration-agent"],
        ["doc-agent", "social-media-agent"],
        ["design-task-agent"],
        ["web-design-agent"],
        ["art-agent"],
        [],
        ["architecture-agent"],
    ]
    invite = site.assistant.named("meeting_invite")[0]
    assert {"meetingId", "meetingTypeId", "agentName", "title", "description"} < set(invite)
    await site.post("/events", 409, type="deploy_started")


@pytest.mark.parametrize("team", [[], ["web-design-agent", "art-agent"]])
async def test_no_opt_in_agent_comes_unasked_or_without_its_target_or_device(site, team):
    await site.begin(meeting_team=team)
    called = {agent for step in await whole_build(site) for agent in step}
    assert called == {"buddy-agent", "doc-agent", "design-task-agent", "architecture-agent"}


@pytest.mark.parametrize(
    ("title", "is_design"),
    [
        *[(title, False) for title in ("Start the server", "Smart chart", "Logout", "Iconic")],
        *[(title, True) for title in ("Pixel-ART", "Add icons", "app_logo.png", "Two logos!")],
    ],
)
def test_design_words_count_only_whole_or_plural(title, is_design):
    moment = triggers.BuildState("task_starting", Task("1", title), 0, "", has_box=False)
    assert moment.meets(Trigger("task_starting", keywords=DESIGN_WORDS)) == is_design


@pytest.mark.parametrize(
    ("member", "when"),
    [
        ({"canvas": "explain-it"}, "at 40%"),
        ({"canvas": "Campaign"}, "at 30%"),
        ({"canvas": "design preview"}, "before a task about sprite, art, icon and the like"),
        ({"canvas": "blueprint"}, "when the build is complete"),
        ({"canvas": "whiteboard"}, "at 50%"),
        ({"condition": " At 75 % "}, "at 75%"),
        ({"condition": "Dice, sound effect"}, "before a task about dice, sound effect"),
        ({"event": "Task-Failed"}, "when a task fails"),
    ],
)
def test_a_custom_members_trigger_is_read_as_people_write_it(member, when):
    assert triggers.in_words(NewMember(name="Kim", **member).trigger) == when


async def test_a_trigger_that_could_never_fire_is_refused(site):
    await site.begin()
    for condition in ("at 140%", "at 40", "?"):
        assert "at 100%" in (await site.post("/team", 422, name="K", condition=condition))["detail"]
    await site.post("/team", 422, name="K", condition="logo", event="deploy_started")
    wrong = await site.call("POST", "sessions", 422, meeting_team=["art-agnet"])
    assert wrong["detail"].endswith("Use art-agent.")


async def test_a_custom_member_goes_with_the_session_but_their_last_invite_still_works(site):
    session = await site.begin(custom_members=[{"name": "Gone"}])
    await site.call("DELETE", f"sessions/{session}/team/custom-{session}-0")
    kim = await site.post("/team", name="Kim", persona="You rhyme.", canvas="blueprint")
    assert kim["id"] == f"custom-{session}-1"
    assert kim["id"] in await site.event("session_complete")
    assert not [member for member in (await site.get())["team"] if member["custom"]]
    await site.post(f"{await site.latest()}/accept")
    await site.tell(await site.latest(), "Hello")
    assert "You rhyme." in site.chat.briefs[0][0].text


async def test_the_team_can_be_changed_while_the_build_runs(site):
    team = f"sessions/{await site.begin()}/team"
    await site.call("PATCH", f"{team}/buddy-agent", enabled=False)
    await site.call("PATCH", f"{team}/media-agent", enabled=True)
    await site.call("DELETE", f"{team}/doc-agent", 422)
    assert await site.event("task_completed", 1) == ["media-agent"]


async def test_a_task_that_the_session_lacks_needs_a_title_and_changes_nothing_otherwise(site):
    await site.begin(tasks=[])
    tests = [{"name": "a", "status": "passed"}]
    await site.post("/events", 404, type="task_starting", taskId="x", tests=tests)
    assert (await site.get())["tests"] == []
    assert await site.event("task_starting", "x", title="New avatar") == ["design-task-agent"]


async def test_a_fifty_first_build_deletes_no_other(site):
    first = await site.begin()
    meeting = await site.meet()
    for _ in range(51):
        await site.begin()
    assert len(await site.call("GET", "sessions")) == 52
    assert (await site.call("GET", f"sessions/{first}{meeting}"))["status"] == "active"


async def test_no_meeting_message_or_decision_goes_to_make_room(site):
    await site.begin()
    first = await site.meet()
    kept = site.assistant.app.shared["meetings", MeetingStore]
    async with kept.changing((await kept.meetings(site.id))[0]) as meeting:
        for number in range(201):
            meeting.say("user", str(number))
            meeting.record("decision", {"text": number})
    for number in range(101):
        await kept.add_meeting(meeting.model_copy(update={"id": str(number)}))
    stored = await site.get(first)
    assert (len(stored["messages"]), len(stored["outcomes"])) == (202, 201)
    assert len(await kept.meetings(site.id)) == 102


async def test_deleting_a_build_takes_what_was_said_in_it_out_of_the_log(site, home):
    session = await site.begin()
    await site.tell(await site.meet(), "We call it Marzipan")
    with Journal(home / "logs").open() as site.assistant.app.journal:
        for turn, text in enumerate(["we call it marzipan.", "we call it a day"], 1):
            site.assistant.app.journal.note(events.Heard("room", turn, text))
        await site.call("DELETE", f"sessions/{session}")
    assert [entry["text"] for entry in read_entries(home / "logs")] == ["we call it a day"]


async def test_a_deleted_session_leaves_no_words_in_the_database_and_no_card(site, home):
    session = await site.begin()
    await site.tell(await site.meet("doc-agent"), "The password is marzipan")
    await site.event("task_completed", 1)
    await site.call("DELETE", f"sessions/{session}")
    await site.assistant.until(lambda: not site.assistant.status.cards)
    assert not [file for file in home.glob("*.db*") if b"marzipan" in file.read_bytes()]
