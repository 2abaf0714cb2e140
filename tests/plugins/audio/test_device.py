from unittest.mock import AsyncMock

import numpy as np
import pytest
import trio

from roomtone import Audio, events
from roomtone_plugins.audio import sound_server as server
from roomtone_plugins.audio.device import PortAudioDevice
from roomtone_plugins.audio.sound_server import Route, Wanted

pytestmark = pytest.mark.real


@pytest.fixture
def just_before_watching(monkeypatch):
    """Runs a change once, when the streams are open and the server's events not yet followed."""
    changes, watch = [], server.watch

    async def late_watch(*callbacks):
        if changes:
            changes.pop()()
            await trio.sleep(1)  # Until the server has nothing more to say of it.
        await watch(*callbacks)

    monkeypatch.setattr(server, "watch", late_watch)
    return changes.append


async def run_until(kind):
    reported, reports = trio.open_memory_channel(100)
    with trio.fail_after(30):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(PortAudioDevice(Wanted(), reported.send_nowait).run)
            while not isinstance(event := await reports.receive(), kind):
                pass
            nursery.cancel_scope.cancel()
    return event


async def test_a_microphone_plugged_in_as_the_streams_open_is_found(
    room_here, just_before_watching
):
    room_here.unplug_microphone()
    just_before_watching(room_here.plug_in_microphone)
    assert (await run_until(events.MicRecovered)).reason.startswith("Opened")


async def test_a_microphone_pulled_out_as_the_streams_open_is_reported(
    room_here, just_before_watching
):
    just_before_watching(room_here.unplug_microphone)
    assert "own monitor" in (await run_until(events.MicLost)).reason


async def test_a_reply_is_not_lost_while_the_devices_are_opened_afresh(
    room_here, just_before_watching, monkeypatch
):
    device, reopening, plan = PortAudioDevice(Wanted(), lambda _: None), trio.Event(), server.plan
    tone = Audio(0.3 * np.sin(np.arange(8000, dtype=np.float32) / 5))

    async def noted_plan(wanted):
        if device.tried.is_set() and device._link is None:
            reopening.set()
        return await plan(wanted)

    monkeypatch.setattr(server, "plan", noted_plan)
    just_before_watching(room_here.unplug_microphone)
    with trio.fail_after(30):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(device.run)
            await reopening.wait()
            began = room_here.now
            await device.write(tone)
            await device.drain()
            await trio.to_thread.run_sync(room_here.wait_for_sound, began)
            nursery.cancel_scope.cancel()


async def test_devices_opened_while_the_server_could_not_answer_are_not_announced(
    room_here, monkeypatch
):
    unanswered, plan = [Route("", "", "audio")], server.plan

    async def plan_after_a_freeze(wanted):
        return unanswered.pop() if unanswered else await plan(wanted)

    monkeypatch.setattr(server, "plan", plan_after_a_freeze)
    monkeypatch.setattr(server, "records_own_speaker", (routes := AsyncMock(return_value=False)))
    device = PortAudioDevice(Wanted(), lambda _: None)
    with trio.fail_after(30):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(device.run)
            await device.tried.wait()
            nursery.cancel_scope.cancel()
    assert routes.await_args_list[0].args[1].env["PULSE_SINK"] == "speaker"
