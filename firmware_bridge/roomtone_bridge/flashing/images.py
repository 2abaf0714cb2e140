"""Whole images: the pinned MicroPython, another of the user's, or a backup."""

import hashlib
import struct
from collections.abc import Callable
from pathlib import Path

import trio

from roomtone_bridge.errors import BoardError
from roomtone_bridge.flashing.firmware import FILESYSTEM_AT, FLASH_BYTES

NAME = "ESP32_GENERIC_S3-SPIRAM_OCT-20260824-v1.29.0.bin"
URL = f"https://micropython.org/resources/firmware/{NAME}"
SHA256 = "ab24eadfe3ef0e6ee38834d730e648def7cd82f3fa51ee0bbc59c29a6e1bd176"

_ESP32_S3 = 9
_PARTITION_TABLE = slice(0x8000, 0x8C00)


async def fetch_micropython(folder: Path, progress: Callable[[float], None]) -> bytes:
    """The pinned image, which is downloaded into the folder if it is not there whole."""
    kept = trio.Path(folder / NAME)
    if await kept.exists() and _is_pinned(image := await kept.read_bytes()):
        return image
    if not _is_pinned(image := await _download(progress)):
        raise BoardError(f"What came from {URL} has the wrong SHA-256, so it was not used.")
    await kept.write_bytes(image)
    return image


def read_micropython(path: Path) -> bytes:
    """Refuses what would not start, or would look for the firmware in another place."""
    with path.open("rb") as file:
        image = file.read(FILESYSTEM_AT + 1)
    wanted = f"Use a .bin file such as {NAME}."
    if len(image) > FILESYSTEM_AT:
        raise BoardError(f"{path} is over the limit of 2 MB. {wanted}")
    if len(image) < _PARTITION_TABLE.stop or not _is_for_this_chip(image):
        raise BoardError(f"{path} is not an image for the ESP32-S3. {wanted}")
    entries = struct.iter_unpack("<2s2xII20x", image[_PARTITION_TABLE])
    ends = [start + size for magic, start, size in entries if magic == b"\xaaP"]
    if max(ends, default=0) != FILESYSTEM_AT:
        raise BoardError(f"{path} does not keep its files at {FILESYSTEM_AT:#x}. {wanted}")
    return image


def read_backup(path: Path) -> bytes:
    if path.stat().st_size != FLASH_BYTES:
        raise BoardError(f"{path} is not a backup of a BOX-3: that is exactly 16 MB.")
    return path.read_bytes()


def _is_for_this_chip(image: bytes) -> bool:
    return image[:1] == b"\xe9" and image[12:14] == struct.pack("<H", _ESP32_S3)


def _is_pinned(image: bytes) -> bool:
    return hashlib.sha256(image).hexdigest() == SHA256


async def _download(progress: Callable[[float], None]) -> bytes:
    import httpx

    image = bytearray()
    try:
        async with (
            httpx.AsyncClient(follow_redirects=True, timeout=30) as client,
            client.stream("GET", URL) as response,
        ):
            size = int(response.raise_for_status().headers.get("content-length", FILESYSTEM_AT))
            async for chunk in response.aiter_bytes():
                image += chunk
                progress(min(len(image) / size, 1))
                if len(image) > FILESYSTEM_AT:
                    raise BoardError(f"What came from {URL} is too large to be MicroPython.")
    except httpx.HTTPError as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise BoardError(
            f"MicroPython could not be downloaded ({cause}). "
            f"Fetch {URL} another way, and give it with --image."
        ) from error
    return bytes(image)
