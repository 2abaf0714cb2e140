"""Against the real PipeWire, whose defaults are the laptop's devices."""

import wave
from pathlib import Path

import numpy as np
import pytest
import trio

from roomtone import SAMPLE_RATE, Audio, RoomtoneError
from roomtone_plugins.audio import sound_server
from roomtone_plugins.audio.checks import DeviceChecks
from roomtone_plugins.audio.link import open_link
from roomtone_plugins.audio.sound_server import Wanted
from tests.rigs.pipewire import PREFIX, open_pipewire, wait_until

pytestmark = pytest.mark.real

TONE = Audio(0.3 * np.sin(np.arange(SAMPLE_RATE, dtype=np.float32) / 4))


@pytest.fixture
def pipewire(require, monkeypatch):
    require(PREFIX / "bin/pipewire")
    with open_pipewire() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


async def test_the_chosen_microphone_and_speaker_are_the_ones_used(pipewire, tmp_path):
    with wave.open(str(file := tmp_path / "tone.wav"), "wb") as wav:
        wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        wav.writeframes(TONE.to_pcm16() * 30)
    captures = []
    async with open_link(await sound_server.plan(Wanted("Desk", "desk")), captures.append) as link:
        await link.start()
        for _ in range(2):  # The speaker's stream stops when idle, and must come back to its place.
            await link.write(TONE)
            await link.drain()
            assert pipewire.linked() == {"desk-microphone", "desk-speaker"}
            link._worker.post("run_speaker", False)
            link._rests_at = None
        assert not any(capture.heard.any() for capture in captures)
        with pipewire.running("pw-play", "--target=0", file), trio.fail_after(15):
            wait_until(lambda: "pw-play" in pipewire.run("pw-link", "--output"))
            pipewire.run("pw-link", "pw-play:output_MONO", "desk-microphone:input_FL")
            while not captures or captures[-1].heard.max() < 0.05:  # noqa: ASYNC110
                await trio.sleep(0.05)


@pytest.mark.parametrize(("chosen", "used"), [("desk", "Desk"), ("", "Laptop")])
async def test_doctor_names_the_devices_that_are_really_in_use(pipewire, chosen, used):
    checks = DeviceChecks(Wanted(chosen, chosen))
    assert (await checks.check_speaker()).startswith(f"{used}-Speaker")
    with pytest.raises(RoomtoneError, match=f"{used}-Microphone.* is silent"):
        await checks.check_microphone()


async def test_they_are_used_even_if_alsas_default_does_not_lead_to_the_server(pipewire):
    settings = Path(pipewire.env["ALSA_CONFIG_PATH"])
    await trio.Path(settings).write_text("pcm.!default { type null }\npcm.pulse { type pulse }\n")
    assert (await DeviceChecks(Wanted("desk", "desk")).check_speaker()).startswith("Desk-Speaker")
    await trio.Path(settings).write_text("pcm.!default { type null }\n")
    with pytest.raises(RoomtoneError, match="desk-speaker is not in use"):
        await DeviceChecks(Wanted("desk", "desk")).check_speaker()


async def test_a_stream_on_the_speakers_own_monitor_is_noticed(pipewire):
    route = await sound_server.plan(Wanted("desk-speaker.monitor", "desk"))
    async with open_link(route) as link:
        await link.start()
        assert await sound_server.records_own_speaker(link.opened.pid, route)
