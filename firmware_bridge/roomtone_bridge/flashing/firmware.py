"""The firmware's files, and where on the flash they go."""

import hashlib
from functools import cache
from importlib import resources

FLASH_BYTES = 16 << 20
FILESYSTEM_AT = 0x200000


def files() -> dict[str, bytes]:
    """By name. build.txt is a digest of the rest, by which a board tells what it runs."""
    found = sorted(resources.files("roomtone_firmware").iterdir(), key=lambda file: file.name)
    sources = {
        file.name: file.read_bytes()
        for file in found
        if file.name.endswith(".py") and file.name != "__init__.py"
    }
    return sources | {
        "build.txt": hashlib.sha256(b"".join(sources.values())).hexdigest()[:8].encode()
    }


@cache
def build() -> str:
    return files()["build.txt"].decode()
