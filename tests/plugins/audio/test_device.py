import pytest
import trio

from roomtone import events
from roomtone_plugins.audio import sound_server as server
from roomtone_plugins.audio.device import PortAudioDevice
from roomtone_plugins.audio.sound_server import Wanted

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
