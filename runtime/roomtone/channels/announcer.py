"""Speaking first in the room: waiting for the moment, and for an answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import trio

from roomtone import phrases
from roomtone.audio.pcm import Audio
from roomtone.channels.microphone import Microphone
from roomtone.dialogue.history import History
from roomtone.dialogue.pending import Question
from roomtone.messages import Message
from roomtone.speech.output import OutputQueue
from roomtone.speech.slots import Playback, Priority
from roomtone.state.status import ChannelStatus
from roomtone.storage.settings import QuietHours
from roomtone.tools.confirmation import SAY_GO_AHEAD

USUAL_EXPIRY = 60
LULL_SECONDS = 10
"""How long a notice waits for talk to pause. A television never does."""
ANSWER_SECONDS = 20
_POLL_SECONDS = 0.25  # Neither the wall clock nor speech in the room announces its changes.


class Announcer:
    def __init__(
        self,
        history: History,
        output: OutputQueue,
        status: ChannelStatus,
        microphone: Microphone,
        quiet_hours: QuietHours,
    ) -> None:
        self._history = history
        self._output = output
        self._status = status
        self._microphone = microphone
        self._quiet_hours = quiet_hours
        self._under_way: list[trio.CancelScope] = []

    async def say(
        self,
        parts: Sequence[str | Audio],
        priority: Priority,
        expires_in: float | None,
        character: int,
    ) -> Playback:
        deadline = trio.current_time() + (USUAL_EXPIRY if expires_in is None else expires_in)
        patient_until = trio.current_time() + LULL_SECONDS
        while True:
            now = trio.current_time()
            if self._is_held(priority):
                deadline = now + USUAL_EXPIRY if expires_in is None else deadline
            elif priority is not Priority.NOTICE or self._is_lull(patient=now < patient_until):
                with self._until_held(priority):
                    played = await self._output.say(
                        parts, priority, max(deadline - now, 0), character=character
                    )
                    if text := " ".join(part for part in parts if isinstance(part, str)):
                        # A plugin may be passing on anyone's words.
                        self._history.announced = Message(
                            "assistant", text, foreign=True, private=True
                        )
                    return played
            if now >= deadline:
                return Playback("", finished=False, interrupted=False)
            await trio.sleep(_POLL_SECONDS)

    async def ask(
        self, text: str, fits: Callable[[str], bool], expires_in: float, character: int
    ) -> Question:
        history, question = self._history, Question(text, fits)
        if not (await self.say([text], Priority.NOTICE, expires_in, character)).finished:
            return question
        history.expect(question)
        if listener := self._microphone.open_listener:
            listener.summon(audibly=False)
        try:
            with trio.move_on_after(ANSWER_SECONDS):
                await question.closed.wait()
        finally:
            if history.pending is question:
                history.expect(None)
        return question

    async def ask_yes_or_no(
        self, text: str, expires_in: float, character: int, risky: bool
    ) -> bool | None:
        def fits(answer: str) -> bool:
            return phrases.agrees(answer) or phrases.declines(answer)

        while (asked := await self.ask(text, fits, expires_in, character)).answer:
            if not phrases.agrees(asked.answer):
                return False
            if asked.sure or not risky:
                return True
            text = SAY_GO_AHEAD
        return None

    def put_off(self) -> None:
        """The room is now held, so what is playing or queued must wait and begin again."""
        for scope in self._under_way:
            scope.cancel()

    @contextmanager
    def _until_held(self, priority: Priority) -> Iterator[None]:
        if priority is Priority.REPLY:
            yield
            return
        with trio.CancelScope() as scope:
            self._under_way.append(scope)
            try:
                yield
            finally:
                self._under_way.remove(scope)

    def _is_held(self, priority: Priority) -> bool:
        is_quiet = priority is Priority.NOTICE and self._quiet_hours.apply_now
        return is_quiet or ("held" in self._status and priority is not Priority.REPLY)

    def _is_lull(self, *, patient: bool) -> bool:
        if (listener := self._microphone.open_listener) is None:
            return True
        return not (listener.turns.attending or (patient and listener.turns.hearing_speech))
