"""Installs Home Assistant once, with a Python of its own. Needs micromamba."""

import subprocess
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

VERSION = "2026.12.3"  # The launcher uses internal functions, which change between releases.
FOR_ASSIST = ("gazetteer-matcher", "hassil", "home-assistant-intents", "ifaddr")

FOLDER = user_cache_path("roomtone-tests") / f"home-assistant-{VERSION}"
PYTHON = FOLDER / "bin" / "python"
FINISHED = Path(FOLDER, "finished")


def run(*command):
    subprocess.run(command, check=True)


def install():
    FOLDER.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{FOLDER}.lock"):
        if FINISHED.exists():
            return
        create = ("micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge")
        run(*create, "--prefix", FOLDER, "python=3.14", "pip")
        pip = (PYTHON, "-m", "pip", "install", "--quiet", "--no-compile")
        run(*pip, f"homeassistant=={VERSION}")
        (pins,) = FOLDER.glob("lib/python3.14/site-packages/homeassistant/package_constraints.txt")
        run(*pip, "--constraint", pins, *FOR_ASSIST)
        FINISHED.touch()


if __name__ == "__main__":
    install()
