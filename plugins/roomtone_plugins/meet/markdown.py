"""A call as a Markdown document, in which nobody's words can become markup."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from roomtone import escape_markdown
from roomtone_plugins.meet.records import Kind, Line, Record

_LABELS = {Kind.REFUSED: "(refused) ", Kind.NOTE: "(note) ", Kind.ACTION_ITEM: "(action item) "}


def as_markdown(record: Record, lines: Sequence[Line]) -> str:
    def dictated(kind: Kind) -> list[str]:
        return [line.text for line in lines if line.kind is kind]

    started = datetime.fromtimestamp(record.started)
    facts = [
        f"Link: {record.url}",
        f"Owner: {record.owner}",
        f"Participants: {', '.join(record.participants) or 'none seen'}",
        f"Ended: {_clock(record.ended)}. {record.text}" if record.ended else record.text,
        f"Heard {record.seconds_heard:.0f} s, spoke {record.seconds_spoken:.0f} s, "
        f"turns: {record.turns}",
    ]
    actions = dict.fromkeys([*dictated(Kind.ACTION_ITEM), *record.action_items])
    sections = {
        f"# Call on {started:%Y-%m-%d at %H:%M}": _listed(facts),
        "## Summary": escape_markdown(record.summary or ""),
        "## Action items": _listed(actions, "- [ ]"),
        "## Notes": _listed(dictated(Kind.NOTE)),
        "## Transcript": "\n\n".join(
            _paragraph(list(run)) for _, run in groupby(lines, lambda line: line.speaker)
        ),
    }
    return "\n\n".join(f"{heading}\n\n{body}" for heading, body in sections.items() if body)


def _listed(items: Iterable[str], bullet: str = "-") -> str:
    return "\n".join(f"{bullet} {escape_markdown(item)}" for item in items)


def _paragraph(run: list[Line]) -> str:
    words = " ".join(_LABELS.get(line.kind, "") + escape_markdown(line.text) for line in run)
    return f"**{escape_markdown(run[0].speaker)}** ({_clock(run[0].at)}): {words}"


def _clock(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%H:%M}"
