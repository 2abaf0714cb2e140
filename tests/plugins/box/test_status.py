"""How the assistant's status becomes the face, the backlight and the doctor's line."""

from dataclasses import replace
from datetime import datetime, time

import pytest
import trio

from roomtone import Card
from roomtone_bridge import Activity
from roomtone_plugins.box.activity import read
from roomtone_plugins.box.backlight import BRIGHT, DARK, DIM, Backlight
from roomtone_plugins.box.lease import PortLease
from roomtone_plugins.box.settings import BoxSettings


async def test_the_most_pressing_card_and_the_nearest_timer_take_the_screen(assistant):
    cards = {
        "other": Card("weather", "Rain"),
        "late": Card("timer", "Roast", ends_at=900),
        "paused": Card("timer", "Bread", "Paused"),
        "soon": Card("timer", "Tea", ends_at=60),
        "call": Card("call", "Meet"),
        "invite": Card("invite", "Pixel", choices=("Join", "No")),
        "ringing": Card("ringing", "Eggs"),
    }
    order = []
    while cards:
        order.append(read(replace(assistant.status, cards=cards)).card_id)
        del cards[order[-1]]
    assert order == ["ringing", "invite", "call", "soon", "late", "paused", "other"]


@pytest.mark.parametrize(
    ("hour", "state", "percent"),
    [(12, "idle", DIM), (3, "idle", DARK), (3, "cannot_hear", DIM), (3, "speaking", BRIGHT)],
)
async def test_it_dims_when_idle_and_never_hides_deafness_at_night(wall, hour, state, percent):
    wall.set(datetime(2030, 1, 1, hour))
    backlight = Backlight(BoxSettings(dark_from=time(22)))
    assert backlight.percent(Activity(state)) == BRIGHT
    await trio.sleep(31)
    assert backlight.percent(Activity(state)) == percent


async def test_a_flash_command_that_dies_does_not_keep_the_port(wall):
    lease, opened_at = PortLease(), []

    async def use_port():
        opened_at.append(trio.current_time())
        await trio.sleep_forever()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(lease.between_leases, use_port)
        for _ in range(2):
            await trio.sleep(5)
            await lease.extend(15)
        await trio.sleep(60)
        nursery.cancel_scope.cancel()
    assert opened_at == [0, 25]
