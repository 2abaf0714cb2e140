"""The flow file, and the folder that holds them."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import to_jsonable_python

from roomtone import Document, MisuseError, NotFoundError
from roomtone_plugins.flows.wording import as_said, spelling

BROWSER = "browser"
MOST_STEPS = 100


def _referable(name: str) -> str:
    if not re.fullmatch(r"\w[\w -]*", name):
        raise ValueError("it takes letters and digits, with spaces, - or _ between them")
    return name


class Step(Document):
    name: Annotated[str, Field(max_length=60), AfterValidator(_referable)]
    tool: str = Field(min_length=1)
    action: str = ""
    arguments: Annotated[dict[str, Any], AfterValidator(to_jsonable_python)] = Field(
        default_factory=dict
    )

    @property
    def in_browser(self) -> bool:
        return spelling(self.tool) == BROWSER


class Flow(Document):
    description: str = ""
    say: str = ""
    steps: list[Step] = Field(min_length=1, max_length=MOST_STEPS)

    @property
    def uses_browser(self) -> bool:
        return any(step.in_browser for step in self.steps)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [spelling(step.name) for step in self.steps]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two steps are named {repeated}")
        return self


class FlowFolder:
    """The saved flows. They are read each time, so an edit needs no restart."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> list[Path]:
        found = sorted(self.folder.glob("[!.]*"))
        return [file for file in found if file.suffix.lower() == ".toml" and file.is_file()]

    def locate(self, wanted: str) -> Path:
        """A saved flow by its name as it is written or said, or any file by its absolute path."""
        if (path := Path(wanted)).is_absolute():
            if not path.is_file():
                raise NotFoundError(f"There is no file {path}.")
            return path
        saved = self.files()
        match [file for file in saved if as_said(wanted) in map(as_said, (file.stem, file.name))]:
            case [file]:
                return file
            case []:
                names = ", ".join(file.stem for file in saved)
                known = f"There is {names}." if names else "None has been saved."
                raise NotFoundError(f"There is no flow named {wanted}. {known}")
            case several:
                names = " and ".join(file.name for file in several)
                raise MisuseError(f"{names} have the same name. Rename one.")
