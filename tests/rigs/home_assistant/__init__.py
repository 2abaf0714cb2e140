"""A real Home Assistant on loopback, with the demonstration house that `launcher.py` describes."""

import json
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.rigs.home_assistant.install import PYTHON, install
from tests.rigs.servers import refusing

START_SECONDS = 240


@dataclass
class HomeAssistant:
    url: str
    token: str
    """An administrator's."""
    user_token: str
    http: httpx.Client

    def states(self):
        return {each["entity_id"]: each for each in self._rest("GET", "states")}

    def entity(self, entity):
        return self._rest("GET", f"states/{entity}")

    def state(self, entity):
        return self.entity(entity)["state"]

    def attribute(self, entity, name):
        return self.entity(entity)["attributes"].get(name)

    def call(self, service, entity, **data):
        """As in `call("light.turn_on", "light.bed_light", brightness=9)`."""
        path = f"services/{service.replace('.', '/')}"
        self._rest("POST", path, json={"entity_id": entity, **data})

    def _rest(self, method, path, **options):
        return self.http.request(method, path, **options).raise_for_status().json()


@contextmanager
def home_assistant(extra_lights=0):
    """A fresh house. It takes some seconds to start, so share one within a module.

    The first use installs it, so call `require("micromamba")` first.
    """
    install()
    with refusing() as url:
        port = url.rpartition(":")[2]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "output").open("w") as output:
        launcher, tokens = Path(__file__).with_name("launcher.py"), Path(folder, "tokens.json")
        command = [PYTHON, "-I", launcher, folder, port, str(extra_lights)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output) as run:
            try:
                deadline = time.monotonic() + START_SECONDS
                while not tokens.exists():
                    if run.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(Path(output.name).read_text()[-4000:])
                    time.sleep(0.1)
                token, user_token = json.loads(tokens.read_text())
                headers = {"Authorization": f"Bearer {token}"}
                with httpx.Client(
                    base_url=f"{url}/api/", headers=headers, timeout=30, trust_env=False
                ) as http:
                    yield HomeAssistant(url, token, user_token, http)
            finally:
                run.kill()
