"""Alarms and reminders on the console's Home page."""

from dataclasses import replace

from roomtone import Host, Moment, ToolCall, say_moment
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section
from roomtone_plugins.skills.alarm_store import AlarmStore
from roomtone_plugins.skills.schedule import Alarm
from roomtone_plugins.skills.wording import capital


def _moment(words: str) -> str | None:
    return words if Moment.parse(words) else None


_WHEN = Input("when", "When", example="7 am weekdays", parse=_moment)
_NAME = Input("name", "Name", example="gym", optional=True)
_WHAT = Input("reminder", "Remind me", example="to call Mum")


def alarm_sections(host: Host) -> list[Section]:
    store = AlarmStore(host)

    def section(kind: str, icon: str, order: int, inputs: list[Input]) -> Section:
        async def read() -> Contents:
            return Contents(
                list(map(_row, await store.matching("", None, kind))),
                empty=f"No {kind} is set.",
                add=Action("Set", ToolCall("set_alarm", {}), inputs),
            )

        return Section(f"{kind}s", f"{kind.capitalize()}s", read, icon=icon, order=order)

    return [
        section("alarm", "alarm", 20, [_WHEN, _NAME]),
        section("reminder", "bell", 30, [_WHAT, replace(_WHEN, example="tomorrow at 6 pm")]),
    ]


def _row(alarm: Alarm) -> Row:
    which, when = {"which": alarm.record.reference}, say_moment(alarm.due or 0, alarm.repeat)

    def new_time(words: str) -> str | None:
        """One that was left alone is not set again, which would move the start of a series."""
        return "" if words == when else _moment(words)

    words = replace(_WHAT if alarm.reminder else _NAME, name="words")
    inputs = [
        replace(_WHEN, name="to", value=when, parse=new_time),
        replace(words, value=alarm.reminder or alarm.name),
    ]
    skip = Action(
        "Skip the next one", ToolCall("skip_alarm", which | {"kind": alarm.kind}), icon="next"
    )
    actions = [
        *[skip] * bool(alarm.repeat),
        Action("Change", ToolCall("edit_alarm", which), inputs, icon="pencil"),
        Action("Cancel", ToolCall("cancel_alarm", which), icon="trash"),
    ]
    what = alarm.reminder.removeprefix("to ")
    title, detail = (capital(what), when) if what else (when, alarm.name)
    detail = ". ".join(filter(None, [detail, alarm.next_ring.strip()]))
    return Row(str(alarm.id), title, detail, actions)
