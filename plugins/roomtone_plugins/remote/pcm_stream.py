"""Speech that an HTTP service streams as raw samples."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from roomtone import Audio, RoomtoneError

if TYPE_CHECKING:
    from roomtone import WebService

RATE = 24_000
PATIENCE_SECONDS = 6
"""After this the local voice is the better answer."""


async def speech(service: "WebService", path: str, **options: Any) -> AsyncGenerator[Audio]:
    heard, odd_byte = False, b""
    async with service.stream("POST", path, **options) as response:
        kind = response.headers.get("content-type", "")
        if any(word in kind for word in ("json", "html", "mpeg")):
            raise RoomtoneError(f"{service.title} sent {kind}, and not raw audio.")
        async for chunk in response.aiter_bytes():
            data = odd_byte + chunk
            whole = len(data) // 2 * 2
            odd_byte = data[whole:]
            if whole:
                heard = True
                yield Audio.from_pcm16(data[:whole], RATE)
    if not heard:
        raise RoomtoneError(f"{service.title} sent no audio.")
