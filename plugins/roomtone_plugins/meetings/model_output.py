"""What a model may write on a canvas, and how its words are read."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from pydantic import create_model

from roomtone import RoomtoneError, ends_sentence, split_sentences
from roomtone_plugins.meetings.api import Canvas
from roomtone_plugins.meetings.meeting import Meeting

SMALL_TEXT = 400
SMALL_ITEM_TEXT = 120
SMALL_LIST = 3
"""The embedded model's grammar stops it at these, or it would ramble until its JSON was cut off."""

_LENIENT = json.JSONDecoder(strict=False)  # Models put raw newlines in strings.


def fields_to_keep(
    canvas: Canvas[Any], meeting: Meeting, room: int, *, small: bool
) -> dict[str, str]:
    """The drafted fields that the model must not rewrite now, each with the reason.

    A field must fit in `room` characters, or the model would drop the part that it was not shown.
    """
    reasons = {}
    for key in (canvas.model.model_fields[name].alias or name for name in canvas.drafted):
        size = len(json.dumps(meeting.canvas.get(key), ensure_ascii=False))
        if size > room:
            reasons[key] = "it is too long for this model to rewrite whole"
        elif small and meeting.edits.get(key):
            reasons[key] = "a model this small would spoil your edits"
        else:
            room -= size
    return reasons


def schema(canvas: Canvas[Any], kept: Collection[str], *, small: bool) -> dict[str, Any]:
    """The JSON Schema of the drafted fields, but for those that are `kept`."""
    drafted = {name: canvas.model.model_fields[name] for name in canvas.drafted}
    fields: dict[str, Any] = {
        name: (field.annotation, field)
        for name, field in drafted.items()
        if (field.alias or name) not in kept
    }
    whole = create_model(canvas.id, **fields).model_json_schema()
    return _closed(whole, SMALL_TEXT if small else 0)


def _closed(part: Mapping[str, Any], longest: int) -> dict[str, Any]:
    """With every property required and no other allowed. `longest` is 0 for no further limits."""
    closed = {key: value for key, value in part.items() if key not in {"title", "default"}}
    within = min(longest, SMALL_ITEM_TEXT)
    if "properties" in part:
        closed["properties"] = {k: _closed(v, longest) for k, v in part["properties"].items()}
        closed |= {"required": list(part["properties"]), "additionalProperties": False}
    if "$defs" in part:
        closed["$defs"] = {k: _closed(v, within) for k, v in part["$defs"].items()}
    if "items" in part:
        closed["items"] = _closed(part["items"], within)
    if longest and "items" in part:
        fewest = part.get("minItems", 1)
        most = max(min(part.get("maxItems", SMALL_LIST), SMALL_LIST), fewest)
        closed |= {"minItems": fewest, "maxItems": most}
    if longest and part.get("type") == "string" and not {"enum", "pattern"} & part.keys():
        closed["maxLength"] = min(part.get("maxLength", longest), longest)
    return closed


def fields_in(answer: str, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """From the first JSON object, whatever a server without grammars has put around it."""
    with suppress(ValueError, RecursionError):
        given, _ = _LENIENT.raw_decode(answer, answer.index("{"))
        if fields := {key: given[key] for key in wanted["properties"] if key in given}:
            return fields
    raise RoomtoneError("The model did not write the canvas's JSON.")


def prose(answer: str, max_tokens: int) -> str:
    """Chat as plain text: no markup, and none of the code or JSON that belongs on the canvas."""
    text = re.sub(r"```.*?(?:```|\Z)", "", answer, flags=re.DOTALL)
    while opening := re.search(r'(?:\[\s*)?\{\s*["}]|\[\s*"', text):
        end = len(text)
        with suppress(ValueError, RecursionError):
            _, end = _LENIENT.raw_decode(text, opening.start())
        text = text[: opening.start()] + text[end:]
    *earlier, last = split_sentences(text)
    if earlier and len(answer) > 3 * max_tokens and not ends_sentence(last):
        text = text.rstrip().removesuffix(last)  # The limit has cut it off in mid-sentence.
    text = re.sub(r"^#+ |\*\*|`", "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
