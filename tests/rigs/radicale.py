"""A real CalDAV server on loopback, and iCalendar text to put on it."""

import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.rigs.servers import program_serving

PASSWORD = "correct-horse-7"
USERS = [f"user{number}" for number in range(100)]


def vevent(title, start, *lines, end=None, zone="America/New_York", uid=None):
    """`start` and `end` are as iCalendar writes them. A day alone is all day."""

    def stamp(name, value):
        kind = ";VALUE=DATE" if "T" not in value else f";TZID={zone}" if zone else ""
        return f"{name}{kind}:{value}"

    ending = stamp("DTEND", end) if end else "DURATION:PT1H" if "T" in start else "DURATION:P1D"
    head = [f"UID:{uid or uuid.uuid4()}", "DTSTAMP:20260101T000000Z", f"SUMMARY:{title}"]
    return "\r\n".join(
        ["BEGIN:VEVENT", *head, stamp("DTSTART", start), ending, *lines, "END:VEVENT"]
    )


def vcalendar(*parts):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Test//EN", *parts, "END:VCALENDAR", ""]
    return "\r\n".join(lines)


class Account:
    """One user, who begins with an empty calendar called Home."""

    def __init__(self, port, user):
        self.root = f"http://{user}@127.0.0.1:{port}/"
        self.user = user
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{port}/{user}/",
            auth=(user, PASSWORD),
            timeout=100,
            trust_env=False,
            verify=False,  # There is no TLS here, and loading the certificates is slow.
        )
        self.make_calendar("Home")

    def make_calendar(self, name):
        body = (
            '<c:mkcalendar xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><d:set><d:prop>'
            f"<d:displayname>{name}</d:displayname></d:prop></d:set></c:mkcalendar>"
        )
        self.http.request("MKCALENDAR", f"{name.lower()}/", content=body).raise_for_status()

    def put(self, *events, name=None, calendar="home"):
        """One object: an event, with any changed occurrences of it."""
        path = f"{calendar}/{name or uuid.uuid4()}.ics"
        self.http.put(path, content=vcalendar(*events)).raise_for_status()

    def export(self, calendar="home"):
        return self.http.get(f"{calendar}/").raise_for_status().text


@contextmanager
def radicale():
    """Gives a function that opens another account."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "users").write_text("".join(f"{user}:{PASSWORD}\n" for user in USERS))
        Path(folder, "config").write_text(
            f"[auth]\ntype = htpasswd\nhtpasswd_filename = {folder}/users\n"
            "htpasswd_encryption = plain\ndelay = 0\n"
            f"[storage]\nfilesystem_folder = {folder}/data\n"
            "[logging]\nlevel = critical\n"
        )
        arguments = ["--config", f"{folder}/config", "--hosts", "127.0.0.1:{port}"]
        users = iter(USERS)
        with program_serving("-m", "radicale", *arguments) as port:
            yield lambda: Account(port, next(users))
