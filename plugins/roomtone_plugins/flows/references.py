"""`{{step}}` and `{{step.field}}`: earlier results in later arguments, always as data."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from roomtone import RoomtoneError
from roomtone_plugins.flows.wording import spelling

_REFERENCE = re.compile(r"\{\{\s*(?P<step>\w[\w -]{0,59}?)(?P<path>(?:\.[\w-]+)*)\s*\}\}")


def _css_escaped(text: str) -> str:
    return re.sub(r"[^A-Za-z]", lambda match: f"\\{ord(match[0]):06x} ", text)


# Inside an address or a selector, a result must not be able to change what that means.
_ESCAPES: dict[str, Callable[[str], str]] = {
    "url": lambda text: quote(text, safe=""),
    "selector": _css_escaped,
}


def steps_in(value: object) -> Iterator[str]:
    """The steps that a value refers to, at any depth."""
    match value:
        case str():
            yield from (spelling(match["step"]) for match in _REFERENCE.finditer(value))
        case list():
            for item in value:
                yield from steps_in(item)
        case dict():
            yield from steps_in(list(value.values()))


def fill(value: Any, results: Mapping[str, str], key: str = "") -> Any:
    """`value` with its references replaced. What they bring in is not searched for more."""
    match value:
        case str() if whole := _REFERENCE.fullmatch(value):
            return _look_up(whole, results)
        case str():
            escape = _ESCAPES.get(key.lower(), str)
            return _REFERENCE.sub(lambda match: escape(as_text(_look_up(match, results))), value)
        case list():
            return [fill(item, results, key) for item in value]
        case dict():
            return {name: fill(item, results, name) for name, item in value.items()}
    return value


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _look_up(reference: re.Match[str], results: Mapping[str, str]) -> Any:
    step, path = reference.group("step", "path")
    if not path:
        return results[spelling(step)]
    try:
        value = json.loads(results[spelling(step)])
        for part in path.split(".")[1:]:
            value = value[int(part)] if isinstance(value, list) else value[part]
    except (ValueError, LookupError, TypeError):
        raise RoomtoneError(f"The result of {step} is not JSON with {path[1:]} in it.") from None
    return value
