"""A private PipeWire with two microphones and two speakers, and no sound card.

It runs from the packages that scripts/test unpacks, because Debian will not install PipeWire's
ALSA plugin beside PulseAudio.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PREFIX = Path(sys.prefix) / "pipewire" / "usr"
DEVICES = {
    "laptop-microphone": "Audio/Source/Virtual",
    "desk-microphone": "Audio/Source/Virtual",
    "laptop-speaker": "Audio/Sink",
    "desk-speaker": "Audio/Sink",
}
MODULES = "protocol-native client-node adapter metadata link-factory access session-manager"


def _server_settings():
    clock = {"factory.name": "support.node.driver", "node.name": "clock", "priority.driver": 1}
    return {
        "context.properties": {"core.daemon": True, "core.name": "pipewire-0"},
        "context.spa-libs": {
            "audio.convert.*": "audioconvert/libspa-audioconvert",
            "support.*": "support/libspa-support",
        },
        "context.modules": [
            {"name": f"libpipewire-module-{name}"}
            for name in ["spa-node-factory", "client-device", *MODULES.split()]
        ],
        "context.objects": [{"factory": "spa-node-factory", "args": clock}],
    }


class PipeWire:
    def __init__(self, folder):
        (libraries,) = PREFIX.glob("lib/*-linux-*")
        (folder / "server.conf").write_text(json.dumps(_server_settings()))
        (folder / "alsa.conf").write_text(
            f'pcm_type.pipewire.lib "{libraries}/alsa-lib/libasound_module_pcm_pipewire.so"\n'
            + (PREFIX / "share/alsa/alsa.conf.d/99-pipewire-default.conf").read_text()
        )
        # The session manager must leave this machine's own cards and cameras alone.
        policy = shutil.copytree(PREFIX / "share/wireplumber", folder / "wireplumber")
        for monitor in policy.glob("scripts/monitors/*.lua"):
            monitor.write_text("")
        for bluetooth in policy.glob("bluetooth.lua.d/9*"):
            bluetooth.unlink()
        for main in policy.glob("main.lua.d"):  # Before 0.5, these two need a session bus.
            (main / "60-no-bus.lua").write_text(
                'alsa_monitor.properties["alsa.reserve"] = false\n'
                'default_access.properties["enable-flatpak-portal"] = false\n'
            )
        self.env = {
            "XDG_RUNTIME_DIR": str(folder),
            "PIPEWIRE_RUNTIME_DIR": str(folder),
            "PULSE_RUNTIME_PATH": f"{folder}/pulse",
            "PULSE_SERVER": f"unix:{folder}/pulse/native",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/bus",
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf",
            "LD_LIBRARY_PATH": str(libraries),
            "SPA_PLUGIN_DIR": f"{libraries}/spa-0.2",
            "PIPEWIRE_MODULE_DIR": f"{libraries}/pipewire-0.3",
            "PIPEWIRE_CONFIG_DIR": f"{PREFIX}/share/pipewire",
        }
        self._servers_env = {
            **os.environ,
            **self.env,
            "XDG_STATE_HOME": str(folder),
            "XDG_CONFIG_HOME": str(folder),
            "WIREPLUMBER_CONFIG_DIR": str(policy),
            "WIREPLUMBER_DATA_DIR": str(policy),
            "WIREPLUMBER_MODULE_DIR": str(next(libraries.glob("wireplumber-*"))),
        }

    @contextmanager
    def running(self, program, *arguments, **options):
        command = [PREFIX / "bin" / program, *map(str, arguments)]
        with subprocess.Popen(command, env=self._servers_env, **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, program, *arguments):
        found = shutil.which(program, path=f"{PREFIX}/bin{os.pathsep}{os.environ['PATH']}")
        command = [found, *arguments]
        return subprocess.run(
            command, env=self._servers_env, capture_output=True, text=True, timeout=20
        ).stdout

    def linked(self):
        """The devices that a stream is joined to, by PipeWire's own account."""
        links = self.run("pw-link", "--links")
        return {name for name in DEVICES if f"{name}:" in links}


def wait_until(condition):
    deadline = time.monotonic() + 15
    while not condition():
        assert time.monotonic() < deadline, "PipeWire did not get there."
        time.sleep(0.05)


@contextmanager
def open_pipewire():
    with TemporaryDirectory(prefix="pipewire-") as name, ExitStack() as stack:
        server = PipeWire(folder := Path(name))
        stack.enter_context(server.running("pipewire", "-c", folder / "server.conf"))
        wait_until((folder / "pipewire-0").exists)
        stack.enter_context(server.running("wireplumber"))
        stack.enter_context(server.running("pipewire-pulse"))
        wait_until(lambda: server.run("pactl", "info"))
        for device, kind in DEVICES.items():
            priority = 2000 if device.startswith("laptop") else 1000
            server.run(
                *("pactl", "load-module", "module-null-sink", f"sink_name={device}"),
                *(f"media.class={kind}", f"priority.session={priority}"),
                f"sink_properties=device.description={device.title()}",
            )
        wait_until(lambda: server.run("pactl", "info").count(": laptop-") == 2)
        yield server
