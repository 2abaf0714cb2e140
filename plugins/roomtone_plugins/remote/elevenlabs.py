"""ElevenLabs voices."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from pydantic import Field

from roomtone import Audio, Host, Providers, RoomtoneError, Settings, Voice, hookimpl
from roomtone_plugins.remote.pcm_stream import PATIENCE_SECONDS, RATE, speech

if TYPE_CHECKING:
    from roomtone import WebService

VOICE_SETTINGS = {
    "stability": 0.4,
    "similarity_boost": 0.75,
    "style": 0.35,
    "use_speaker_boost": True,
}


class ElevenLabsSettings(Settings):
    voice: str = "JBFqnCBsd6RMkjVDRZzb"
    """The voice's id."""
    model: str = "eleven_flash_v2_5"
    """The model's id."""
    voice_settings: dict[str, Any] = Field(default_factory=dict)
    """Passed on as they are, over stability 0.4, similarity_boost 0.75, style 0.35 and boost."""
    base_url: str = "https://api.elevenlabs.io"
    """The service's address."""
    key_file: str = ""
    """An owner-only file that holds the key. Otherwise ELEVENLABS_API_KEY is used."""


class ElevenLabsVoice:
    def __init__(self, service: "WebService", settings: ElevenLabsSettings) -> None:
        self._service = service
        self._settings = settings

    def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        settings = self._settings
        return speech(
            self._service,
            f"v1/text-to-speech/{quote(settings.voice, safe='')}/stream",
            params={"output_format": f"pcm_{RATE}"},
            json={
                "text": text,
                "model_id": settings.model,
                "voice_settings": VOICE_SETTINGS | settings.voice_settings,
            },
        )


@hookimpl
def register_settings() -> type[Settings]:
    return ElevenLabsSettings


@hookimpl
def register_remote_voice(host: Host) -> Providers[Voice]:
    settings = host.settings(ElevenLabsSettings)

    @asynccontextmanager
    async def elevenlabs() -> AsyncIterator[Voice]:
        from roomtone import WebService, read_key

        if not (key := read_key("ELEVENLABS_API_KEY", settings.key_file)):
            raise RoomtoneError("ElevenLabs needs ELEVENLABS_API_KEY or elevenlabs.key_file.")
        headers = {"xi-api-key": key}
        async with WebService.open(
            "ElevenLabs", settings.base_url, headers, PATIENCE_SECONDS
        ) as service:
            yield ElevenLabsVoice(service, settings)

    return {"elevenlabs": elevenlabs}
