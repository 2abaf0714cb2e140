from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from roomtone import Host, RoomtoneError, Settings, SetupStep, Tool, hookimpl, join_with_and
from roomtone_plugins.home import hookspecs
from roomtone_plugins.home.api import House
from roomtone_plugins.home.settings import HomeSettings

if TYPE_CHECKING:
    from roomtone_plugins.home.house import Home


def _home(host: Host) -> "Home | None":
    if not host.settings(HomeSettings).url:
        return None
    from roomtone_plugins.home.house import Home

    return host.shared(Home)


@hookimpl
def register_hookspecs() -> object:
    return hookspecs


@hookimpl
def register_settings() -> type[Settings]:
    return HomeSettings


@hookimpl
def find_house(host: Host) -> list[House]:
    return [home] if (home := _home(host)) else []


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    return {"connection": home.run} if (home := _home(host)) else {}


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    if not (home := _home(host)):
        return []
    from roomtone_plugins.home.skills import make_tools

    return make_tools(home)


async def _check_connection(host: Host) -> str:
    if not (home := _home(host)):
        return "No Home Assistant is set up."
    mirror = await home.mirror()
    if not (count := len(mirror.catalogue.devices)):
        raise RoomtoneError(
            "Home Assistant exposes nothing to Assist. See Settings, Voice assistants, Expose."
        )
    finding = f"{'One entity is' if count == 1 else f'{count} entities are'} exposed to Assist."
    if mirror.unregistered and not mirror.is_admin:
        finding += (
            f" {mirror.unregistered} with no unique ID are left out, because only an"
            " administrator's token can tell whether they are exposed."
        )
    return finding


async def _check(host: Host) -> str:
    finding, home = await _check_connection(host), _home(host)
    assert home
    given = {f"rooms.{room.title.replace(' ', '_')}": room.settings.area for room in host.rooms}
    for table, area in ({"home": home.settings.area} | given).items():
        if area and not home.catalogue.area_named(area):
            areas = join_with_and(home.catalogue.areas, "or") or "one that you make there"
            raise RoomtoneError(
                f"Home Assistant has no area called {area}. Set {table}.area to {areas}."
            )
    return finding


@hookimpl
def register_checks(host: Host) -> dict[str, Callable[[], Awaitable[str]]]:
    return {"Home Assistant": partial(_check, host)} if _home(host) else {}


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def areas() -> Mapping[str, str]:
        if not (home := _home(host)):
            return {}
        with suppress(RoomtoneError):  # The step before has said why.
            await home.ready()
        return {name: name for name in home.catalogue.areas}

    address = SetupStep(
        key="url",
        question="What is the address of your Home Assistant, if you have one?"
        " It is like http://homeassistant.local:8123.",
        section="House",
        label="Home Assistant's address",
        hint="Such as http://homeassistant.local:8123.",
    )
    token = SetupStep(
        key="key_file",
        question="Make a long-lived access token on your Home Assistant profile's Security page,"
        " and save it in a file that only you can read. Which file?"
        " With none, HASS_TOKEN is used.",
        label="Token",
        hint="Make a long-lived access token on your Home Assistant profile's Security page.",
        sent_to=[url] if (url := host.settings(HomeSettings).url) else [],
        variables=["HASS_TOKEN"],
        trial=partial(_check_connection, host),
    )
    area = SetupStep(
        key="area",
        question="Which area of the house is this room?",
        hint='The area that this room is in, which is where "the lights" are.',
        choices=areas,
        trial=partial(_check, host),
    )
    return [address, token, area] if _home(host) else [address, token]
