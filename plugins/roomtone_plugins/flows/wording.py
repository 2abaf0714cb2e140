import re

SHOWN_CHARACTERS = 200


def spelling(name: str) -> str:
    """Names are the same in any letter case, and with a space, - or _ between their words."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def as_said(name: str) -> str:
    """A recogniser may write "check in", "check-in" or "checkin"."""
    return re.sub(r"[\W_]", "", name.casefold())


def in_brief(result: str) -> str:
    """A step's result as one short line."""
    text = " ".join(result.split())
    return f"{text[:SHOWN_CHARACTERS]}..." if text[SHOWN_CHARACTERS:] else text


def for_speech(failure: str) -> str:
    """Without the name that a browser's failures begin with, such as `tab_closed: `."""
    return re.sub(r"^[a-z]+(?:_[a-z]+)+: ", "", failure)
