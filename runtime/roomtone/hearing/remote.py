"""A second, better transcript from a recogniser elsewhere, of addressed speech only."""

import re
from collections.abc import Sequence

import trio

from roomtone import phrases
from roomtone.audio.pcm import Audio, Samples
from roomtone.errors import describe, describe_with_remedy
from roomtone.events import Health, Notice
from roomtone.hearing.judges import Judge, Stage, Utterance, consult
from roomtone.protocols import Recogniser
from roomtone.running.supervision import Engine
from roomtone.state.bus import EventBus
from roomtone.text import plain

TIME_LIMIT = 10
_MISHEARD_NAME = re.compile(r"(?:hey,? )?\w+[,.!] ", re.IGNORECASE)


class RemoteTranscriber:
    def __init__(
        self, engine: Engine[Recogniser], judges: Sequence[Judge], name: str, bus: EventBus
    ) -> None:
        self._engine = engine
        self._judges = [judge for judge in judges if judge.stage is Stage.WAKE]
        self._name = name
        self._bus = bus
        self._problem = ""

    async def refine(self, request: str, samples: Samples) -> str:
        """`request` is what the local recogniser made of it, and stands if the other fails."""
        if not self._engine.enabled or phrases.asks_to_stop(request):
            return request
        try:
            with trio.fail_after(TIME_LIMIT):
                recogniser = await self._engine.get()
                text = (await recogniser.transcribe(Audio(samples), self._name)).text.strip()
        except Exception as error:
            self._bus.emit(Notice(f"Using the local transcript. {describe(error)}"))
            self._report(describe_with_remedy(error))
            return request
        self._report("")
        verdict = consult(self._judges, Utterance(text=text))
        if isinstance(verdict, Utterance) and verdict.named:
            text = verdict.text
        elif (lead := _MISHEARD_NAME.match(text)) and plain(lead[0]) not in request.lower():
            text = text[lead.end() :]
        return text or request

    def _report(self, problem: str) -> None:
        if problem != self._problem:
            self._problem = problem
            self._bus.emit(Health(self._engine.part, "failed" if problem else "ok", problem))
