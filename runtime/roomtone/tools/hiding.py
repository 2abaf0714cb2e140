"""Keeps a call's secret arguments out of its event and its confirmation."""

import json
import logging
import re
from collections.abc import Collection, Mapping
from typing import Any

from roomtone.errors import without_secrets
from roomtone.storage.erasure import map_text
from roomtone.text import as_words
from roomtone.tools.tool import Tool

log = logging.getLogger(__name__)

HIDDEN = "***"
_SECRET_NAME = re.compile(r"(?:.* )?(?:password|passwd|passcode|passphrase|pwd)")

Given = Mapping[str, Any] | str


async def secret_names(tool: Tool | None, given: Given, turn: object) -> set[str]:
    """Where nothing can vouch for the arguments, they are all taken for secret."""
    arguments = _parsed(given) or {}
    if tool is None:
        return set(arguments)
    names = {name for name in arguments if _SECRET_NAME.fullmatch(as_words(name))}
    try:
        return names.union(await tool.secrets(turn, arguments) if tool.secrets else ())
    except Exception:
        log.exception("The tool %s could not tell what is secret", tool.name)
        return set(arguments)


def as_shown(given: Given, secret: Collection[str]) -> Given:
    """In the form in which they were given: a mapping, or its JSON."""
    if (arguments := _parsed(given)) is None:
        return HIDDEN
    shown: dict[str, Any] = map_text(without_secrets, hide(arguments, secret))
    if shown == arguments:
        return given
    return json.dumps(shown) if isinstance(given, str) else shown


def hide(arguments: Mapping[str, Any], secret: Collection[str]) -> dict[str, Any]:
    return {name: HIDDEN if name in secret else value for name, value in arguments.items()}


def _parsed(given: Given) -> Mapping[str, Any] | None:
    try:
        arguments = json.loads(given or "{}") if isinstance(given, str) else given
    except ValueError:
        return None
    return arguments if isinstance(arguments, Mapping) else None
