"""What is wrong with a request's body, in words that a page can show as they are."""

from pydantic_core import ErrorDetails

from roomtone.text import as_words

_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is not something that can be set",
    "string_too_short": "needs at least {min_length:,} characters",
    "string_too_long": "is over the limit of {max_length:,} characters",
    "too_short": "needs at least {min_length:,} entries",
    "too_long": "is over the limit of {max_length:,} entries",
    "string_pattern_mismatch": "is not in the right form",
    "string_type": "must be text",
}


def describe_fault(fault: ErrorDetails) -> str:
    """The first part of its `loc`, such as "body", is left out."""
    field = as_words(" ".join(map(str, fault["loc"][1:]))) or "body"
    limits, message = fault.get("ctx", {}), fault["msg"].removeprefix("Value error, ")
    if limits.get("min_length") == 1:
        return f"The {field} cannot be empty."
    if fault["type"] in _FAULTS:
        return f"The {field} {_FAULTS[fault['type']].format_map(limits)}."
    if message.startswith("Input should "):
        return f"The {field} must {message.removeprefix('Input should ').partition(', unable')[0]}."
    return f"The {field} is wrong: {message.removesuffix('.')}."
