import re

from pydantic import field_validator

from roomtone import Settings


class HomeSettings(Settings):
    url: str = ""
    """The address of Home Assistant, such as http://homeassistant.local:8123."""
    key_file: str = ""
    """A file with a long-lived access token, in place of the variable HASS_TOKEN."""
    area: str = ""
    """The area of Home Assistant that this room is, where "the lights" are."""

    @field_validator("url")
    @classmethod
    def _as_origin(cls, url: str) -> str:
        """People paste the address of whichever page they have open."""
        found = re.match(r"(?i)(https?)://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(?:[/?#]|$)", url)
        if url and not found:
            raise ValueError("must be an address such as http://homeassistant.local:8123")
        return f"{found[1]}://{found[2]}{found[3] or ''}".lower() if found else ""
