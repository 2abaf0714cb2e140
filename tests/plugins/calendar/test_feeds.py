"""Secret addresses: their limits, their redirects, and what is said when they fail."""

import stat

import httpx
import pytest

from roomtone import RoomtoneError, without_secrets
from roomtone.app import Mode
from roomtone.testing import HttpAnswer, serve_http
from roomtone_plugins.calendar import web
from roomtone_plugins.calendar.settings import Address, CalendarSettings
from tests.rigs.radicale import vcalendar, vevent
from tests.rigs.servers import endless, refusing

FEED = HttpAnswer(vcalendar(vevent("Dentist", "20260304T150000")).encode(), headers={"etag": '"1"'})
TOMORROW = "Tomorrow you have Dentist at 3 PM."
IT = "The calendar at 127.0.0.1"


def redirect(to):
    return HttpAnswer(status=302, headers={"location": to})


async def test_a_feed_that_fails_is_answered_from_a_private_copy_with_its_age(connect, home, later):
    with serve_http(FEED, HttpAnswer(status=304), HttpAnswer(status=500)) as server:
        url = f"{server.url}/s3cret/basic.ics"
        async with connect(url) as assistant:
            assert await assistant.say("what's on tomorrow?", "what's on tomorrow?") == TOMORROW
        assert server.asked[1].headers["If-None-Match"] == '"1"'
        later(3 * 3600 + 60)
        async with connect(url) as assistant:
            caveat = f"{IT} answered HTTP 500. What I know of it is 3 hours old."
            assert await assistant.say("what's on tomorrow?") == f"{TOMORROW} {caveat}"
            assert await assistant.say("is my Friday evening free?") == (
                f"I see nothing on Friday evening, but I can't be sure. {caveat}"
            )
            assert {"part": "calendar", "state": "failed"}.items() <= [
                event for event in assistant.named("health") if event["part"] == "calendar"
            ][-1].items()
    (copy,) = (home / "calendar").iterdir()
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert "s3cret" not in copy.read_text() + copy.name + without_secrets(url)

    async with connect(mode=Mode.LIVE) as assistant:
        await assistant.until(lambda: not copy.exists(), within=20)


async def test_a_dead_source_costs_only_its_own_events(connect, home):
    (home / "a.ics").write_bytes(FEED.body)
    with refusing() as dead:
        async with connect("a.ics", f"{dead}/b.ics") as assistant:
            assert await assistant.say("what's on tomorrow?") == (
                f"{TOMORROW} {IT} cannot be reached. Its events are missing from this answer."
            )
            assert "free" not in await assistant.say("am I free on Friday?")
            assert "which I can only read" in await assistant.say("cancel the dentist")
            assert "CalDAV" in await assistant.say("add tea to my calendar tomorrow at 4")


async def test_a_redirect_is_followed_without_the_password(connect):
    with serve_http(FEED) as second, serve_http(redirect(f"{second.url}/b")) as first:
        async with connect(f"{first.url.replace('//', '//ann:hunter22@')}/a.ics") as assistant:
            assert await assistant.say("what's on tomorrow?") == TOMORROW
    assert "Authorization" in first.asked[0].headers
    assert "Authorization" not in second.asked[0].headers


async def test_a_feed_with_a_plain_address_is_not_given_the_caldav_password(connect):
    with serve_http(FEED) as server:
        async with connect(f"{server.url}/feed") as assistant:
            assert await assistant.say("what's on tomorrow?") == TOMORROW
    assert [request.headers["Authorization"] for request in server.asked] == [None]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (redirect("/again.ics"), "redirects without end."),
        (redirect("ftp://127.0.0.1/a.ics"), "redirects to an address that is not safe to follow."),
        (HttpAnswer(status=404), "does not know that address. Check calendar.sources."),
        (HttpAnswer(b"<html>"), "holds no iCalendar text in UTF-8. Check calendar.sources."),
    ],
)
async def test_a_bad_feed_gets_one_sentence(connect, answer, fault):
    with serve_http(answer) as server:
        async with connect(f"{server.url}/a.ics") as assistant:
            assert await assistant.say("am I free tomorrow?") == f"{IT} {fault}"


async def test_a_feed_without_end_is_cut_off(connect):
    with endless(200, b"X" * 100_000, "text/calendar") as url:
        async with connect(f"{url}/a.ics") as assistant:
            assert await assistant.say("what's next?") == f"{IT} is over the limit of 20 MB."


@pytest.mark.parametrize("target", ["http://feed.test/a.ics", "https://router.test/a.ics"])
async def test_a_redirect_leaves_neither_https_nor_the_internet(monkeypatch, target):
    asked = []

    def answer(request):
        asked.append(str(request.url))
        return httpx.Response(302, headers={"location": target})

    async def is_private(url):
        return url.host == "router.test"

    client = httpx.AsyncClient(transport=httpx.MockTransport(answer))
    monkeypatch.setattr(web.Server, "_make_client", lambda self: client)
    monkeypatch.setattr(web, "_is_private", is_private)
    address = Address.parse("webcal://feed.test/a.ics")
    with pytest.raises(RoomtoneError, match="not safe to follow"):
        await web.Server(address, "").request("GET", address.url)
    assert asked == ["https://feed.test/a.ics"]


def test_sources_may_be_typed_as_a_list_and_one_password_serves_one_server():
    both = ["my files/a.ics", "https://dav.test/a,b/"]
    for typed in (", ".join(both), ",".join(both), str(both)):
        assert CalendarSettings(sources=typed).sources == both
    with pytest.raises(ValueError, match="two servers"):
        CalendarSettings(sources=["https://ann@one.test/", "https://ann@two.test/"])
    with pytest.raises(ValueError, match="must begin with"):
        CalendarSettings(sources=["ftp://one.test/a.ics"])


def test_setup_and_doctor_read_the_calendar_and_never_show_its_address(
    roomtone, home, only_calendar
):
    with serve_http(HttpAnswer(vcalendar().encode())) as server:
        runs = [
            roomtone("setup", only_calendar, stdin=f"{server.url}/s3cret.ics\n"),
            roomtone("setup", only_calendar, stdin="\n\n"),
            roomtone("doctor", only_calendar),
        ]
    runs.append(roomtone("config", only_calendar))
    assert all("Read 0 events from the calendar at 127.0.0.1." in run.stdout for run in runs[:3])
    assert "s3cret" in (home / "settings.toml").read_text()
    assert [run.stdout for run in runs if "s3cret" in run.stdout + run.stderr] == []
