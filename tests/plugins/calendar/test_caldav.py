"""Dialogues with a real CalDAV server."""

import re

import icalendar
import pytest

from roomtone import Host, Venue
from tests.rigs.radicale import PASSWORD, radicale, vevent

pytestmark = pytest.mark.real
MOVED = "RECURRENCE-ID;TZID=America/New_York:20260312T180000"


@pytest.fixture(scope="module")
def open_account():
    with radicale() as opener:
        yield opener


@pytest.fixture
def account(open_account):
    account = open_account()
    account.put(vevent("Dentist", "20260304T150000", "DESCRIPTION:Bring the form"), name="dentist")
    account.put(
        vevent("Yoga", "20260205T180000", "RRULE:FREQ=WEEKLY", uid="yoga"),
        vevent("Yoga", "20260313T190000", MOVED, uid="yoga"),
    )
    return account


@pytest.fixture
async def assistant(connect, account):
    async with connect(account.root) as assistant:
        yield assistant


def stored(account, title, calendar="home"):
    events = icalendar.Calendar.from_ical(account.export(calendar)).events
    return [event for event in events if event["SUMMARY"] == title]


def times(event):
    return f"{event.start.astimezone():%m-%d %H:%M} to {event.end.astimezone():%m-%d %H:%M}"


async def test_the_manuals_conversation_is_a_real_one(assistant, account, pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "calendar.md").read_text()
    table = page.partition("| You say | It answers |\n|---|---|\n")[2].partition("\n\n")[0]
    lines = re.findall(r"(?m)^\| (.+) \| (.+) \|$", table)
    assert [(said, await assistant.say(said)) for said, _ in lines] == lines
    assert list(map(times, stored(account, "Lunch with Sam"))) == ["03-06 12:00 to 03-06 13:00"]


async def test_an_event_is_asked_about_corrected_added_and_undone(assistant, account):
    assert await assistant.say("add an event") == "What is the event called?"
    assert await assistant.say("tea; cake, too", "on Monday") == "At what time, or is it all day?"
    assert "on Monday from 2 PM to 4 PM" in await assistant.say("from 2 to 4")
    assert "on Friday from 2 PM to 4 PM" in await assistant.say("no, Friday")
    before = account.export()
    assert "Tea" not in before
    assert (await assistant.say("yes")).startswith("Added Tea")
    (event,) = stored(account, assistant.calls()[-1][1]["title"].capitalize())
    assert times(event) == "03-06 14:00 to 03-06 16:00"
    assert (await assistant.say("undo")).startswith("I've taken Tea")
    assert account.export() == before


async def test_a_new_series_keeps_its_hour_when_the_clocks_change(assistant, account):
    await assistant.say("put piano in my calendar every Friday at 5 pm until March 20th", "yes")
    assert await assistant.say("when is piano?") == "Piano is next on Friday from 5 PM to 6 PM."
    assert stored(account, "Piano")[0]["DTSTART"].params["TZID"] == "America/New_York"
    assert "Piano at 5 PM" in await assistant.say("what's on March 20th?")
    assert "Piano" not in await assistant.say("what's on March 27th?")


async def test_cancelling_one_day_leaves_the_rest_and_can_be_undone(assistant):
    assert await assistant.say("cancel yoga on March 13th") == (
        "Shall I cancel only the Yoga on Friday, March 13th at 7 PM,"
        " and keep the rest of the series?"
    )
    await assistant.say("yes")
    assert "nothing" in await assistant.say("what's on next week?")
    assert "Yoga at 6 PM" in await assistant.say("what's on March 19th?")
    assert "Yoga at 6 PM" in await assistant.say("what's on Thursday?")
    await assistant.say("undo")
    assert "Yoga at 7 PM" in await assistant.say("what's on next week?")


async def test_one_day_of_an_all_day_series_is_cancelled(assistant, account):
    account.put(vevent("Bins", "20260304", "RRULE:FREQ=WEEKLY"))
    await assistant.say("take the bins off my calendar tomorrow", "yes")
    assert "EXDATE;VALUE=DATE:20260304" in account.export()
    assert (
        await assistant.say("when is the bins?") == "Bins is next all day on Wednesday, March 11th."
    )


