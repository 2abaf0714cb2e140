"""A page that behaves as Meet is known to, on loopback, and a second browser to call it with.

`python -m tests.plugins.meet.standin` serves it, and turns each typed line, `Name: words`,
into captions.
"""

import base64
import json
import queue
import shutil
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright

from roomtone import Audio

HERE = Path(__file__).parent
PATIENCE = 90
PACE = (0.4, 0.5, 1.1)
"""The seconds between updates of a caption, as seen in a live call."""
FLAGS = [
    "--allow-loopback-in-peer-connection",
    "--autoplay-policy=no-user-gesture-required",
    "--use-fake-device-for-media-stream",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def until(condition, within=PATIENCE):
    deadline = time.monotonic() + within
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class _Handler(Files):
    def end_headers(self):
        policy = "default-src 'self'; require-trusted-types-for 'script'"
        self.send_header("Content-Security-Policy", policy)
        super().end_headers()

    def do_GET(self):
        if not self.path.startswith("/mail/"):
            return super().do_GET()
        message = []
        with suppress(queue.Empty):
            message = self._box.get(timeout=1)
        return self._answer(message)

    def do_POST(self):
        self._box.put(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        self._answer([])

    @property
    def _box(self):
        return self.server.boxes[self.path.removeprefix("/mail/")]

    def _answer(self, message):
        with suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(message).encode())


@contextmanager
def serving(handler, folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class StandIn:
    def __init__(self, server):
        self.url = server.url
        self._boxes = server.boxes = defaultdict(queue.Queue)
        self._row = "", ""

    def order(self, *message):
        self._boxes["meet"].put(message)

    def reported(self, name):
        return [value for kind, value in list(self._boxes["test"].queue) if kind == name]

    def caption(self, speaker, text):
        """The speaker's row grows, or a new one begins. Then its looks, and its element, change."""
        grows = self._row[0] == speaker
        text = f"{self._row[1]} {text}" if grows else text
        self._row = speaker, text
        self.order("caption", speaker, text.lower(), "rewrite" if grows else "new")
        self.order("caption", speaker, text.upper(), "rewrite")
        self.order("caption", speaker, text, "copy")

    def speak(self, speaker, text):
        """A new row, which grows by a word at a time at Meet's pace."""
        words, self._row = text.split(), (speaker, text)
        self.order("caption", speaker, words[0], "new")
        for length, gap in zip(range(2, len(words) + 1), cycle(PACE)):
            time.sleep(gap)
            self.order("caption", speaker, " ".join(words[:length]), "rewrite")


@contextmanager
def stand_in():
    with serving(_Handler, HERE) as server:
        yield StandIn(server)


class FarEnd:
    def __init__(self, page):
        self.page = page

    def speak(self, audio):
        self.page.evaluate("([s, r]) => speak(s, r)", [audio.samples.tolist(), audio.rate])

    def take_sound(self):
        sound, rate = self.page.evaluate("() => [probe.takeSound(), probe.rate]")
        return Audio.from_pcm16(base64.b64decode(sound), rate)

    def take_mouths(self):
        return self.page.evaluate("() => probe.mouths.splice(0)")

    @property
    def loud_at(self):
        return self.page.evaluate("() => probe.loudAt") / 1000

    def wait_for_silence(self, lasting=1):
        until(lambda: time.time() - self.loud_at > lasting)


@contextmanager
def far_end(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(permissions=["microphone", "camera"])
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(path=HERE / "probe.js")
        page.goto(url)
        yield FarEnd(page)
        browser.close()
