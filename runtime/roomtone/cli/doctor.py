"""`roomtone doctor`: the kernel's checks, then each plugin's."""

import shutil
from collections.abc import Awaitable, Callable

import trio

from roomtone.app import App, Mode
from roomtone.cli.invocation import Invocation
from roomtone.cli.startup import make_app
from roomtone.errors import RoomtoneError, describe

TIME_LIMIT = 60
ROOM_FOR_MODELS = 1_500_000_000

Check = Callable[[], Awaitable[str]]


async def doctor(invocation: Invocation) -> None:
    with make_app(invocation, Mode.COMMAND) as app:
        checks = [*_kernel_checks(app).items(), *plugin_checks(app)]
        async with app.running():
            failed = await run_checks(invocation, checks)
    if failed:
        raise RoomtoneError(f"These need attention: {', '.join(failed)}.")


def plugin_checks(app: App) -> list[tuple[str, Check]]:
    return [each for own in app.call_hook("register_checks", dict).values() for each in own.items()]


async def run_checks(invocation: Invocation, checks: list[tuple[str, Check]]) -> list[str]:
    """Reports each finding, and returns the titles of those that failed."""
    failed = []
    for title, check in checks:
        ok, finding = await _attempt(check)
        failed += [] if ok else [title]
        line = f"{'ok  ' if ok else 'FAIL'}  {title}: {finding}"
        invocation.report("check", line, name=title, ok=ok, text=finding)
    return failed


async def _attempt(check: Check) -> tuple[bool, str]:
    try:
        with trio.move_on_after(TIME_LIMIT):
            return True, await check()
    except Exception as error:
        return False, describe(error)
    return False, f"No answer in {TIME_LIMIT} seconds."


def _kernel_checks(app: App) -> dict[str, Check]:
    paths, plugins = app.paths, app.configuration.plugins

    async def settings() -> str:
        found = (
            paths.settings
            if paths.settings.exists()
            else f"defaults ({paths.settings} does not exist)"
        )
        return " ".join([str(found), *app.configuration.warnings])

    async def loaded() -> str:
        if plugins.failures:
            raise RoomtoneError(f"{' '.join(plugins.failures.values())} Reinstall or disable it.")
        return ", ".join(name for name in plugins.available if name not in plugins.disabled)

    async def database() -> str:
        await app.store.execute("doctor", "SELECT 1")
        return str(paths.database)

    async def disk() -> str:
        existing = next(
            folder for folder in (paths.models, *paths.models.parents) if folder.exists()
        )
        free = shutil.disk_usage(existing).free
        finding = f"{free / 1e9:.1f} GB free for {paths.models}"
        if free < ROOM_FOR_MODELS and not any(paths.models.glob("[!.]*")):
            raise RoomtoneError(f"Only {finding}. The first run needs {ROOM_FOR_MODELS / 1e9} GB.")
        return finding

    async def rooms() -> str:
        if faults := [room.fault for room in app.rooms if room.fault]:
            raise RoomtoneError(" ".join(faults))
        return ", ".join(room.title or "the room of [audio]" for room in app.rooms)

    checks = {"settings": settings, "plugins": loaded, "database": database, "disk": disk}
    return checks | ({"rooms": rooms} if app.configuration.rooms else {})
