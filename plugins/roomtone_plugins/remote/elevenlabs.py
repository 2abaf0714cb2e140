"""ElevenLabs voices."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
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
CATEGORIES = ("generated", "cloned", "professional", "premade")
"""The account's own come first. A library's need a paid plan, and the premade ones are ending."""
_VOICE_REFUSED = {400, 402, 403, 404}


class ElevenLabsSettings(Settings):
    voice: str = ""
    """The voice's id. Empty means one that the account has."""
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
        self._found = ""

    async def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        from roomtone import HttpStatusError

        known = self._settings.voice or self._found
        voices = [known] if known else await self._candidates()
        for voice in voices:
            try:
                async with aclosing(self._speech(voice, text)) as pieces:
                    async for piece in pieces:
                        self._found = voice
                        yield piece
                return
            except HttpStatusError as error:
                self._found = ""
                if error.status not in _VOICE_REFUSED or voice == voices[-1]:
                    raise

    async def _candidates(self) -> list[str]:
        """One voice of each category, since a plan allows all of a category or none."""
        from roomtone import HttpStatusError

        try:
            listed = await self._service.json("GET", "v2/voices", params={"page_size": 100})
            ids = {v.get("category"): str(v["voice_id"]) for v in listed["voices"]}
        except HttpStatusError as error:
            raise RoomtoneError(
                f"{error} If the key may not list voices, set elevenlabs.voice."
            ) from error
        except (AttributeError, KeyError, TypeError):
            raise self._service.nonsense() from None
        if not ids:
            raise RoomtoneError("The ElevenLabs account has no voice. Add one under My Voices.")
        return [ids[kind] for kind in dict.fromkeys([*CATEGORIES, *ids]) if kind in ids]

    def _speech(self, voice: str, text: str) -> AsyncGenerator[Audio]:
        settings = self._settings
        return speech(
            self._service,
            f"v1/text-to-speech/{quote(voice, safe='')}/stream",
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
