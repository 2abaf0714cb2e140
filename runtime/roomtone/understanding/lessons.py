"""Sentences that the user has taught it, each standing for another that it understands."""

import logging
import re
import time
from collections.abc import Collection
from dataclasses import dataclass

from roomtone import events, phrases
from roomtone.errors import MisuseError, NotFoundError, RoomtoneError
from roomtone.exchange import checked_request
from roomtone.language.words import FUNCTION_WORDS, without_fillers, without_padding
from roomtone.state.bus import EventBus
from roomtone.storage.store import Store
from roomtone.text import search_words, spell_number
from roomtone.understanding.interpretation import Context
from roomtone.understanding.interpreter import Interpreter

log = logging.getLogger(__name__)

OWNER = "roomtone lessons"
MIGRATIONS = [
    "CREATE TABLE taught_sentences (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " sentence TEXT NOT NULL, meaning TEXT NOT NULL, at REAL NOT NULL)"
]
LONGEST_SENTENCE = 300
MOST_LESSONS = 500


@dataclass(frozen=True)
class Lesson:
    id: int
    sentence: str
    meaning: str
    at: float


class Lessons:
    """A meaning is kept as words, and goes straight to the interpreter, which knows no lesson.

    So it is understood afresh at each use, and one lesson can never lead to another.
    """

    def __init__(self, store: Store, interpreter: Interpreter, bus: EventBus) -> None:
        self._store = store
        self._interpreter = interpreter
        self._bus = bus
        self._by_key: dict[str, Lesson] | None = None

    async def prepare(self) -> None:
        """Before `meaning_of`. With the database failing, requests go on without lessons."""
        try:
            if self._by_key is None:
                await self.newest_first()
        except RoomtoneError as error:
            log.warning("The taught sentences cannot be read. %s", error)

    def meaning_of(self, text: str) -> str | None:
        if not self._by_key or len(text) > 2 * LONGEST_SENTENCE or _is_reserved(text):
            return None
        keys = map(_key, (text, without_padding(without_fillers(text))))
        return next((self._by_key[key].meaning for key in keys if key in self._by_key), None)

    async def newest_first(self) -> list[Lesson]:
        rows = await self._store.execute(OWNER, "SELECT * FROM taught_sentences ORDER BY id DESC")
        lessons = [Lesson(*row) for row in rows]
        self._by_key = {_key(lesson.sentence): lesson for lesson in lessons}
        return lessons

    async def checked(self, sentence: str, meaning: str) -> tuple[str, str]:
        """The two as they would be kept. Raises with the reason if this cannot be taught."""
        sentence, meaning = self._tidied(sentence), self._tidied(meaning)
        if _is_reserved(sentence) or _is_reserved(meaning):
            raise MisuseError(
                'Words such as "stop", "yes" and "no" keep their meaning, and none can stand in'
                " for them."
            )
        if _key(sentence) == _key(meaning):
            raise MisuseError("The two sentences are the same.")
        await self.prepare()
        if further := self.meaning_of(meaning):
            raise MisuseError(f'"{meaning}" is itself taught. Use what it means: "{further}"')
        found = await self._interpreter.interpret(meaning, Context())
        if not found or any(each.doubt or not (each.call or each.missing) for each in found):
            raise MisuseError(
                f'No skill is sure what "{meaning}" asks for. Use words that already work, such as'
                ' "set a timer for ten minutes".'
            )
        return sentence, meaning

    async def teach(self, sentence: str, meaning: str) -> Lesson:
        """It takes the place of any lesson for the same sentence."""
        sentence, meaning = await self.checked(sentence, meaning)
        async with self._store.transaction(OWNER):
            known = await self.newest_first()
            replaced = [lesson for lesson in known if _key(lesson.sentence) == _key(sentence)]
            if len(known) - len(replaced) >= MOST_LESSONS:
                raise MisuseError(f"It already knows {MOST_LESSONS} sentences. Remove some first.")
            await self._delete(replaced)
            insert = "INSERT INTO taught_sentences VALUES (NULL, ?, ?, ?) RETURNING *"
            (row,) = await self._store.execute(OWNER, insert, sentence, meaning, time.time())
        await self._publish()
        return Lesson(*row)

    async def remove(self, number: int) -> Lesson:
        if not (found := [each for each in await self.newest_first() if each.id == number]):
            raise NotFoundError("That taught sentence is no longer there.")
        await self._delete(found)
        await self._publish()
        return found[0]

    async def remove_copies(self, texts: Collection[str]) -> list[Lesson]:
        """Remove those that give away a deleted text, by holding all of its telling words."""
        telling = [words for text in texts if (words := set(search_words(text)) - FUNCTION_WORDS)]
        copies = []
        for lesson in await self.newest_first() if telling else ():
            held = set(search_words(f"{lesson.sentence} {lesson.meaning}"))
            copies += [lesson] if any(words <= held for words in telling) else []
        if copies:
            await self._delete(copies)
            await self._publish()
        return copies

    def _tidied(self, text: str) -> str:
        if len(text) > LONGEST_SENTENCE:
            raise MisuseError(
                f"That is over the limit of {LONGEST_SENTENCE} characters for a taught sentence."
            )
        if not search_words(text):
            raise MisuseError("Both sentences need some words.")
        return self._interpreter.without_name(" ".join(checked_request(text).split()))

    async def _delete(self, lessons: list[Lesson]) -> None:
        delete = "DELETE FROM taught_sentences WHERE id IN (SELECT value FROM json_each(?))"
        await self._store.execute(OWNER, delete, str([lesson.id for lesson in lessons]))

    async def _publish(self) -> None:
        await self.newest_first()
        self._bus.emit(events.LessonsChanged())


def _key(text: str) -> str:
    """Letters alone, since a recogniser may write "Good night, 2!" for a typed "goodnight two"."""
    spelt = re.sub(r"(?<!\d)\d{1,9}(?!\d)", lambda digits: spell_number(int(digits[0])), text)
    return "".join(search_words(spelt))


def _is_reserved(text: str) -> bool:
    """It stops, or answers a question."""
    tests = phrases.asks_to_stop, phrases.agrees, phrases.declines, phrases.asks_to_go_on
    return any(test(without_fillers(text)) for test in (*tests, phrases.retracts))
