"""Alarms and reminders. A reminder is an alarm with words."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from roomtone import (
    Ask,
    Confirm,
    Duration,
    Effect,
    Host,
    MissingError,
    Moment,
    NotFoundError,
    Record,
    Repeat,
    Result,
    RoomtoneError,
    SlotType,
    Subject,
    Tool,
    Turn,
    fitting,
    hookimpl,
    local_now,
    say_clock,
    say_day,
    say_duration,
    say_moment,
    tool,
)
from roomtone_plugins.console.api import Section
from roomtone_plugins.skills import alarm_examples as examples
from roomtone_plugins.skills import schedule
from roomtone_plugins.skills.alarm_sections import alarm_sections
from roomtone_plugins.skills.alarm_store import (
    AlarmStore,
    no_such,
    subject_of,
    timing_of,
)
from roomtone_plugins.skills.reading import in_parts
from roomtone_plugins.skills.ringing import RING_SECONDS, Due, ring_when_due
from roomtone_plugins.skills.schedule import Alarm
from roomtone_plugins.skills.wording import with_article

SNOOZE_SECONDS = 600
JUST_RANG_SECONDS = 30
LONGEST_NAME = 60
USUAL_HOURS = {"morning": 9, "afternoon": 3, "evening": 7, "night": 8}
"""When a reminder for "tomorrow morning" rings."""
_NEXT = Record("next", "just the next one", "next once tomorrow today skip")
_SERIES = Record("all", "all of them", "all every whole series good permanently delete always")

Kind = Annotated[Literal["", "alarm", "reminder"], examples.KIND]
Days = Annotated[Moment | None, examples.DAYS]
Name = Annotated[str, Field(max_length=LONGEST_NAME), Ask("What shall I call it?")]


ALARMS_AT_ONCE = 20


def _tools(host: Host) -> list[Tool]:
    alarms = AlarmStore(host)
    an_alarm = SlotType(refers_to="alarm reminder", exists=alarms.exists, names=alarms.names)
    skill = partial(
        tool, effect=Effect.OWN_STATE, foreign=False, ability="set alarms and reminders"
    )

    @skill(examples=examples.SET, counter_examples=examples.OTHERS, phrase=_setting)
    async def set_alarm(
        turn: Turn,
        when: Moment,
        reminder: Annotated[str, Field(max_length=300), Ask("What shall I remind you of?")] = "",
        name: Name = "",
    ) -> Result:
        """Set an alarm to wake the user, or remind them of something.

        `when` is like "7:30 am", "tomorrow 6 pm", "every weekday 7 am", "in 20 minutes" or ISO.
        """
        if reminder and when.hour is None and when.part in USUAL_HOURS:
            when = replace(when, hour=USUAL_HOURS[when.part])
        elif (
            not reminder
            and not when.part
            and (when.day or when.repeat)
            and when.day != local_now().date()
            and when.hour in {4, 5, 6}
        ):
            when = replace(when, part="am")
        return await alarms.add(reminder, name, when, turn.channel)

    @skill(examples=examples.CANCEL, deletes=True, phrase=partial(_describing, "cancel"))
    async def cancel_alarm(
        which: Annotated[str, an_alarm] = "",
        every: bool = False,
        when: Moment | None = None,
        kind: Kind = "",
        rings: str = "",
        keep: str = "",
    ) -> Result | Confirm:
        """Cancel the alarm or reminder with this time or these words, or every one that fits.

        `keep` names one to spare. Of one that repeats, `rings` may say "next" or "all".
        """
        bare = which.lower() in {"", "alarm", "reminder"} and not (when or every)
        # Asking may have ended the ringing already. It must not cancel tomorrow's alarm instead.
        for reminder, _ in await alarms.rang(JUST_RANG_SECONDS) if bare else ():
            if (which.lower() or kind) in {"", ringing := "reminder" if reminder else "alarm"}:
                await alarms.dismiss(ringing)
                return Result(f"{ringing.capitalize()} stopped.")
        chosen = (
            await alarms.matching(which, when, kind)
            if every
            else [await alarms.only(which, when, kind)]
        )
        if keep:
            kept = await alarms.only(keep, None, kind, parameter="keep")
            chosen = [alarm for alarm in chosen if alarm != kept]
        if not chosen:
            raise NotFoundError(no_such(kind))
        repeat = chosen[0].repeat
        its_only_day = when and when.weekday_only and repeat and len(repeat.weekdays) == 1
        one_ring = when and when.day and not its_only_day
        if repeat and not every and (bare or its_only_day):
            question = f"The {chosen[0]} repeats. Just the next one, or all of them?"
            if len(scope := fitting(rings, [_NEXT, _SERIES])) != 1:
                raise MissingError("rings", question, [_NEXT, _SERIES])
            one_ring = scope == [_NEXT]
        act = (
            partial(alarms.skip, chosen, when)
            if one_ring or which.lower() == "next"
            else partial(alarms.delete, chosen)
        )
        return (
            Confirm(
                f"cancel {'the other' if keep else 'all'} {len(chosen)}"
                f" {kind or 'alarms and reminder'}s",
                act,
            )
            if chosen[1:]
            else await act()
        )

    @skill(examples=examples.SKIP, phrase=partial(_describing, "skip"))
    async def skip_alarm(
        which: Annotated[str, an_alarm] = "", when: Moment | None = None, kind: Kind = ""
    ) -> Result:
        """Skip one ring of an alarm or reminder: the next, or that of a day."""
        return await alarms.skip([await alarms.only(which, when, kind or "alarm")], when)

    @skill(examples=examples.CHANGE, phrase=partial(_describing, "change"))
    async def change_alarm(
        which: Annotated[str, an_alarm] = "",
        when: Moment | None = None,
        kind: Kind = "",
        to: Annotated[Moment | None, Ask("To when?")] = None,
        by: Annotated[Duration, Ask("By how much?")] = 0,
        name: Name = "",
        more_days: Days = None,
        fewer_days: Days = None,
    ) -> Result:
        """Move an alarm or reminder `to` a time or `by` seconds, name it, or change its days."""
        alarm = await alarms.only(which, when, kind)
        if more_days or fewer_days:
            to = Moment(repeat=_with_days(alarm, more_days, fewer_days))
        if not (to or by or name):
            raise MissingError("to", "To when?")
        return await change(alarm, {"name": name} if name else {}, to, by)

    @skill(for_model=False)
    async def edit_alarm(
        which: str, words: Annotated[str, Field(max_length=300)] = "", to: Moment | Literal[""] = ""
    ) -> Result:
        """For a form: set a reminder's words or an alarm's name, and perhaps move it too."""
        alarm = await alarms.only(which, None, "")
        if not alarm.reminder and len(words) > LONGEST_NAME:
            raise RoomtoneError(f"That is over the limit of {LONGEST_NAME} characters.")
        column = "reminder" if alarm.reminder else "name"
        return await change(alarm, {column: words or alarm.reminder}, to or None, 0)

    async def change(
        alarm: Alarm, columns: dict[str, object], to: Moment | None, by: int
    ) -> Result:
        if to or by:
            ring = datetime.fromtimestamp(alarm.due or 0) + timedelta(seconds=by)
            due, start, rule = timing_of(_moved(ring, alarm, to))
            columns |= {"due": due, "start": start, "rule": rule, "done_until": ""}
        changed, undo = await alarms.update(alarm, **columns)
        return Result(f"It's now {with_article(changed)}.", subject_of(changed), undo)

    @skill(
        examples=examples.SNOOZE,
        for_model=False,
        phrase=lambda seconds: f"snooze for {say_duration(seconds)}",
    )
    async def snooze_alarm(turn: Turn, seconds: Duration = SNOOZE_SECONDS) -> Result:
        """Make the alarm or reminder that has just rung ring again."""
        if not (rang := await alarms.rang(RING_SECONDS)):
            raise RoomtoneError("No alarm or reminder has just rung.")
        await alarms.dismiss()
        added = await alarms.add(*rang[0], Moment(seconds), turn.channel)
        return replace(added, text=f"Snoozing for {say_duration(seconds)}.")

    @skill(effect=Effect.NONE, examples=examples.LIST, phrase=partial(_describing, "read out"))
    async def list_alarms(
        turn: Turn,
        which: Annotated[str, an_alarm] = "",
        when: Moment | None = None,
        kind: Kind = "",
    ) -> Result:
        """Tell which alarms and reminders are set."""
        if not (found := await alarms.matching(which, when, kind)):
            return Result(
                no_such(kind) if which or when else f"There are no {kind or 'alarms or reminder'}s."
            )
        subject = (
            Subject(found[0].kind, options=[alarm.record for alarm in found])
            if found[1:]
            else subject_of(found[0])
        )
        said = [f"There is {with_article(alarm)}.{alarm.next_ring}" for alarm in found]
        return Result(in_parts(turn, said, ALARMS_AT_ONCE, found[0].kind), subject)

    return [
        set_alarm,
        cancel_alarm,
        skip_alarm,
        change_alarm,
        edit_alarm,
        snooze_alarm,
        list_alarms,
    ]


def _moved(ring: datetime, alarm: Alarm, to: Moment | None) -> Moment:
    """Its days stay unless `to` names others. An unclear hour is the one nearer the old."""
    keeps_day = (
        not alarm.repeat or alarm.repeat.interval > 1 or alarm.repeat.unit in {"month", "year"}
    )
    part: Literal["am", "pm"] = "am" if ring.hour < 12 else "pm"
    now = Moment(
        None, ring.date() if keeps_day else None, False, ring.hour, ring.minute, part, alarm.repeat
    )
    if to and len(to.clocks) > 1:
        nearer = min(to.clocks, key=lambda clock: abs(clock.hour - ring.hour))
        to = replace(to, part="am" if nearer.hour < 12 else "pm")
    moved = now.amended(to) if to else now
    has_passed = to and not to.day and (moved.first(time.time()) or 0) <= time.time()
    return replace(moved, day=None) if has_passed else moved


def _with_days(alarm: Alarm, more: Moment | None, fewer: Moment | None) -> Repeat:
    repeat = alarm.repeat
    if not repeat or not (repeat == Repeat("day") or (repeat.unit == "week" and repeat.weekdays)):
        raise RoomtoneError(f"The {alarm} does not go by the days of the week.")
    added, dropped = (m.repeat.weekdays if m and m.repeat else () for m in (more, fewer))
    if not (days := {*(repeat.weekdays or range(7)), *added} - set(dropped)):
        raise RoomtoneError("That would leave no day. Ask me to cancel it instead.")
    return replace(repeat, unit="week", weekdays=tuple(sorted(days)))


def _in_words(moment: Moment) -> str:
    if first := moment.first(time.time()):
        return say_moment(first, moment.repeat)
    day = moment.day and say_day(moment.day, local_now().date()).removeprefix("on ")
    return " ".join(str(word) for word in (day, moment.part, moment.repeat) if word)


def _setting(when: Moment, reminder: str, name: str) -> str:
    return f"set {with_article(Alarm(0, reminder, name, 0, '', '').title)} for {_in_words(when)}"


def _describing(verb: str, which: str, when: Moment | None, kind: str, **others: Any) -> str:
    which = "" if which.startswith("record:") else which
    is_short = len(which.split()) < 3
    words = [verb, "every" if others.get("every") else "the", *[which] * bool(which and is_short)]
    words += [kind or "alarm or reminder", *[f'about "{which}"'] * (not is_short)]
    if when:
        clocks = [] if when.day or when.repeat else map(say_clock, when.clocks)
        words.append(f"for {' or '.join(clocks) or _in_words(when)}")
    for days, way in [(others.get("more_days"), "with"), (others.get("fewer_days"), "without")]:
        words += [f"{way} {_in_words(days)}"] if days else []
    words += [f"but {others.get('keep')}"] * bool(others.get("keep"))
    if to := others.get("to"):
        words.append(f"to {_in_words(to)}")
    if by := others.get("by"):
        words.append(f"by {say_duration(abs(by))} {'later' if by > 0 else 'earlier'}")
    words += [f"and call it {others.get('name')}"] * bool(others.get("name"))
    return " ".join(words)


@hookimpl
def register_migrations() -> list[str]:
    return schedule.MIGRATIONS


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl(optionalhook=True)
def register_sections(host: Host) -> list[Section]:
    return alarm_sections(host)


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    async def find() -> list[Due]:
        due = await schedule.find_due(host)
        return [
            Due(alarm.id, alarm.due or 0, alarm.news, f"your {alarm.title}", alarm.room)
            for alarm in due
        ]

    async def finish(due: Due) -> None:
        await schedule.finish(host, due.id)

    return {"bell": partial(ring_when_due, host, find, finish)} if host.live else {}
