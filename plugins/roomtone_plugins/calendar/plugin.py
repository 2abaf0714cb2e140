"""The calendar's hooks. Until it has a source, it loads and sends nothing more."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import trio

from roomtone import Host, Settings, SetupStep, Tool, hookimpl
from roomtone_plugins.calendar.briefing import briefing_tool
from roomtone_plugins.calendar.settings import CalendarSettings

if TYPE_CHECKING:
    from roomtone_plugins.calendar.agenda import Agenda


def _agenda(host: Host) -> "Agenda | None":
    if not (host.settings(CalendarSettings).sources or host.gather("find_house")):
        return None
    from roomtone_plugins.calendar.agenda import Agenda

    return Agenda(host)


@hookimpl
def register_settings() -> type[Settings]:
    return CalendarSettings


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    if not (agenda := host.shared(_agenda)):
        return [briefing_tool(host)]
    from roomtone_plugins.calendar.adding import adding_tool
    from roomtone_plugins.calendar.cancelling import cancelling_tool
    from roomtone_plugins.calendar.reading import reading_tool

    return [reading_tool(agenda), adding_tool(agenda), cancelling_tool(agenda), briefing_tool(host)]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    agenda = host.shared(_agenda)

    def forget_old_sources() -> None:
        for copy in host.data_folder.glob("*.jsonl"):
            if not agenda or copy.name not in agenda.copies:
                copy.unlink(missing_ok=True)

    async def tidy() -> None:
        await trio.to_thread.run_sync(forget_old_sources)

    return ({"sources": agenda.follow} if agenda else {}) | ({"copies": tidy} if host.live else {})


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    return {"calendar": agenda.check} if (agenda := host.shared(_agenda)) else {}


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def read() -> str:
        agenda = host.shared(_agenda)
        return await agenda.check() if agenda else "It will read no calendar, and send nothing."

    question = (
        "Which calendars shall it read? Give .ics files, ICS addresses or CalDAV addresses such as"
        " https://USER@HOST/, with commas between them."
    )
    password = "If you use CalDAV, which file holds its password? Only you may be able to read it."
    return [
        SetupStep(key="key_file", question=password),
        SetupStep(key="sources", question=question, trial=read),
    ]
