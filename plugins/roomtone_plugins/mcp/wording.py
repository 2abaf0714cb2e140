"""A server's call in plain words, for "Shall I ...?". Every argument is in it."""

import re
from typing import Any

from roomtone import as_words, say_value, stem, word_set

LONGEST_TITLE = 80
_VERBS = word_set(
    """add append archive book broadcast call cancel change check clear click close convert copy
    create decrease delete download edit execute fetch find forward get increase insert list lock
    make mark move open pause pay play post put read remove rename reply restart run save schedule
    search send set share start stop toggle turn unlock update upload write"""
)
_OBJECTS = ("name", "title", "summary", "subject", "path", "query", "url", "item")


def say_call(server: str, title: str, description: str, arguments: dict[str, Any]) -> str:
    """`intent__HassTurnOn` with the name "Lamp" is "turn on Lamp"."""
    words = as_words(re.split(r"__|\.(?=\w)", title)[-1])[:LONGEST_TITLE].split()
    described = stem("".join(as_words(description).split()[:1]))
    verb = next(
        (i for i, word in enumerate(words) if word in _VERBS or stem(word) == described), None
    )
    rest = dict(arguments)
    if verb is None:
        action = f"use {server}'s {' '.join(words)}"
    else:
        # "Issue delete" has its object first. In "hass turn on", the first word is only a prefix.
        action = " ".join(words[verb:] if words[verb + 1 :] else [words[verb], *words[:verb]])
        if key := next((key for key in _OBJECTS if isinstance(rest.get(key), str)), None):
            action += f" {rest.pop(key)}"
    return f"{action}, with {say_value(rest)}" if rest else action
