"""Builds ESPHome's voice and API code once, as a program for this machine. Needs micromamba, g++.

Its C++ is under the GPL, so it is taken from its PyPI package, and none of it is kept here.
"""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

VERSION = "2026.10.0"

HERE = Path(__file__).parent
FOLDER = user_cache_path("roomtone-tests") / f"esphome-{VERSION}"
PYTHON = FOLDER / "bin" / "python"
INSTALLED = FOLDER / "finished"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")


def install():
    """The program, which is built again when the rig changes."""
    sources = [HERE / "satellite.yaml", *sorted(HERE.glob("components/*/*.*"))]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    program = FOLDER / f"satellite-{digest[:12]}"
    FOLDER.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{FOLDER}.lock"):
        if not INSTALLED.exists():
            create = ("micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge")
            run(*create, "--prefix", FOLDER, "python=3.14", "pip")
            run(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", f"esphome=={VERSION}")
            INSTALLED.touch()
        if not program.exists():
            with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
                build(Path(folder)).rename(program)
    return program


def build(folder):
    shutil.copy(HERE / "satellite.yaml", folder)
    shutil.copytree(HERE / "components", folder / "components")
    # The audio component's types are needed, and not the ESP32 libraries that it asks for.
    (theirs,) = FOLDER.glob("lib/python3.14/site-packages/esphome/components/audio")
    for name in ("__init__.py", "audio.h", "audio.cpp"):
        shutil.copy(theirs / name, folder / "components" / "audio")
    with (folder / "components" / "audio" / "__init__.py").open("a") as module:
        module.write("\ndel to_code\nCONFIG_SCHEMA = cv.Schema({})\n")
    run(PYTHON, "-m", "esphome", "compile", folder / "satellite.yaml")
    (program,) = (path for path in folder.rglob("program") if path.is_file())
    return program


if __name__ == "__main__":
    install()