async def test_a_whole_series_goes_only_when_that_is_said(assistant, account):
    assert await assistant.say("cancel yoga") == "Yoga repeats. Just the next one, or all of them?"
    assert "the whole series of Yoga" in await assistant.say("all of them")
    await assistant.say("yes")
    assert not stored(account, "Yoga")
    await assistant.say("undo")
    assert len(stored(account, "Yoga")) == 2


async def test_it_asks_which_and_cancels_only_that(assistant, account):
    account.put(vevent("Budget", "20260304T100000"))
    await assistant.say("when is yoga?")  # What is under discussion must not be taken for it.
    assert await assistant.say("cancel my appointment tomorrow") == (
        "Which one: Budget tomorrow at 10 AM or Dentist tomorrow at 3 PM?"
    )
    assert await assistant.say("the second one") == "Shall I cancel Dentist tomorrow at 3 PM?"
    await assistant.say("yes")
    assert (len(stored(account, "Budget")), len(stored(account, "Dentist"))) == (1, 0)
    await assistant.say("undo")
    assert stored(account, "Dentist")[0]["DESCRIPTION"] == "Bring the form"
    assert await assistant.say("clear my calendar tomorrow", "yes") == (
        "Cancelled Budget tomorrow at 10 AM and Dentist tomorrow at 3 PM."
    )


async def test_a_doubtful_cancellation_is_still_read_back(assistant, account):
    question = await assistant.say("cancel yoga on Thursday in my calendar somehow")
    assert question == "Shall I cancel the yoga event on Thursday in your calendar?"
    assert (await assistant.say("yes")).startswith("Shall I cancel only the Yoga on Thursday")
    assert "EXDATE" not in account.export()


async def test_an_event_that_changed_after_it_was_read_back_is_left_alone(assistant, account):
    await assistant.say("cancel the dentist")
    uid = stored(account, "Dentist")[0]["UID"]
    account.put(vevent("Dentist", "20260305T090000", uid=uid), name="dentist")
    assert "changed from elsewhere" in await assistant.say("yes")
    assert (
        await assistant.say("when is the dentist?") == "Dentist is on Thursday from 9 AM to 10 AM."
    )


async def test_an_event_with_guests_needs_a_firm_yes_and_is_not_undone(assistant, account):
    account.put(vevent("Review", "20260306T100000", "ATTENDEE:mailto:sam@example.com"))
    question = await assistant.say("cancel the review on Friday")
    assert question.endswith("its guests may be told of? Say go ahead, or cancel.")
    await assistant.say("go ahead", "undo")
    assert not stored(account, "Review")


async def test_every_calendar_is_read_and_an_address_can_name_one(connect, account, home):
    account.make_calendar("Work")
    account.put(vevent("Budget", "20260304T100000"), calendar="work")
    async with connect(account.root) as assistant:
        assert "Budget at 10 AM and Dentist" in await assistant.say("what's on tomorrow?")
        assert "your Home calendar?" in await assistant.say("add tea to my calendar today at 4")
    (home / "password").write_text(f"{PASSWORD}\n")
    (home / "password").chmod(0o600)
    work = f"{account.root}{account.user}/work"
    async with connect(work, settings=["calendar.key_file=password"]) as assistant:
        await assistant.say("add tea to my calendar today at 4", "yes")
    assert stored(account, "Tea", "work")


def test_setup_asks_for_the_passwords_file_and_tries_it(roomtone, account, home, only_calendar):
    (home / "password").write_text(PASSWORD)
    (home / "password").chmod(0o600)
    run = roomtone("setup", only_calendar, stdin=f"{account.root}\npassword\n")
    assert "New events go in Home." in run.stdout
    assert PASSWORD not in run.stdout + (home / "settings.toml").read_text()


