"""What Meet's page looks like: the packaged landmarks.toml, under the user's meet.toml."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from roomtone import Document

Selector = Annotated[str, Field(min_length=1)]
Phrases = Annotated[
    tuple[Annotated[str, Field(min_length=1)], ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]


class Landmarks(Document):
    """landmarks.toml explains the fields."""

    controls: Selector = ""
    headings: Selector = ""
    name_field: Selector = ""
    tiles: Selector = ""
    tile_name: Selector = ""
    captions: Selector = ""
    captcha: Selector = ""
    account: Selector = ""

    join: Phrases = ()
    microphone_on: Phrases = ()
    camera_on: Phrases = ()
    captions_on: Phrases = ()
    captions_off: Phrases = ()
    captions_menu: Phrases = ()
    dismiss: Phrases = ()
    leave: Phrases = ()
    same_account: Phrases = ()
    afterwards: Phrases = ()
    never: Phrases = ()

    waiting: Phrases = ()
    denied: Phrases = ()
    unanswered: Phrases = ()
    blocked: Phrases = ()
    cannot_connect: Phrases = ()
    bad_link: Phrases = ()
    expired: Phrases = ()
    removed: Phrases = ()
    ended: Phrases = ()
    left: Phrases = ()
    sign_in: Phrases = ()
    you: Phrases = ()

    @classmethod
    def load(cls, folder: Path) -> Self:
        packaged = cls.read(Path(__file__).with_name("landmarks.toml"))
        if not (own := folder / "meet.toml").exists():
            return packaged
        return packaged.model_copy(update=cls.read(own).model_dump(exclude_unset=True))

    @property
    def selectors(self) -> dict[str, str]:
        return {key: value for key, value in self if isinstance(value, str)}
