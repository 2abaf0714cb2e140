"""A call through a real Janus and its own demo page. Prints what crossed, as JSON.

It makes network interfaces and starts a server, so run it only under `unshare --net`.
"""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from shutil import which

import numpy as np
import psutil
import trio

from roomtone import Audio
from roomtone_bridge import THEMES
from roomtone_plugins.meet import face
from roomtone_plugins.meet.browser import open_tab
from roomtone_plugins.meet.chrome import Chrome
from roomtone_plugins.meet.landmarks import Landmarks
from tests.plugins.meet.standin import PATIENCE, Files, far_end, serving, until

DEMOS = Path("/usr/share/janus/demos")
PITCH = 620
SETTINGS = (
    b'var server = "http://127.0.0.1:8088/janus", iceServers = [], token = null, apisecret = null;'
)
# Janus gathers no candidates on lo. No IPv6 addresses: they come a second or two late, and on any
# new address Chromium aborts what it is loading.
NETWORK = """link set lo up
link add v0 type veth peer name v1
link set v0 addrgenmode none
link set v1 addrgenmode none
address add 127.1.0.1/32 dev v0
link set v0 up
link set v1 up
"""


class Demos(Files):
    def do_GET(self):
        if self.path != "/settings.js":
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(SETTINGS)


@contextmanager
def janus(folder):
    (libraries,) = Path("/usr/lib").glob("*/janus")
    for kind, name in {"plugins": "videoroom", "transports": "http"}.items():
        (folder / kind).mkdir()
        (folder / kind / f"libjanus_{name}.so").symlink_to(libraries / kind / f"libjanus_{name}.so")
    files = {
        "janus": f'general: {{ plugins_folder = "{folder}/plugins"; '
        f'transports_folder = "{folder}/transports"; }}\n'
        'nat: { ice_lite = true; ignore_mdns = true; ice_enforce_list = "v0"; }',
        "janus.transport.http": 'general: { http = true; port = 8088; ip = "127.0.0.1"; '
        'base_path = "/janus"; }',
        "janus.plugin.videoroom": "room-1234: { publishers = 6; bitrate = 512000; }",
    }
    for name, text in files.items():
        (folder / f"{name}.jcfg").write_text(text)
    with subprocess.Popen(["janus", "-F", folder], stdout=sys.stderr) as server:
        try:
            until(lambda: any(each.laddr.port == 8088 for each in psutil.net_connections("tcp")))
            yield
        finally:
            server.kill()


async def attend(url, folder, heard):
    """Until cancelled: join by the demo's own controls, hum, and note the loudest that it hears."""
    marks = Landmarks.load(folder).model_copy(update={"name_field": "#username"})
    chrome, pictures = Chrome(which("chromium"), folder / "profile"), face.drawn(THEMES["default"])
    hum = Audio(0.3 * np.sin(np.arange(8000, dtype=np.float32) * 2 * np.pi * PITCH / 16000))
    async with open_tab(chrome, marks, pictures, offline=True) as tab:
        await tab.go(url)
        while True:
            view = await tab.look()
            if view.name == "":
                await tab.enter_name("jarvis")
            elif control := view.control(["Start", "Join the room"]):
                await tab.press(control)
            await trio.sleep(await tab.play(hum) + 0.6)
            heard.append(float(np.abs((await tab.hear()).samples).max(initial=0)))


def loud_seconds(sound):
    return np.count_nonzero(np.abs(sound.samples) > 0.02) / sound.rate


def observe(url, heard):
    """The other participant has no bridge, and Chromium's test device, which beeps."""
    with far_end(url) as far:
        far.page.click("#start")
        far.page.fill("#username", "ada")
        far.page.click("#register")
        mouths = []
        until(lambda: far.loud_at and max(heard, default=0) > 0.02)
        until(lambda: mouths.extend(far.take_mouths()) or np.ptp(mouths or 0) > 0.15)
        # The first sound may be the last instant of a hum, too short to have a pitch.
        pieces = []
        until(lambda: pieces.append(far.take_sound()) or sum(map(loud_seconds, pieces)) > 1)
    sound = Audio.joined(pieces)
    pitch = np.argmax(np.abs(np.fft.rfft(sound.samples))) / sound.seconds
    return {"pitch": pitch, "mouth": np.ptp(mouths), "heard": max(heard)}


async def call(url, folder):
    heard = []
    with trio.fail_after(2 * PATIENCE):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(attend, url, folder, heard)
            print(json.dumps(await trio.to_thread.run_sync(observe, url, heard)))
            nursery.cancel_scope.cancel()


if __name__ == "__main__":
    addressed = [
        name
        for name, all_ in psutil.net_if_addrs().items()
        for a in all_
        if a.family == socket.AF_INET
    ]
    assert not addressed, "This is not a new network namespace."
    subprocess.run(["ip", "-batch", "-"], input=NETWORK, text=True, check=True)
    folder = Path(sys.argv[1])
    with janus(folder), serving(Demos, DEMOS) as pages:
        trio.run(call, f"{pages.url}/videoroomtest.html", folder)
