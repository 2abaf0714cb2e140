"""The plugin's settings, and what an address in them says."""

import re
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import ValidationInfo, field_validator

from roomtone import Settings, keep_keys_in

PASSWORD_VARIABLE = "CALDAV_PASSWORD"
_SCHEMES = {"http": "http", "https": "https", "webcal": "https", "webcals": "https"}
_BARE_ADDRESS = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?/")
_NEEDS_SCHEME = "an address must begin with https://, http:// or webcal:// and a host"


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    """Without the user and the password."""
    host: str
    user: str
    password: str = field(repr=False)
    is_feed: bool
    """It is plainly one file. Any other address is first tried as CalDAV."""

    @classmethod
    def parse(cls, source: str) -> Self | None:
        """None for the path of a file."""
        if "://" not in source:
            return None
        try:
            parts = urlsplit(source)
            scheme, _ = _SCHEMES[parts.scheme], parts.port
        except (KeyError, ValueError):
            parts = None
        if not (parts and parts.hostname):
            raise ValueError(_NEEDS_SCHEME)
        bare = parts._replace(scheme=scheme, netloc=parts.netloc.rpartition("@")[2], fragment="")
        is_feed = scheme != parts.scheme or parts.query or parts.path.lower().endswith(".ics")
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(bare.geturl(), parts.hostname, user, password, bool(is_feed))


class CalendarSettings(Settings):
    sources: list[str] = []  # noqa: RUF012
    """The .ics files, ICS addresses and CalDAV addresses to read."""
    key_file: str = ""
    """A file with the CalDAV password, in place of the variable CALDAV_PASSWORD."""

    @field_validator("sources", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        """`a, b` and `["a", "b"]` as typed after `--set` mean the same as the TOML list."""
        if not isinstance(value, str):
            return value
        parts = re.split(r",(?=[\s\"'/~]|\w+://)|(?<=\.ics),", value.strip().strip("[]"))
        return [part.strip().strip("\"'") for part in parts]

    @field_validator("sources")
    @classmethod
    def _checked(cls, sources: list[str], info: ValidationInfo) -> list[str]:
        if info.context == "saving" and any(map(_BARE_ADDRESS.match, sources)):
            raise ValueError(_NEEDS_SCHEME)  # As a file's name, its secret part would be shown.
        addresses = {source: Address.parse(source) for source in sources if source}
        for source, address in addresses.items():
            if address and (address.is_feed or not address.user):
                # Whoever has such an address can read the calendar, however plain it looks.
                keep_keys_in("key", [source, address.url])
        if len({a.host for a in addresses.values() if a and a.user and not a.password}) > 1:
            raise ValueError(
                "the one password would go to two servers, so give the second its own, as in"
                " https://USER:PASSWORD@HOST/"
            )
        return list(addresses)
