"""Puts clips through `roomtone replay`, in one process for each core."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from roomtone import SAMPLE_RATE, Audio
from roomtone.audio.files import write_wav


def replay(clips, *settings, plugin=None):
    """The events of each clip."""
    with tempfile.TemporaryDirectory() as home:
        if plugin:
            Path(home, "plugins").mkdir()
            shutil.copy(plugin, Path(home, "plugins"))
        files = [Path(home, f"{index}.wav") for index in range(len(clips))]
        for file, samples in zip(files, clips, strict=True):
            write_wav(file, [Audio(samples)], SAMPLE_RATE)
        settings = ("llm.provider=none", "tts.provider=none", "log.overheard=true", *settings)

        def run(share):
            return subprocess.check_output(
                [sys.executable, "-m", "roomtone", "replay", "--json", *share]
                + [f"--set={setting}" for setting in settings],
                env={**os.environ, "ROOMTONE_HOME": home, "OMP_NUM_THREADS": "1"},
            )

        cores = min(os.cpu_count(), len(files))
        with ThreadPoolExecutor(cores) as pool:
            output = b"".join(pool.map(run, (files[core::cores] for core in range(cores))))
    events = [json.loads(line) for line in output.splitlines()]
    return [[event for event in events if event.get("file") == str(file)] for file in files]


def texts(events, name):
    return [event.get("text", "") for event in events if event["event"] == name]
