"""Today's events on the console's Home page."""

import math
from datetime import timedelta

import trio

from roomtone import ToolCall, local_now
from roomtone_plugins.calendar.agenda import SECTION, Agenda
from roomtone_plugins.calendar.documents import Event, midnight
from roomtone_plugins.calendar.periods import timing_words
from roomtone_plugins.calendar.wording import capital, record_of, say_when
from roomtone_plugins.console.api import Action, Contents, Input, Row, Section

FRESH_SECONDS = 60
"""While the page is in view, the sources are asked this often."""
_EXAMPLE = "from 2 to 3 pm"
_GUESTS = "Its guests may be told, and that cannot be undone. Shall I cancel it?"


def calendar_section(agenda: Agenda) -> Section:
    asked_at = -math.inf

    async def read() -> Contents:
        nonlocal asked_at
        if trio.current_time() - asked_at > FRESH_SECONDS:
            asked_at = trio.current_time()
            for mirror in agenda.mirrors:
                mirror.want_refresh()  # The agenda says when the answer has come.
        today = local_now().date()
        found = await agenda.known(midnight(today), midnight(today + timedelta(1)))
        problem = " ".join(mirror.problem for mirror in agenda.mirrors if mirror.problem)
        is_read = all(mirror.has_tried for mirror in agenda.mirrors)
        inputs = [
            Input("title", "Event", example="Dentist"),
            Input("when", "When", example=_EXAMPLE, parse=timing_words),
        ]
        return Contents(
            [_row(event, is_writable=bool(agenda.place_of(event))) for event in found],
            empty="" if problem else "There is nothing on today." if is_read else "Reading…",
            add=Action("Add", ToolCall("add_event", {}), inputs) if agenda.places else None,
            problem=problem,
        )

    return Section(SECTION, "Today", read, icon="calendar", order=60, every=30)


def _row(event: Event, *, is_writable: bool) -> Row:
    series, reference = event.series, record_of(event).reference
    when = say_when(event, with_day=event.day != local_now().date(), with_end=True)

    def cancel(label: str, icon: str, repeats: str) -> Action:
        call = ToolCall("cancel_event", {"title": reference, "when": "today", "repeats": repeats})
        return Action(label, call, icon=icon, confirm=_GUESTS * series.has_guests)

    def new_time(words: str) -> str | None:
        return "" if words == when else timing_words(words)

    inputs = [
        Input("title", "Event", value=series.title),
        Input("when", "When", value=when, example=_EXAMPLE, parse=new_time),
    ]
    change = Action("Change", ToolCall("edit_event", {"event": reference}), inputs, icon="pencil")
    if series.repeats:
        actions = [
            cancel("Skip today", "next", "next"),
            cancel("Cancel the series", "trash", "all"),
        ]
    else:
        actions = [*[change] * (not series.has_guests), cancel("Cancel", "trash", "")]
    detail = " · ".join(filter(None, [capital(when), series.place]))
    return Row(event.key, series.title, detail, actions if is_writable else [])
