"""Opens the devices for a moment, for `roomtone doctor` and `roomtone setup`."""

import numpy as np
import trio

from roomtone import SAMPLE_RATE, Audio, Capture, RoomtoneError, open_worker
from roomtone_plugins.audio import sound_server
from roomtone_plugins.audio.link import OPENING_SECONDS, STREAMS_WORKER, open_link
from roomtone_plugins.audio.sound_server import Wanted
from roomtone_plugins.audio.streams import SERVER_BRIDGE, Format

SPEAKING_SECONDS = 3
QUIETEST_SPEECH_DB = -40


class DeviceChecks:
    def __init__(self, wanted: Wanted) -> None:
        self._wanted = wanted

    async def microphones(self) -> dict[str, str]:
        return await self._choices("input")

    async def speakers(self) -> dict[str, str]:
        return await self._choices("output")

    async def check_microphone(self) -> str:
        return (await self._record(1))[0]

    async def hear_speech(self) -> str:
        device, peak = await self._record(SPEAKING_SECONDS)
        if (level := round(20 * np.log10(peak))) < QUIETEST_SPEECH_DB:
            raise RoomtoneError(f"{device} reached only {level} dB. Turn it up, or choose another.")
        return f"{device} reached {level} dB."

    async def check_speaker(self, sound: Audio | None = None) -> str:
        route = await sound_server.plan(self._wanted)
        async with open_link(route) as link:
            if isinstance(stream := link.opened.speaker, str):
                raise RoomtoneError(stream)
            await link.start()
            with trio.fail_after(OPENING_SECONDS):  # A stream is routed only once it plays.
                await link.write(sound or Audio.silence(0.2))
                await link.drain()
            return await _describe(link.opened.pid, "sink", route, stream)

    async def play_tone(self) -> str:
        moment = np.linspace(0, 1, SAMPLE_RATE, dtype=np.float32)
        tone = 0.2 * np.sin(np.pi * moment) ** 2 * np.sin(2 * np.pi * 660 * moment)
        return f"Played on {await self.check_speaker(Audio(tone))}."

    async def _record(self, seconds: float) -> tuple[str, float]:
        """Returns the description of the microphone, and the highest sample that it gave."""
        captures: list[Capture] = []
        route = await sound_server.plan(self._wanted)
        async with open_link(route, captures.append) as link:
            if isinstance(stream := link.opened.microphone, str):
                raise RoomtoneError(stream)
            await link.start()
            await trio.sleep(seconds)
            if await sound_server.records_own_speaker(link.opened.pid, route):
                raise RoomtoneError("It is only the speaker's own monitor. Plug a microphone in.")
            device = await _describe(link.opened.pid, "source", route, stream)
        if not (peak := max((np.abs(c.heard).max(initial=0) for c in captures), default=0)):
            raise RoomtoneError(
                f"{device}, is silent. Unmute it, or give this program permission to use it."
            )
        return device, float(peak)

    async def _choices(self, kind: str) -> dict[str, str]:
        names = (await sound_server.plan(Wanted())).names[kind == "output"]
        if not names:
            with trio.move_on_after(OPENING_SECONDS):
                async with open_worker(STREAMS_WORKER, None) as worker:
                    names = await worker.call("names", kind)
        return {"The system's default": ""} | {name: name for name in names}


async def _describe(pid: int, kind: str, route: sound_server.Route, stream: Format) -> str:
    """The device that is really in use, which must be the chosen one."""
    used = await sound_server.in_use(pid, kind)
    wanted = route.env.get(f"PULSE_{kind.upper()}")
    if wanted and (route.microphone if kind == "source" else route.speaker) == SERVER_BRIDGE:
        if used is None:
            raise RoomtoneError(
                f"ALSA does not lead to the sound server, so {wanted} is not in use. "
                "On Debian or Ubuntu: sudo apt install libasound2-plugins"
            )
        if used.name != wanted:
            raise RoomtoneError(
                f"The sound server uses {used.description} in place of {wanted}. "
                "Move Roomtone's stream back in the system's sound settings."
            )
    return f"{used.description if used else stream.name}, {stream.rate} Hz"
