"""What is read from iCalendar text, as real programs write it and as it gets damaged."""

import pytest

from roomtone_plugins.calendar.documents import LONGEST_TITLE, line_of
from tests.rigs.radicale import vcalendar, vevent

WEEKLY = "RRULE:FREQ=WEEKLY"
OUTLOOK_ZONE = """BEGIN:VTIMEZONE
TZID:Customized Time Zone
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""
MOVED = "RECURRENCE-ID;TZID=America/New_York:2026{}T180000".format
GOOD = [
    OUTLOOK_ZONE,
    vevent("Yoga", "20250102T180000", WEEKLY, "EXDATE:20260319T220000Z", uid="y"),
    vevent("Yoga", "20260327T190000", MOVED("0326"), uid="y"),
    vevent("Yoga", "20260402T180000", MOVED("0402"), "STATUS:CANCELLED", uid="y"),
    vevent("London", "20260302T150000", WEEKLY, zone="Europe/London"),
    vevent("Windows", "20260401T150000", zone="W. Europe Standard Time"),
    vevent("Outlook", "20260401T170000", zone="Customized Time Zone"),
    vevent("Mars", "20260404T090000", zone="Mars/Olympus"),
    vevent("Course", "20260414T200000", "RRULE:FREQ=DAILY;UNTIL=20260415"),
    vevent("Called off", "20260306T090000", "STATUS:CANCELLED"),
    vevent("Trip", "20260307", end="20260309"),
    vevent("Birthday", "19800310", "RRULE:FREQ=YEARLY"),
    vevent("Night shift", "20260317T220000", end="20260318T060000"),
    vevent("Twin one", "20260321T090000", uid="twin"),
    vevent("Twin two", "20260321T110000", uid="twin"),
    vevent("Old time", "20260322T090000", "SEQUENCE:1", uid="revised"),
    vevent("New time", "20260322T110000", "SEQUENCE:2", uid="revised"),
    vevent("Caf\u00e9\\, then\r\n  \x1b[2Jhome", "20260311T120000Z", zone=""),
    vevent(
        "Lunch", "20260320T120000", "BEGIN:VALARM", "SUMMARY:Beep", "DURATION:P9D", "END:VALARM"
    ),
]
DAYS = {
    "a series keeps its hour when the clocks change": ("March 12", "Yoga at 6 PM"),
    "an exception in another zone is left out": ("March 19", None),
    "a moved occurrence leaves its old day": ("March 26", None),
    "a moved occurrence is on its new day": ("March 27", "Yoga at 7 PM"),
    "a cancelled occurrence is left out": ("April 2", None),
    "a cancelled event is left out": ("March 6", None),
    "our clocks have changed and London's have not": ("March 16", "London at 11 AM"),
    "both have changed": ("March 30", "London at 10 AM"),
    "Windows' zones are known": ("April 1", "Windows at 9 AM and Outlook at 11 AM"),
    "an unknown zone is owned up to": ("April 4", "Mars at 9 AM in a time zone that I do not know"),
    "an UNTIL with no time includes its day": ("April 15", "Course at 8 PM"),
    "an event of two days is on the second": ("March 8", "Trip from Saturday to Sunday"),
    "its end is not one of its days": ("March 9", "London at 11 AM"),
    "a yearly day": ("March 10", "Birthday all day"),
    "events that share a UID": ("March 21", "Twin one at 9 AM and Twin two at 11 AM"),
    "a revision replaces the older": ("March 22", "New time at 11 AM"),
    "an alarm is not part of its event": ("March 20", "Lunch at 12 PM"),
    "one that runs past midnight": (
        "March 18",
        "Night shift on Tuesday, March 17th from 10 PM to 6 AM",
    ),
}
BAD = [
    "BEGIN:VEVENT\r\nUID:1\r\nSUMMARY:No start\r\nEND:VEVENT",
    vevent("Bad date", "20261345T990000"),
    vevent("Bad rule", "20260304T090000", "RRULE:FREQ=SOMETIMES"),
    vevent("Every second", "19700101T000000", "RRULE:FREQ=SECONDLY"),
    vevent("Since year one", "00020101T000000", "RRULE:FREQ=HOURLY;BYMINUTE=0,1,2,3,4,5,6,7"),
]
DENTIST = vevent("Dentist", "20260304T150000")


async def listed(assistant, day):
    text = (await assistant.typed.call("read_calendar", {"when": day})).text
    return None if text.startswith("There is nothing") else text.partition(" have ")[2][:-1]


async def test_repeats_exceptions_zones_and_whole_days(connect, home):
    (home / "a.ics").write_text(vcalendar(*GOOD))
    async with connect("a.ics") as assistant:
        found = {name: (day, await listed(assistant, day)) for name, (day, _) in DAYS.items()}
        assert found == DAYS
        cafe = await listed(assistant, "March 11")
    assert cafe.startswith("Caf\u00e9, then ")
    assert cafe.endswith("home at 8 AM")
    assert "\x1b" not in cafe


async def test_bad_and_endless_events_lose_no_others_and_nobody_is_called_free(connect, home):
    unended = vevent("Unended", "20260304T090000", "a line with no colon").removesuffix(
        "END:VEVENT"
    )
    (home / "a.ics").write_text(vcalendar(*BAD, unended, DENTIST))
    async with connect("a.ics") as assistant:
        assert await listed(assistant, "tomorrow") == "Unended at 9 AM and Dentist at 3 PM"
        assert await assistant.say("am I free on Friday?") == (
            "I see nothing on Friday, but I can't be sure."
            " Your calendar has 5 events that I can't read."
        )


async def test_googles_zone_for_the_whole_calendar_holds_a_series_to_its_hour(connect, home):
    event = vevent("Stand-up", "20260302T140000Z", WEEKLY, zone="")
    (home / "a.ics").write_text(vcalendar("X-WR-TIMEZONE:America/New_York", event))
    async with connect("a.ics") as assistant:
        assert await listed(assistant, "March 9") == "Stand-up at 9 AM"


async def test_a_file_reads_the_same_however_it_was_saved(connect, home):
    clean = vcalendar(vevent("Caf\u00e9", "20260304T150000", "RRULE:FREQ=DAILY;COUNT=2")).encode()
    names = (b"BEGIN", b"END", b"VEVENT", b"VCALENDAR", b"DTSTART", b"SUMMARY", b"RRULE", b"FREQ")
    lower = clean
    for name in names:
        lower = lower.replace(name, name.lower())
    forms = [
        b"\xef\xbb\xbf" + clean.replace(b"\r\n", b"\r"),
        b"\n" + clean.replace(b"\r\n", b"\n\n"),
        clean.replace(b"\r\n", b"  \r\n"),
        clean.replace(b"\xc3", b"\xc3\r\n "),
        lower,
    ]
    async with connect("a.ics") as assistant:
        for form in forms:
            (home / "a.ics").write_bytes(form)
            assert await listed(assistant, "Thursday") == "Caf\u00e9 at 3 PM", form


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (None, "cannot be read: No such file or directory. Check calendar.sources."),
        (b"<html>Sign in</html>", "holds no iCalendar text in UTF-8. Check calendar.sources."),
        (vcalendar(DENTIST).encode()[:-30], "is cut off before its end."),
    ],
)
async def test_a_file_that_is_no_whole_calendar_gets_one_sentence(connect, home, content, fault):
    if content:
        (home / "a.ics").write_bytes(content)
    async with connect("a.ics") as assistant:
        assert await assistant.say("am I free tomorrow?") == f"The calendar file a.ics {fault}"


async def test_five_thousand_events_are_searched_and_a_long_list_is_cut(connect, home):
    events = (
        vevent(f"Job {n}", f"2026{4 + n % 8:02}{1 + n % 28:02}T{8 + n % 10:02}0000")
        for n in range(4999)
    )
    (home / "a.ics").write_text(vcalendar(*events, DENTIST))
    async with connect("a.ics") as assistant:
        assert (
            await assistant.say("when is the dentist?") == "Dentist is tomorrow from 3 PM to 4 PM."
        )
        april = await assistant.say("what's on my calendar in April?")
    assert april.startswith("You have 625 events in April.")
    assert april.endswith("There are 615 more.")


def test_a_long_title_with_no_spaces_is_cut_and_not_lost():
    assert "x" * LONGEST_TITLE in line_of("uid", "x" * 150, "", [])
