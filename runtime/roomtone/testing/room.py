"""A room with a real sound server in it and no sound card."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from roomtone.audio import acoustics
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.errors import RoomtoneError
from roomtone.testing.air import BLOCK, Air

_AUDIBLE = 0.005
_ALSA = "pcm.!default { type pulse }\nctl.!default { type pulse }\n"


def _echo_path(response: Audio | None) -> Samples:
    return response.resampled(SAMPLE_RATE).samples if response else acoustics.synthetic_response()


class VirtualRoom:
    """A private PulseAudio with one speaker and one microphone. Linux only.

    A program started with `env` hears `say`, the noise, and its own speaker through the room's
    `response` at a gain of `echo_db` (None for no echo). The microphone's clock runs `drift_ppm`
    fast. All times are seconds on the speaker's clock, so they compare exactly.
    """

    def __init__(
        self,
        *,
        echo_db: float | None = None,
        response: Audio | None = None,
        noise: Audio | None = None,
        drift_ppm: float = 0,
    ) -> None:
        self._air = Air(
            echo_db,
            _echo_path(response),
            noise.resampled(SAMPLE_RATE).samples if noise else acoustics.hiss(5 * SAMPLE_RATE, -65),
            drift_ppm,
        )
        self._played: list[Samples] = []
        self._server: subprocess.Popen[bytes] | None = None
        self._microphone: int | None = None
        self._plugging = threading.Lock()
        self._name, self._sink, self._source = "Room", "speaker", "microphone"
        self._leaks_in: list[tuple[deque[Samples], Air]] = []
        self._leaks_out: list[deque[Samples]] = []

    def __enter__(self) -> Self:
        if not shutil.which("pulseaudio"):
            raise RoomtoneError(
                "A virtual room needs pulseaudio, pulseaudio-utils and libasound2-plugins."
            )
        self._folder = Path(tempfile.mkdtemp(prefix="room-"))
        (self._folder / "alsa.conf").write_text(_ALSA)
        (self._folder / "client.conf").write_text("autospawn = no\n")
        try:
            self.start_server()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill_server()
        shutil.rmtree(self._folder)

    @property
    def env(self) -> dict[str, str]:
        """Variables that put a program in this room."""
        return {
            "PULSE_SERVER": f"unix:{self._folder}/socket",
            "PULSE_CLIENTCONFIG": f"{self._folder}/client.conf",
            "ALSA_CONFIG_PATH": f"{self._folder}/alsa.conf",
        }

    @property
    def now(self) -> float:
        return len(self._played) * BLOCK / SAMPLE_RATE

    def set_echo(self, echo_db: float | None) -> None:
        """Turn the speaker up or down."""
        self._air.set_echo(echo_db)

    @contextmanager
    def adjoining(self, name: str, **options: Any) -> Iterator["VirtualRoom"]:
        """Another room on this sound server, with the devices NAME-Microphone and NAME-Speaker."""
        room = VirtualRoom(**options)
        try:
            room.open_beside(self._folder, name)
            yield room
        finally:
            room.kill_server()

    def open_beside(self, folder: Path, name: str) -> None:
        """For `adjoining`: put this room's devices on the sound server in that folder."""
        self._folder, self._name = folder, name
        self._sink, self._source = f"{name}-speaker", f"{name}-microphone"
        for module in (self._speaker_module, self._microphone_module):
            self._control("load-module", *module.split())
        self._start_air()

    def overhear(self, other: "VirtualRoom", gain_db: float, response: Audio | None = None) -> None:
        """From now on, the other room's speaker reaches this microphone too."""
        air = Air(gain_db, _echo_path(response), np.zeros(1, np.float32))
        self._leaks_in.append((other.tap(), air))

    def tap(self) -> deque[Samples]:
        """For `overhear`: a queue that gets each block that the speaker plays from now on."""
        self._leaks_out.append(blocks := deque[Samples](maxlen=50))
        return blocks

    def say(self, audio: Audio) -> float:
        """Start a sound at the microphone, exactly as given. Returns the time when it begins."""
        start = self._air.position + 2 * BLOCK
        self._air.add(audio.resampled(SAMPLE_RATE).samples, start)
        return start / SAMPLE_RATE

    def played(self, since: float = 0) -> Audio:
        """What came out of the speaker."""
        blocks = self._played[round(since * SAMPLE_RATE / BLOCK) :]
        return Audio(np.concatenate([np.zeros(0, np.float32), *blocks]))

    def wait_for_sound(self, since: float, timeout: float = 20) -> float:
        """When the speaker first sounded after `since`."""
        deadline = time.monotonic() + timeout
        while not (loud := np.flatnonzero(np.abs(self.played(since).samples) > _AUDIBLE)).size:
            self._tick(deadline, "The speaker stayed silent.")
        return since + int(loud[0]) / SAMPLE_RATE

    def wait_for_silence(self, since: float, lasting: float = 0.8, timeout: float = 60) -> float:
        """When the speaker's first silence of that length after `since` began."""
        deadline = time.monotonic() + timeout
        while True:
            samples = self.played(since).samples
            edges = np.concatenate(
                ([0], np.flatnonzero(np.abs(samples) > _AUDIBLE), [len(samples)])
            )
            if (gaps := np.flatnonzero(np.diff(edges) >= lasting * SAMPLE_RATE)).size:
                return since + int(edges[gaps[0]]) / SAMPLE_RATE
            self._tick(deadline, "The speaker never fell silent.")

    def start_server(self) -> None:
        folder = self._folder
        (folder / "socket").unlink(missing_ok=True)
        (folder / "microphone").unlink(missing_ok=True)
        modules = [
            self._speaker_module,
            self._microphone_module,
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
        ]
        self._server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
                *(
                    "--disable-shm=yes",
                    "--realtime=no",
                    *(f"--load={module}" for module in modules),
                ),
            ],
            env={
                **os.environ,
                "HOME": str(folder),
                "XDG_RUNTIME_DIR": str(folder),
                "XDG_CONFIG_HOME": str(folder),
            },
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 20
        while not (folder / "socket").exists():
            self._tick(deadline, "PulseAudio did not start.")
        self._start_air()

    def _start_air(self) -> None:
        deadline, monitor = time.monotonic() + 20, f"{self._sink}.monitor"
        self._connect_microphone()
        self._tap = subprocess.Popen(
            [
                "parec",
                "-d",
                monitor,
                "--format=s16le",
                f"--rate={SAMPLE_RATE}",
                "--channels=1",
                "--latency-msec=10",
            ],
            env={**os.environ, **self.env},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=self._carry, daemon=True).start()
        started = self.now
        while self.now == started:
            self._tick(deadline, "PulseAudio's speaker does not run.")
        # A stream follows the default source to a new microphone, unless it was once moved by hand.
        for source in (self._source, monitor):
            self._control("move-source-output", self._tap_number(), source)

    def kill_server(self) -> None:
        if self._server:
            self._server.kill()
            self._server.wait()
            self._server = None
        self._disconnect_microphone()

    def freeze_server(self, frozen: bool = True) -> None:
        assert self._server
        self._server.send_signal(signal.SIGSTOP if frozen else signal.SIGCONT)

    def unplug_microphone(self) -> None:
        self._disconnect_microphone()
        self._control("unload-module", "module-pipe-source")

    def plug_in_microphone(self) -> None:
        self._control("load-module", *self._microphone_module.split())
        self._connect_microphone()

    @property
    def _microphone_module(self) -> str:
        return (
            f"module-pipe-source source_name={self._source} file={self._folder / self._source}"
            f" format=s16le rate={SAMPLE_RATE} channels=1"
            f" source_properties=device.description={self._name}-Microphone"
        )

    @property
    def _speaker_module(self) -> str:
        return (
            f"module-null-sink sink_name={self._sink} rate=48000 channels=2 norewinds=1"
            f" sink_properties=device.description={self._name}-Speaker"
        )

    def _tap_number(self) -> str:
        streams = json.loads(self._control("--format=json", "list", "source-outputs"))
        pid = str(self._tap.pid)
        (tap,) = (s for s in streams if s["properties"].get("application.process.id") == pid)
        return str(tap["index"])

    def _control(self, *arguments: str) -> bytes:
        return subprocess.check_output(["pactl", *arguments], env={**os.environ, **self.env})

    def _connect_microphone(self) -> None:
        self._microphone = os.open(self._folder / self._source, os.O_WRONLY | os.O_NONBLOCK)

    def _disconnect_microphone(self) -> None:
        with self._plugging:
            if self._microphone is not None:
                os.close(self._microphone)
            self._microphone = None

    def _carry(self) -> None:
        """The speaker paces the microphone, so that the echo's delay is steady as in real air."""
        with self._tap as tap:
            assert tap.stdout
            while len(data := tap.stdout.read(2 * BLOCK)) == 2 * BLOCK:
                played = Audio.from_pcm16(data, SAMPLE_RATE).samples
                for blocks in self._leaks_out:
                    blocks.append(played)
                for blocks, air in self._leaks_in:
                    self._air.add(
                        air.carry(blocks.popleft() if blocks else 0 * played), self._air.position
                    )
                heard = Audio(self._air.carry(played)).to_pcm16()
                self._played.append(played)
                with self._plugging, suppress(BlockingIOError, BrokenPipeError):
                    if self._microphone is not None:
                        os.write(self._microphone, heard)

    @staticmethod
    def _tick(deadline: float, complaint: str) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError(complaint)
        time.sleep(0.03)