async def test_a_wrong_password_gets_one_sentence(connect, account):
    async with connect(account.root.replace("@", ":mistaken@")) as assistant:
        for request in ("am I free tomorrow?", "add tea to my calendar today at 4"):
            assert await assistant.say(request) == (
                "The calendar at 127.0.0.1 refused the password. Check it, and the user name in its"
                " address."
            )


async def test_events_are_foreign_and_private_and_a_call_needs_approval(assistant):
    host, asked = Host(assistant.app, "test"), []

    async def approve(approval):
        asked.append(approval.action)
        return True

    for request in ("what's on tomorrow?", "cancel the dentist", "cancel my event this week"):
        conversation = host.open_conversation("typed")
        assert "Dentist" in await conversation.ask(request)
        answer = conversation._manager.history.begin_turn(guest=False)[-1]
        assert (answer.foreign, answer.private) == (True, True), request
    call = host.open_conversation("call", venue=Venue(public=True, approve=approve))
    assert await call.ask("what's on tomorrow?", guest=True) == "Only my owner can ask for that."
    assert "Dentist" in await call.ask("what's on tomorrow?")
    assert asked == ["look in your calendar tomorrow"]


ACTS = [
    ("cancel", "cancelled", "the dentist"),
    ("cancel", "cancelled", "yoga on Thursday"),
    ("delete", "deleted", "my appointment tomorrow"),
    ("remove", "removed", "the dentist from my calendar"),
    ("clear", "cleared", "my calendar tomorrow"),
    ("add", "added", "lunch to my calendar on Friday at noon"),
    ("put", "put", "tennis in my diary tomorrow at 5"),
    ("schedule", "scheduled", "a meeting with Tom on Monday at 10"),
]
FRAMES = [
    *(f"{lead} {{0}} {{2}}" for lead in ("don't", "please do not", "never", "no need to")),
    *(
        f"{lead} {{0}} {{2}}"
        for lead in ("I don't want you to", "did you", "should I", "why did you")
    ),
    *(f"{lead} {{0}} {{2}}" for lead in ("what if I", "Sam told me to", "I might", "how do I")),
    *(f"{lead} {{1}} {{2}}" for lead in ("I already", "have you", "she said she", "suppose I")),
    *(f"{lead} {{1}} {{2}}" for lead in ("I wish I had", "who", "I haven't", "imagine you")),
    "if I {0} {2}, will I be free?",
    "what would happen if you {1} {2}",
]


async def test_no_negated_hypothetical_or_reported_sentence_changes_anything(assistant, account):
    """Nor does it offer to, so that a stray "yes" could not."""
    before, offers = account.export(), []
    cases = [frame.format(*act) for frame in FRAMES for act in ACTS]
    for sentence in cases:
        conversation = Host(assistant.app, "test").open_conversation("typed")
        if "Shall I" in (answer := await conversation.ask(sentence)):
            offers.append((sentence, answer))
    assert account.export() == before
    assert offers == []


@pytest.mark.parametrize(
    ("words", "moved"),
    [
        ("move the dentist to 4", "03-04 16:00 to 03-04 17:00"),
        ("reschedule my dentist appointment for Monday", "03-09 15:00 to 03-09 16:00"),
        ("push the dentist back to Friday at 9 am", "03-06 09:00 to 03-06 10:00"),
    ],
)
async def test_an_event_is_moved_and_not_added_again(assistant, account, words, moved):
    before = list(map(times, stored(account, "Dentist")))
    assert (await assistant.say(words)).startswith("Shall I move Dentist")
    assert list(map(times, stored(account, "Dentist"))) == before
    await assistant.say("yes")
    assert list(map(times, stored(account, "Dentist"))) == [moved]
    await assistant.say("undo")
    assert list(map(times, stored(account, "Dentist"))) == before


async def test_moving_leaves_a_series_and_an_alarm_to_others(assistant):
    assert "repeats" in await assistant.say("move yoga to 7")
    await assistant.say("set an alarm for 7 am", "move my alarm to 8 am")
    assert assistant.calls()[-1][0] == "change_alarm"
