"""The part of JSON Schema that hosted models can be held to."""

from collections.abc import Mapping
from typing import Any

_KEPT = ("type", "enum", "const", "$ref")
_UNSAID = {"title", "default", "required", "additionalProperties", "$schema"}


def strict(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Every object is closed, with all its properties required. Providers refuse most limits, so
    those move into the description, and whoever asked must still validate the answer."""
    kept: dict[str, Any] = {}
    notes = []
    for keyword, value in schema.items():
        if keyword in _KEPT:
            kept[keyword] = value
        elif keyword in {"properties", "$defs"}:
            kept[keyword] = {name: strict(part) for name, part in value.items()}
        elif keyword in {"anyOf", "oneOf"}:
            kept["anyOf"] = [strict(part) for part in value]
        elif keyword == "items":
            kept[keyword] = strict(value)
        elif keyword not in _UNSAID:
            notes.append(value if keyword == "description" else f"({keyword}: {value})")
    if kept.get("type") == "object":
        kept |= {"required": list(kept.setdefault("properties", {})), "additionalProperties": False}
    if notes and "$ref" not in kept:
        kept["description"] = " ".join(notes)
    return kept
