import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte
import pytest

from roomtone.testing import VirtualRoom, serve_http
from tests.rigs.servers import chat_answer

pytestmark = pytest.mark.real
STORY = "The keeper climbed the stairs, lit the lamp and watched the ships go by. " * 5


class Terminal:
    def __init__(self, *settings, env={}):  # noqa: B006
        self.keyboard, self.device = pty.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
        self.modes = termios.tcgetattr(self.device)
        self.screen = pyte.Screen(100, 30)
        self._stream = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "roomtone",
                *(f"--set={s}" for s in ("server.port=0", *settings)),
            ],
            env={**os.environ, "TERM": "xterm", **env},
            start_new_session=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.device),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def read(self, seconds):
        while select.select([self.keyboard], [], [], seconds)[0]:
            self._stream.feed(os.read(self.keyboard, 1 << 16))
            seconds = 0

    def wait_for(self, text):
        deadline = time.monotonic() + 60
        while text not in self.text:
            assert time.monotonic() < deadline, self.text
            self.read(0.1)


def test_escape_stops_speech_arrows_do_not_and_the_next_request_works(sound_server, lines):
    with VirtualRoom() as room, serve_http(chat_answer(STORY)) as model:
        settings = ["llm.provider=openai", f"llm.base_url={model.url}"]
        with Terminal(*settings, env=room.env) as terminal:
            terminal.wait_for("Say \u201cJarvis\u201d")
            terminal.type("tell me a story\r")
            terminal.wait_for("Speaking")
            terminal.type("\x1b[A\x1b[B\x1bOC\x1b[1;5D\x1bx")
            room.wait_for_sound(room.now + 1, timeout=5)
            terminal.type("\x1b")
            terminal.wait_for("\u2026")
            assert room.wait_for_silence(pressed := room.now, lasting=2) < pressed + 3
            room.say(lines["time"])
            terminal.wait_for("Jarvis  It's")


@pytest.mark.parametrize("ending", ["\x03", "\x04", signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored_on_every_exit(ending):
    with Terminal(
        *(f"{part}.provider=none" for part in ("audio", "stt", "tts", "llm"))
    ) as terminal:
        terminal.wait_for("or type here")
        assert termios.tcgetattr(terminal.device) != terminal.modes
        terminal.type(ending) if isinstance(ending, str) else terminal.process.send_signal(ending)
        assert terminal.process.wait(20) == 0
        terminal.read(0.1)
        assert termios.tcgetattr(terminal.device) == terminal.modes
        assert not terminal.screen.cursor.hidden


def test_with_no_microphone_it_says_so_takes_typing_and_keeps_looking(sound_server):
    with VirtualRoom() as room:
        room.kill_server()
        with Terminal("llm.provider=none", env=room.env) as terminal:
            terminal.wait_for("Cannot hear")
            terminal.type("set a timer for two minutes\r")
            terminal.wait_for("Timer set for 2 minutes.")
            room.start_server()
            terminal.wait_for("Say \u201cJarvis\u201d")
