"""The calendar's hooks. Until it has a source, it loads and sends nothing more."""

import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import trio

from roomtone import Host, Settings, SetupStep, Tool, hookimpl
from roomtone_plugins.calendar.briefing import briefing_tool
from roomtone_plugins.calendar.settings import PASSWORD_VARIABLE, Address, CalendarSettings
from roomtone_plugins.console.api import Section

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
    from roomtone_plugins.calendar.editing import editing_tool, moving_tool
    from roomtone_plugins.calendar.reading import reading_tool

    makers = [reading_tool, adding_tool, cancelling_tool, moving_tool, editing_tool]
    return [*(make(agenda) for make in makers), briefing_tool(host)]


@hookimpl(optionalhook=True)
def register_sections(host: Host) -> list[Section]:
    if not (agenda := host.shared(_agenda)):
        return []
    from roomtone_plugins.calendar.section import calendar_section

    return [calendar_section(agenda)]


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
    settings = host.settings(CalendarSettings)
    addresses = filter(None, map(Address.parse, settings.sources))
    locked = [f"{each.user} {each.url}" for each in addresses if each.user and not each.password]

    def show(source: str) -> str:
        """An address may be a secret."""
        return address.host if (address := Address.parse(source)) else source

    async def read() -> str:
        agenda = host.shared(_agenda)
        return await agenda.check() if agenda else "It will read no calendar, and send nothing."

    async def read_unless_locked() -> str:
        is_locked = locked and not (settings.key_file or os.environ.get(PASSWORD_VARIABLE))
        return "That needs a password, which comes next." if is_locked else await read()

    return [
        SetupStep(
            key="sources",
            question="Which calendars shall it read? Give .ics files, ICS addresses or CalDAV"
            " addresses such as https://USER@HOST/, with commas between them.",
            section="Calendars",
            label="Add a calendar",
            hint="An ICS address, a CalDAV address such as https://USER@HOST/, or an .ics file."
            " Only an address's host is shown again.",
            show_item=show,
            trial=read_unless_locked,
        ),
        SetupStep(
            key="key_file",
            question="Which file holds the CalDAV password? Nobody else may be able to read it.",
            label="CalDAV password",
            sent_to=locked,
            variables=[PASSWORD_VARIABLE],
            trial=read,
        ),
    ]
