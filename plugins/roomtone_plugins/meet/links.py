"""Which links it will open."""

import re

import httpx

from roomtone import MisuseError, is_loopback

_MEETING = re.compile(
    r"(?:(?:https?://)?meet\.google\.com/(?:meet/)?)?"
    r"(?P<path>[a-z]{3}-[a-z]{4}-[a-z]{3}|(?<=/)lookup/[\w-]+)/?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)


def meeting_link(given: str) -> str:
    """The address of a meeting, from a link or a code as people paste them."""
    text = given.strip().strip("<>")
    if match := _MEETING.fullmatch(text):
        return f"https://meet.google.com/{match['path'].lower()}"
    try:
        url = httpx.URL(text)
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme in {"http", "https"} and not url.userinfo and is_loopback(text):
        return str(url)
    raise MisuseError(
        "That is not a Meet link. Give one like https://meet.google.com/abc-defg-hij, its code, "
        "or the address of a page on this machine."
    )


def in_english(link: str) -> str:
    return str(httpx.URL(link).copy_set_param("hl", "en"))
