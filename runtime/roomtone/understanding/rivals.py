"""Would it matter if a request had been misheard?"""

from collections.abc import Sequence

from roomtone.language.numbers import is_number_word
from roomtone.language.records import keywords
from roomtone.language.words import split_words
from roomtone.text import word_set
from roomtone.understanding.interpretation import Interpretation

_REVERSING = word_set("on off up down open close lock unlock not arm disarm more less start stop")


def asks_otherwise(
    text: str, found: Sequence[Interpretation], other: str, rivals: Sequence[Interpretation]
) -> bool:
    """`other` is another wording of `text`, and `rivals` are what it would be taken for."""
    if found:
        is_whole = rivals and not any(each.doubt or each.missing for each in rivals)
        return bool(is_whole) and _calls(found) != _calls(rivals)
    # It is for a model, so all that can be known is whether the word is of a kind that matters.
    differing = set(split_words(text).words) ^ set(split_words(other).words)
    return len(differing) > 1 and all(w in _REVERSING or is_number_word(w) for w in differing)


def _calls(found: Sequence[Interpretation]) -> list[tuple[str, dict[str, object]]]:
    """Free text is the same if its telling words are."""
    return [
        (
            each.skill.tool.name,
            {
                name: keywords(str(value)) if name in each.alignment.texts else value
                for name, value in (each.skill.arguments(each.values) or {}).items()
            },
        )
        for each in found
    ]
