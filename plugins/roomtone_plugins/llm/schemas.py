"""The parts of JSON Schema that providers take, and that a grammar can be made of."""

from collections.abc import Mapping
from typing import Any

DEEPEST = 6
_PLAIN_TEXT = r'^[^"\\{}]+$'
"""A small model otherwise writes a second call inside a string."""
_COMBINING = ("anyOf", "oneOf", "allOf")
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


def offerable(schema: Mapping[str, Any]) -> dict[str, Any]:
    """A tool's parameters as every provider takes them: one object, whose arrays all have items."""
    whole = _with_items(schema)
    properties = dict(whole.get("properties") or {})
    for keyword in _COMBINING:
        for part in whole.pop(keyword, ()):
            properties = (part.get("properties") or {}) | properties
    kept = {k: v for k, v in whole.items() if k not in {"$schema", "enum", "not"} and v is not None}
    return kept | {"type": "object", "properties": properties}


def _with_items(part: Any) -> Any:
    if isinstance(part, list):
        return list(map(_with_items, part))
    if not isinstance(part, Mapping):
        return part
    lacking: dict[str, Any] = {"items": {}} if part.get("type") == "array" else {}
    return lacking | {key: _with_items(value) for key, value in part.items()}


def for_grammar(schema: Mapping[str, Any]) -> dict[str, Any]:
    """A tool's parameters without references, or patterns of its own, which can fail to compile."""

    def simple(part: Any, depth: int) -> dict[str, Any]:
        if not isinstance(part, Mapping) or depth > DEEPEST:
            return {}
        if reference := part.get("$ref"):
            place, name = f"/{reference}".split("/")[-2:]
            return simple(schema.get(place, {}).get(name), depth + 1)
        if choices := next(filter(None, map(part.get, _COMBINING)), None):
            shapes = [simple(choice, depth + 1) for choice in choices]
            return {"anyOf": [shape for shape in shapes if shape != {"type": "null"}] or shapes}
        kept = {key: part[key] for key in ("type", "enum", "const") if key in part}
        if kept == {"type": "string"}:
            kept["pattern"] = _PLAIN_TEXT
        if "items" in part:
            kept["items"] = simple(part["items"], depth + 1)
        if "properties" in part:
            kept |= {
                "properties": {k: simple(v, depth + 1) for k, v in part["properties"].items()},
                "required": [k for k in part.get("required", ()) if k in part["properties"]],
                "additionalProperties": False,
            }
        return kept

    return simple(offerable(schema), 0)
