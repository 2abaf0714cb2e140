"""Run by Home Assistant's own Python: launcher.py FOLDER PORT EXTRA_LIGHTS

Plain `hass` loads analytics whatever its settings say, and falls back to listening on every
interface. This starts the same core on loopback, with a demonstration house. It writes the tokens
to FOLDER/tokens.json once all is ready, and ends when its standard input closes.
"""

import asyncio
import json
import os
import sys
import threading
from datetime import timedelta
from pathlib import Path

from homeassistant import bootstrap, core, loader
from homeassistant.components.network import util as network

# Before anything imports it by name. It would look for a route to a public address.
network.async_get_source_ip = lambda target: "127.0.0.1"

from homeassistant.components import demo  # noqa: E402
from homeassistant.components.homeassistant import exposed_entities  # noqa: E402
from homeassistant.components.http import config as http  # noqa: E402
from homeassistant.components.light import ColorMode, LightEntity  # noqa: E402
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry  # noqa: E402

PLATFORMS = "alarm_control_panel binary_sensor calendar climate cover fan light lock media_player"
PLATFORMS += " sensor switch vacuum"
FLOORS = {
    "Downstairs": {
        "Kitchen": ["light.kitchen_lights", "cover.kitchen_window"],
        "Living Room": [
            "light.ceiling_lights",
            "light.living_room_rgbww_lights",
            "cover.living_room_window",
            "fan.living_room_fan",
            "switch.decorative_lights",
            "media_player.walkman",
        ],
        "Hall": ["cover.hall_window"],
        "Garage": ["cover.garage_door"],
    },
    "Upstairs": {
        "Bedroom": ["light.bed_light", "climate.hvac"],
        "Office": ["light.office_rgbw_lights"],
    },
    "Outside": {"Garden": ["light.shed_light", "light.porch_light"]},
}
EXPOSED = ["lock.front_door", "lock.kitchen_door", "lock.poorly_installed_door"]
EXPOSED += ["alarm_control_panel.security", "script.feed_the_cat"]
EXPOSED += ["calendar.calendar_1", "calendar.calendar_2"]
HIDDEN = ["climate.heatpump", "climate.ecobee", "light.entrance_color_white_lights"]
SETTINGS = {
    "homeassistant": {"time_zone": "Europe/London", "unit_system": "metric", "country": "GB"},
    **{name: {} for name in ("api", "websocket_api", "config", "conversation", "demo")},
    "scene": [
        {"id": "1", "name": "Movie night", "entities": {"light.ceiling_lights": "off"}},
        {"id": "2", "name": "Welcome", "entities": {"lock.front_door": "unlocked"}},
    ],
    "script": {
        "feed_the_cat": {
            "alias": "Feed the cat",
            "sequence": [{"action": "switch.turn_on", "target": {"entity_id": "switch.ac"}}],
        }
    },
}


class StuckLight(LightEntity):
    """It takes every order, and stays off."""

    _attr_color_mode = ColorMode.ONOFF
    _attr_supported_color_modes = frozenset([ColorMode.ONOFF])
    _attr_should_poll = False
    _attr_is_on = False

    def __init__(self, name, available=True):
        self._attr_name = self._attr_unique_id = name
        self._attr_available = available

    async def async_turn_on(self, **_):
        pass

    async_turn_off = async_turn_on


def listen_on_loopback(folder, port):
    """An `http` setting is only on trial for five minutes, so it is stored as already accepted."""
    accepted = http.HTTP_STORAGE_SCHEMA({"server_host": ["127.0.0.1"], "server_port": port})
    accepted.update(created_at="2026-01-01T00:00:00+00:00", error=None, error_message=None)
    stored = {
        "key": "http",
        "version": http.STORAGE_VERSION,
        "minor_version": http.STORAGE_MINOR_VERSION,
        "data": {"stable": accepted, "pending": None, "yaml_migration_done": True},
    }
    (folder / ".storage").mkdir()
    (folder / ".storage" / "http").write_text(json.dumps(stored))


async def furnish(hass, extra_lights):
    lights = [StuckLight("Shed Light", available=False), StuckLight("Porch Light")]
    lights += [StuckLight(f"Wing {n // 20} Spot {n % 20}") for n in range(extra_lights)]
    await hass.data["light"].async_add_entities(lights)
    entities, devices = entity_registry.async_get(hass), device_registry.async_get(hass)
    for floor_name, areas in FLOORS.items():
        floor = floor_registry.async_get(hass).async_create(floor_name)
        for name, members in areas.items():
            aliases = {"Lounge"} if name == "Living Room" else set()
            area = area_registry.async_get(hass).async_create(
                name, floor_id=floor.floor_id, aliases=aliases
            )
            for entry in filter(None, map(entities.async_get, members)):
                if entry.device_id:
                    devices.async_update_device(entry.device_id, area_id=area.id)
                else:
                    entities.async_update_entity(entry.entity_id, area_id=area.id)
    aliases = [*entities.async_get("light.bed_light").aliases, "Reading lamp"]
    entities.async_update_entity("light.bed_light", aliases=aliases)
    code = {"default_code": "1234"}
    entities.async_update_entity_options(
        "alarm_control_panel.security", "alarm_control_panel", code
    )
    for entity in [*EXPOSED, *HIDDEN]:
        exposed_entities.async_expose_entity(hass, "conversation", entity, entity in EXPOSED)


async def make_token(hass, group):
    user = await hass.auth.async_create_user(group, group_ids=[group])
    lasting = await hass.auth.async_create_refresh_token(
        user, None, group, None, "long_lived_access_token", timedelta(days=1)
    )
    return hass.auth.async_create_access_token(lasting)


async def main(folder, port, extra_lights):
    listen_on_loopback(folder, port)
    bootstrap.DEFAULT_INTEGRATIONS.clear()
    demo.COMPONENTS_WITH_DEMO_PLATFORM.clear()
    demo.COMPONENTS_WITH_CONFIG_ENTRY_DEMO_PLATFORM[:] = PLATFORMS.split()
    hass = core.HomeAssistant(str(folder))
    hass.config.skip_pip = True
    loader.async_setup(hass)
    if not await bootstrap.async_from_config_dict(SETTINGS, hass):
        raise SystemExit("Home Assistant refused its settings.")
    await hass.async_start()
    await hass.async_block_till_done()
    await furnish(hass, extra_lights)
    await hass.async_block_till_done()
    tokens = [await make_token(hass, group) for group in ("system-admin", "system-users")]
    (folder / "tokens.part").write_text(json.dumps(tokens))
    (folder / "tokens.part").rename(folder / "tokens.json")
    await asyncio.Event().wait()


def end_with_parent():
    sys.stdin.read()
    os._exit(0)


threading.Thread(target=end_with_parent, daemon=True).start()
asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])))
