"""Puts clips through `roomtone replay`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from roomtone import SAMPLE_RATE, Audio
from roomtone.audio.files import write_wav


def replay(clips, *settings):
    """The events of each clip."""
    with tempfile.TemporaryDirectory() as home:
        files = [Path(home, f"{index}.wav") for index in range(len(clips))]
        for file, samples in zip(files, clips, strict=True):
            write_wav(file, [Audio(samples)], SAMPLE_RATE)
        settings = ("llm.provider=none", "tts.provider=none", "log.overheard=true", *settings)
        output = subprocess.run(
            [sys.executable, "-m", "roomtone", "replay", "--json", *files]
            + [f"--set={setting}" for setting in settings],
            env={**os.environ, "ROOMTONE_HOME": home},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
    events = [json.loads(line) for line in output.splitlines()]
    return [[event for event in events if event.get("file") == str(file)] for file in files]


def texts(events, name):
    return [event.get("text", "") for event in events if event["event"] == name]
