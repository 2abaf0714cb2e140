"""What a tool may give back in place of a plain sentence, and how it asks for more."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from roomtone.errors import NotFoundError, RoomtoneError
from roomtone.language.records import Record, fitting
from roomtone.text import join_with_and

MOST_OPTIONS_SAID = 6

Undo = Callable[[], Awaitable[str]]
"""Takes a change back, and says what that did."""


@dataclass(frozen=True)
class Subject:
    """What "it" and "that" mean in the next sentence."""

    kind: str
    """What people call such a thing, such as "timer". See `SlotType.refers_to`."""
    value: str = ""
    """What a slot that refers to this kind is given, where the sentence names no other."""
    words: Sequence[str] = ()
    """What else "it" could stand for, such as the answer to a sum."""
    is_the_one: bool = False
    """Plain "the list" means it too. Leave this off if "the timer" should get a question."""
    options: Sequence[Record] = ()
    """What was just read out, for "the second one"."""


@dataclass(frozen=True)
class Result:
    text: str
    """Said and shown word for word. No speech filter takes it for markup."""
    subject: Subject | None = None
    undo: Undo | None = None
    """Puts things back, and says what it did. Without it, nothing was changed."""
    foreign: bool = False


@dataclass(frozen=True)
class Confirm:
    """Return this to act only once the owner has agreed to what the tool has worked out."""

    action: str
    """For "Shall I ...?": "cancel all 3 timers"."""
    then: Callable[[], Awaitable["str | Result"]]
    risky: bool = False
    """It cannot be undone, so a lone spoken "yes" is not enough."""
    always: bool = False
    """No trust or script spares it, and it is refused unless the request had the name."""


Returned: TypeAlias = str | Result | Confirm


class DeclinedError(RoomtoneError):
    """The sentence was not for this tool after all, so whoever is next in line gets it."""

    def __init__(self) -> None:
        super().__init__("That tool cannot answer this.")


@dataclass(eq=False)
class MissingError(RoomtoneError):
    """The question is asked, and the tool called again with the answer in that parameter."""

    parameter: str
    question: str
    options: Sequence[Record] = field(default=(), repr=False)
    """If there are any, the answer picks among them, and the tool gets a `Record.reference`."""

    def __str__(self) -> str:
        return self.question


def pick(words: str, records: Sequence[Record], *, parameter: str, none: str) -> Record:
    """The one record that `words` fit. With several it asks which, and with none it says `none`."""
    match fitting(words, records):
        case []:
            raise NotFoundError(none)
        case [only]:
            return only
        case several:
            titles = [record.title for record in several[:MOST_OPTIONS_SAID]]
            more = ["another"] * (len(several) > MOST_OPTIONS_SAID)
            question = f"Which one: {join_with_and([*titles, *more], 'or')}?"
            raise MissingError(parameter, question, several)


@dataclass(frozen=True)
class Records:
    """`Annotated[str, Records(names, "plant")]` gives the tool the one name that was meant."""

    names: Callable[[], Awaitable[Sequence[str]]]
    kind: str

    async def exists(self, words: str) -> bool:
        return bool(fitting(words, [Record(name, name) for name in await self.names()]))

    async def resolve(self, parameter: str, words: str) -> str:
        records = [Record(name, name) for name in await self.names()]
        none = f"There is no {self.kind}{f' called {words}' * bool(words)}."
        return pick(words, records, parameter=parameter, none=none).key
