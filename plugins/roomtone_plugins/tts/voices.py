"""Which Piper voices there are, and the setting that chooses one."""

import re
from pathlib import Path

from pydantic import Field, ValidationInfo, field_validator

from roomtone import Settings

VOICES = {
    "en_US-ljspeech-medium": "American, female",
    "en_US-kristin-medium": "American, female",
    "en_US-john-medium": "American, male",
    "en_US-norman-medium": "American, male",
    "en_US-bryce-medium": "American, male",
    "en_GB-cori-medium": "British, female",
    "en_GB-alba-medium": "Scottish, female",
    "en_GB-northern_english_male-medium": "British, male",
}
"""A choice from rhasspy/piper-voices. Any other name from there works too."""
NAME = re.compile(r"([a-z]{2,3})[_-]([a-z]{2})-(\w+)-(x_low|low|medium|high)", re.IGNORECASE)


def is_voice_file(voice: str) -> bool:
    file = Path(voice).expanduser()
    return file.is_file() and Path(f"{file}.json").is_file()


def advice() -> str:
    choices = ", ".join(f"{name} ({sound})" for name, sound in VOICES.items())
    return f"Choose from {choices}, or give an .onnx file with its .onnx.json beside it"


class TtsSettings(Settings):
    provider: str = "piper"
    """Which engine speaks, or `none`."""
    voice: str = "en_US-ljspeech-medium"
    """One that `roomtone voices` lists, or an .onnx file with its .onnx.json beside it."""
    speed: float = Field(1, ge=0.5, le=2)
    """How fast Piper speaks, from 0.5 to 2."""

    @field_validator("voice")
    @classmethod
    def _exists(cls, voice: str, info: ValidationInfo) -> str:
        # A file that has gone since it was saved costs the voice, and must not stop the rest.
        if info.context == "saving" and not (NAME.fullmatch(voice) or is_voice_file(voice)):
            raise ValueError(f"there is no such voice. {advice()}")
        return voice
