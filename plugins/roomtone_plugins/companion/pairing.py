"""The secret that the relay and the extension share."""

import base64
import hmac
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from roomtone import RoomtoneError, read_key, write_privately

EXTENSION_FOLDER = Path(__file__).with_name("extension")
EXTENSION_ID = "peknhlpobaimncimpalgjnbappbmngkl"
"""Chrome derives it from the public key in the manifest."""
EXTENSION_ORIGIN = f"chrome-extension://{EXTENSION_ID}"

Side = Literal["extension", "relay"]


@dataclass(frozen=True)
class Pairing:
    port: int
    secret: str = field(repr=False)

    @classmethod
    def create(cls, port: int, file: Path) -> Self:
        write_privately(file, secret := secrets.token_hex(32))
        return cls(port, secret)

    @classmethod
    def read(cls, port: int, file: Path) -> Self:
        """From now on this process blanks the secret in all that it prints."""
        return cls._checked(port, file, read_key("", str(file)))

    @classmethod
    def read_to_show(cls, port: int, file: Path) -> Self:
        return cls._checked(port, file, file.read_text("utf-8-sig", "replace").strip())

    @classmethod
    def _checked(cls, port: int, file: Path, text: str) -> Self:
        if not re.fullmatch(r"[0-9a-f]{64}", secret := text.lower()):
            raise RoomtoneError(
                f"{file} is damaged. Change the code in the console's Browser panel."
            )
        return cls(port, secret)

    @property
    def code(self) -> str:
        """What the user pastes into the popup."""
        return f"{self.port}-{self.secret}"

    def proof(self, side: Side, challenge: str) -> str:
        """Shows that this side holds the secret, and is of no use for any other connection."""
        claim = f"{side} {self.port} {challenge}".encode()
        return base64.b64encode(hmac.digest(self.secret.encode(), claim, "sha256")).decode()

    def is_proof(self, given: str, side: Side, challenge: str) -> bool:
        return hmac.compare_digest(given.encode(), self.proof(side, challenge).encode())
