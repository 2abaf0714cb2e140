"""Speech and transcription from any server that has OpenAI's audio routes."""

import io
import wave
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

from roomtone import Audio, Host, Providers, Recogniser, Settings, Transcript, Voice, hookimpl
from roomtone_plugins.remote.pcm_stream import PATIENCE_SECONDS, speech

if TYPE_CHECKING:
    from roomtone import WebService

LONGEST_INPUT = 4096


class OpenAiSettings(Settings):
    base_url: str = "https://api.openai.com/v1"
    """The server for speech and transcription. The language model has its own, llm.base_url."""
    key_file: str = ""
    """An owner-only file that holds the key. Otherwise OPENAI_API_KEY is used."""
    speech_model: str = "tts-1"
    """The model that speaks."""
    voice: str = "alloy"
    """The server's name for the voice."""
    transcription_model: str = "gpt-transcribe"
    """The model that transcribes."""


class OpenAiAudio:
    def __init__(self, service: "WebService", settings: OpenAiSettings) -> None:
        self._service = service
        self._settings = settings

    def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        body = {
            "model": self._settings.speech_model,
            "voice": self._settings.voice,
            "input": text[:LONGEST_INPUT],
            "response_format": "pcm",
        }
        return speech(self._service, "audio/speech", json=body)

    async def transcribe(self, audio: Audio, name: str | None) -> Transcript:
        with wave.open(file := io.BytesIO(), "wb") as wav:
            wav.setparams((1, 2, audio.rate, 0, "NONE", ""))
            wav.writeframes(audio.to_pcm16())
        answer = await self._service.json(
            "POST",
            "audio/transcriptions",
            data={"model": self._settings.transcription_model, "response_format": "json"},
            files={"file": ("speech.wav", file.getvalue(), "audio/wav")},
        )
        match answer:
            case {"text": str(text)}:
                return Transcript(text)
        raise self._service.nonsense()


@asynccontextmanager
async def _open(settings: OpenAiSettings) -> AsyncIterator[OpenAiAudio]:
    from roomtone import WebService, read_key

    key = read_key("OPENAI_API_KEY", settings.key_file)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    async with WebService.open(
        "The speech server", settings.base_url, headers, PATIENCE_SECONDS
    ) as service:
        yield OpenAiAudio(service, settings)


@hookimpl
def register_settings() -> type[Settings]:
    return OpenAiSettings


@hookimpl
def register_remote_voice(host: Host) -> Providers[Voice]:
    return {"openai": partial(_open, host.settings(OpenAiSettings))}


@hookimpl
def register_remote_recogniser(host: Host) -> Providers[Recogniser]:
    return {"openai": partial(_open, host.settings(OpenAiSettings))}
