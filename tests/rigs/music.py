"""A real MPD on loopback with a library of silent tracks, and a real MPRIS player before it."""

import io
import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import av
import numpy as np

from tests.rigs.servers import refusing

SILENT_OUTPUT = 'type "null"\nmixer_type "software"'
_BUS = """<busconfig><type>session</type><listen>unix:path={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


def flac(samples, rate):
    with av.open(file := io.BytesIO(), "w", "flac") as container:
        stream = container.add_stream("flac", rate, layout="mono")
        frame = av.AudioFrame.from_ndarray((32767 * samples).astype("<i2")[None], "s16", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@cache
def _silence():
    return flac(np.zeros(8000 * 120), 8000)


def tagged(tags, sound=None):
    """A FLAC file with a block of these tags after its first, which is 42 bytes long."""
    sound = sound or _silence()
    lines = [f"{name}={value}".encode() for name, value in tags.items()]
    block = bytes(4) + len(lines).to_bytes(4, "little")
    block += b"".join(len(line).to_bytes(4, "little") + line for line in lines)
    return sound[:42] + b"\4" + len(block).to_bytes(3, "big") + block + sound[42:]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Mpd:
    def __init__(self, folder, output, env):
        with refusing() as url:
            self.port = int(url.rpartition(":")[2])
        self.address, self.folder = f"127.0.0.1:{self.port}", folder
        self._env = {**os.environ, **env}
        self._config = (
            f'music_directory "{folder}/music"\nplaylist_directory "{folder}/playlists"\n'
            f'db_file "{folder}/database"\nstate_file "{folder}/state"\nport "{self.port}"\n'
            'bind_to_address "127.0.0.1"\nzeroconf_enabled "no"\n'
            f'audio_output {{\nname "out"\n{output}\n}}\n'
        )

    def start(self, more=""):
        (config := self.folder / "mpd.conf").write_text(self._config + more)
        command = ["mpd", "--no-daemon", config]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=self._env)
        wait_until(self._answers)
        wait_until(lambda: "updating_db" not in self.ask("status"), 120)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def ask(self, *commands):
        lines = "\n".join(["command_list_begin", *commands, "command_list_end", ""])
        with (
            socket.create_connection(("127.0.0.1", self.port)) as link,
            link.makefile("rb") as file,
        ):
            link.sendall(lines.encode())
            file.readline()
            answer = {}
            while not (line := file.readline().decode()).startswith(("OK", "ACK")) and line:
                name, _, value = line.rstrip("\n").partition(": ")
                answer[name] = value
            return answer

    def __getitem__(self, name):
        """Of the status, or of the current song."""
        return self.ask("status", "currentsong").get(name)

    def _answers(self):
        with socket.socket() as link:
            return not link.connect_ex(("127.0.0.1", self.port))


@contextmanager
def mpd(files, playlists={}, output=SILENT_OUTPUT, env={}):  # noqa: B006
    """`files` are pairs of a name and its bytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "playlists").mkdir()
        for file, data in files:
            (path := folder / "music" / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        for title, entries in playlists.items():
            (folder / "playlists" / f"{title}.m3u").write_text("\n".join([*entries, ""]), "utf-8")
        server = Mpd(folder, output, env)
        try:
            server.start()
            yield server
        finally:
            server.stop()


@contextmanager
def _running(*command, env=None):
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=env) as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def session_bus():
    """A private one, which starts no services. Gives its address."""
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "bus.conf")).write_text(_BUS.format(path := Path(folder, "bus")))
        with _running("dbus-daemon", "--nofork", f"--config-file={config}"):
            wait_until(path.exists)
            yield f"unix:path={path}"


def mpris_player(bus, server):
    """mpDris2, which shows that MPD to the desktop."""
    folder = str(server.folder)
    env = {"PATH": os.environ["PATH"], "HOME": folder, "DBUS_SESSION_BUS_ADDRESS": bus}
    env |= {"MPD_HOST": "127.0.0.1", "MPD_PORT": str(server.port)}
    return _running("mpDris2", f"--music-dir={folder}/music", env=env)


def band(seconds):
    """A loud bass line under chords and a cymbal, at 16 kHz."""
    chance, moment = np.random.default_rng(0), np.arange(8000) / 16_000

    def note(pitch):
        overtones = (np.sin(2 * np.pi * pitch * n * moment) / n**2 for n in range(1, 9))
        return sum(overtones) * np.exp(-4 * moment) * np.minimum(1, 200 * moment)

    def beat():
        root, *chord = 55 * 2 ** (chance.choice([0, 3, 5, 7, 10], 4) / 12)
        cymbal = 0.03 * chance.standard_normal(len(moment)) * np.exp(-20 * moment)
        return note(root) + 0.1 * sum(note(8 * pitch) for pitch in chord) + cymbal

    return np.concatenate([beat() for _ in range(2 * seconds)]).astype(np.float32)
