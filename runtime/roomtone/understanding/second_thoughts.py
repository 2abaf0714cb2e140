"""What is still asked for, once someone has broken off their request."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from roomtone.language.records import keywords
from roomtone.language.words import is_request
from roomtone.understanding import markers, references
from roomtone.understanding.breaks import Break
from roomtone.understanding.interpretation import Context, Interpretation
from roomtone.understanding.templates import is_slot

Reader = Callable[[str, Context], Awaitable[list[Interpretation]]]

MAY_BE_WITHDRAWN = "it may have been taken back"


async def remaining(read: Reader, text: str, cut: Break, context: Context) -> list[Interpretation]:
    """`read` interprets words as they stand."""
    asked = await read(cut.before, context)
    if not (cut.is_plain or is_request(cut.before) or any(a.by == "example" for a in asked)):
        asked = []  # In "that was Sam's, undo that", the order comes last.
    if all(each.skill.only_tells for each in asked):
        if cut.retracts and not asked and (cut.after or is_request(cut.before)):
            return await read(cut.instead, replace(context, changed=False)) if cut.instead else []
        return await read(text, context)
    *earlier, last = asked
    if cut.dropped:
        kept = list(filter(None, (_without(each, keywords(cut.dropped)) for each in asked)))
        if kept == asked:
            return _doubted(await read(text, context))
        rest = next((joint.after for joint in markers.joints(cut.after)), "")
        return [*kept, *await _replacement(read, cut._replace(after=rest), last, context)]
    is_dictated = last.last_text_slot in last.skill.dictated
    is_certain = cut.retracts and (cut.is_plain or not (is_dictated or last.skill.tool.deletes))
    may_replace = is_certain or cut.is_plain
    if may_replace and (other := await _replacement(read, cut, last, context)):
        return [*earlier, *other]
    if is_certain:
        return _doubted(earlier)
    # The rest may be more of a note, and then a "yes" must lose none of it.
    whole = await read(text, context) if is_dictated else []
    return _doubted(whole if whole and whole[-1].by == "example" else asked)


async def _replacement(
    read: Reader, cut: Break, last: Interpretation, context: Context
) -> list[Interpretation]:
    if not cut.instead:
        return []
    subject = references.subject_of(last, cut.before)
    own = await read(cut.instead, Context(subject=subject))
    is_stored = any(slot.exists for slot in last.skill.types.values())
    # After "set an alarm for seven", there is no alarm yet for "move it" to mean.
    can_stand = is_stored or not references.points_back(cut.instead)
    is_sure = own and own[0].by == "example" and not own[0].doubt
    if is_sure and own[0].skill is not last.skill and can_stand:
        return own
    amended = await read(f"{cut.before.rstrip('.!?')}, no, wait, {cut.instead}", context)
    if not amended or (new := amended[-1]).doubt or new.values == last.values:
        return []
    # Any words fit free text, as "found some" would after "oh, cancel that".
    is_bare = new.alignment.texts and all(map(is_slot, new.alignment.symbols))
    return _doubted([new]) if is_bare and not markers.correction(cut.instead) else [new]


def _without(found: Interpretation, named: set[str]) -> Interpretation | None:
    """Less the item that is named, or None if it is the whole request that is."""
    texts = found.alignment.texts
    if not named.isdisjoint(found.skill.topic) or named in map(keywords, texts.values()):
        return None
    lists = {name: items for name in texts if isinstance(items := found.values[name], list)}
    return found.with_values(
        {name: [item for item in items if keywords(item) != named] for name, items in lists.items()}
    )


def _doubted(requests: list[Interpretation]) -> list[Interpretation]:
    return [replace(each, doubt=MAY_BE_WITHDRAWN, corrects=False) for each in requests]
