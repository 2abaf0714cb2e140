"""The running assistant with a board plugged in."""

import time
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from functools import partial

import pytest
import trio

from roomtone import Card, ConflictError, Effect, ToolCall, tool
from roomtone.testing import Assistant, plugin
from roomtone_bridge import THEMES, Scene, draw, link
from roomtone_plugins.box import backlight, buttons, display
from tests.rigs.board import BOOT, CIRCLE, FINGER, until

pytestmark = pytest.mark.real

ACCENT = 0x431D
YES, NO, FACE = (240, 205), (80, 205), (160, 60)


@pytest.fixture
def running(home, board, monkeypatch):
    monkeypatch.setattr(link, "LOOK_SECONDS", 0.05)

    @asynccontextmanager
    async def run(*settings, tools=()):
        hosts = []
        helper = plugin(register_tools=lambda host: hosts.append(host) or tools)
        assistant = Assistant(
            home, f"box.port={board.port}", *settings, real={"box"}, helper=helper
        )
        async with assistant.running():
            (assistant.host,) = hosts
            await until(lambda: shows(board, Scene(time=time.time())))
            yield assistant

    return run


def shows(board, scene, theme="default"):
    return board.shows(draw(scene, THEMES[theme]))


def shows_buttons(board):
    return board.lcd.pixels[205, 300] == ACCENT


async def tap(board, place=FACE, what=FINGER):
    await trio.to_thread.run_sync(board.tap, *place, what)


async def test_a_touch_stops_a_reply(running, board):
    async with running() as assistant:
        assistant.model.will("And on and on it goes. " * 40)
        assistant.nursery.start_soon(assistant.controls.tell, "Tell me a story.")
        await until(lambda: assistant.state == "speaking")
        drawn = board.lcd.rectangles
        await until(lambda: board.lcd.rectangles > drawn + 10)
        await tap(board)
        await until(lambda: assistant.named("turn_done"))
        assert assistant.named("stopped")[0]["by"] == "box"
        assert assistant.named("turn_done")[0]["outcome"] == "interrupted"
        assert not assistant.device.sounding


async def test_a_touch_stops_a_reply_that_the_screen_has_not_caught_up_with(
    running, board, monkeypatch
):
    async with running() as assistant:
        monkeypatch.setattr(display._Display, "_paint", lambda _: trio.Event().wait())
        assistant.model.will("And on and on it goes. " * 400)
        assistant.nursery.start_soon(assistant.controls.tell, "Tell me a story.")
        await until(lambda: assistant.state == "speaking")
        await tap(board)
        await until(lambda: assistant.named("stopped"))


@pytest.mark.parametrize("what", [FINGER, BOOT])
async def test_a_touch_or_boot_when_idle_makes_it_listen_without_its_name(running, board, what):
    async with running() as assistant:
        await tap(board, what=what)
        await until(lambda: assistant.state == "listening" and not assistant.device.sounding)
        await assistant.hear("What time is it?")
        await until(lambda: assistant.texts("heard") == ["What time is it?"])


async def test_a_timer_counts_down_and_a_touch_silences_it(running, board):
    async with running() as assistant:
        await assistant.typed.ask("Set a timer for one second.")
        await until(lambda: "ringing" in [card.kind for card in assistant.status.cards.values()])
        await until(lambda: assistant.device.sounding)
        await tap(board)
        await until(lambda: not assistant.status.cards and not assistant.device.sounding)


async def test_a_touch_accepts_an_invite_and_its_no_or_the_red_circle_declines(running, board):
    invite = Card("invite", "Pixel", "A new look?", choices=("Join", "Not now"))
    async with running() as assistant:
        for place, what, choice in [
            (FACE, FINGER, "Join"),
            (NO, FINGER, "Not now"),
            (FACE, CIRCLE, "Not now"),
        ]:
            with assistant.host.show(invite) as showing, trio.fail_after(30):
                await until(partial(shows_buttons, board))
                await tap(board, place, what)
                assert await showing.choice() == choice
            await until(lambda: not shows_buttons(board))


async def test_only_holding_yes_approves_and_never_a_stray_touch(running, board, monkeypatch):
    done = []

    @tool(effect=Effect.OUTSIDE, risky=True)
    async def unlock() -> str:
        """Unlock the door."""
        done.append(True)
        return "Unlocked."

    async with running(tools=[unlock]) as assistant:
        assistant.model.will([ToolCall("unlock", {})])
        await assistant.typed.ask("Unlock the door.")
        await until(partial(shows_buttons, board))
        with monkeypatch.context() as patch:
            patch.setattr(buttons, "HOLD_SECONDS", 600)  # However slow this machine's tap.
            for place in (FACE, YES, YES):
                await tap(board, place)
        with board.pressing(FINGER, *FACE):
            await trio.sleep(buttons.HOLD_SECONDS + 0.2)
        await tap(board, what=BOOT)
        assert assistant.status.confirmations
        assert not done
        with board.pressing(FINGER, *YES):
            await until(lambda: done)


async def test_a_finger_that_was_down_before_an_approval_came_does_not_answer_it(running, board):
    first, second = (Card("approval", t, choices=("Once", "Always", "No")) for t in ("A", "B"))
    async with running() as assistant:
        with board.pressing(FINGER, *YES):
            await until(lambda: assistant.state == "listening")
            with assistant.host.show(first) as showing, trio.move_on_after(1.3) as waited:
                await showing.choice()
        assert waited.cancelled_caught
        await tap(board, what=CIRCLE)
        await until(lambda: not shows_buttons(board))
        with assistant.host.show(second) as showing, trio.fail_after(30):
            await until(partial(shows_buttons, board))
            with board.pressing(FINGER, *YES):
                assert await showing.choice() == "Once"


async def test_no_software_overrides_the_mute_button_and_no_replug_unmutes(running, board):
    async with running() as assistant:
        board.set_mute(True)
        await until(lambda: assistant.status.muted)
        with pytest.raises(ConflictError, match="mute button"):
            await assistant.controls.mute(False)
        board.set_mute(False)
        await until(lambda: not assistant.status.muted)

        board.set_mute(True)
        await until(lambda: assistant.status.muted)
        board.unplug()
        await until(lambda: not assistant.named("box")[-1]["connected"])
        board.plug_in()
        await until(lambda: shows(board, Scene("muted", muted=True)))
        await tap(board)
        assert assistant.status.muted
        await assistant.controls.mute(False)
        assert not assistant.status.muted


async def test_a_spoken_theme_reaches_the_screen_and_the_boards_flash(running, board):
    async with running() as assistant:
        await assistant.typed.ask("Use the pixel theme.")
        await until(lambda: shows(board, Scene(time=time.time()), "pixel"))
        await until(lambda: board.theme() == "pixel")


async def test_it_goes_dark_at_night_until_it_is_touched(running, board, monkeypatch):
    monkeypatch.setattr(backlight, "DIM_AFTER_SECONDS", 0)
    start, end = (f"{datetime.now() + timedelta(hours=hours):%H:%M}" for hours in (-1, 1))
    async with running(f"box.dark_from={start}", f"box.dark_until={end}"):
        await until(lambda: board.lcd.backlight == 0)
        monkeypatch.setattr(backlight, "DIM_AFTER_SECONDS", 30)
        await tap(board)
        await until(lambda: board.lcd.backlight > 0.5)
