"""An invite is a card on every screen and one spoken question. The first answer counts."""

import time
from collections.abc import Awaitable, Callable
from enum import Enum, auto

import trio

from roomtone import Card, Host, Showing
from roomtone_plugins.meetings import wording
from roomtone_plugins.meetings.jobs import Jobs
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.meeting import Meeting
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.voice import VoiceMeetings

JOIN, NOT_NOW = "Join", "Not now"
CLOCK_CHECK_SECONDS = 10
"""Trio's clock stops while a laptop sleeps, so the wall clock is looked at this often."""


class _Answer(Enum):
    YES = auto()
    NO = auto()
    NONE_IN_TIME = auto()
    GIVEN_ELSEWHERE = auto()


class Invites:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._jobs = Jobs[str]()
        self._one_question = trio.StrictFIFOLock()

    async def run(self) -> None:
        await self._jobs.run()

    def present(self, meeting: Meeting, *, aloud: bool) -> None:
        self._jobs.start(meeting.id, lambda: self._settle(meeting, aloud))

    async def _settle(self, meeting: Meeting, aloud: bool) -> None:
        lifecycle = self._host.shared(Lifecycle)
        lapsed = time.time() >= meeting.expires_at
        answer = _Answer.NONE_IN_TIME if lapsed else await self._await_answer(meeting, aloud)
        if answer is _Answer.YES:
            self._host.shared(VoiceMeetings).greet(await lifecycle.accept(meeting))
        elif answer is not _Answer.GIVEN_ELSEWHERE:
            await lifecycle.decline(meeting, expired=answer is _Answer.NONE_IN_TIME)

    async def _await_answer(self, meeting: Meeting, aloud: bool) -> _Answer:
        async def on_card(showing: Showing) -> _Answer:
            return _Answer.YES if await showing.choice() == JOIN else _Answer.NO

        async def by_route() -> _Answer:
            await self._host.shared(MeetingStore).until_no_longer(meeting)
            return _Answer.GIVEN_ELSEWHERE

        async def by_silence() -> _Answer:
            while (left := meeting.expires_at - time.time()) > 0:  # noqa: ASYNC110
                await trio.sleep(min(left, CLOCK_CHECK_SECONDS))
            return _Answer.NONE_IN_TIME

        async def by_voice() -> _Answer:
            agreed = await self._ask(meeting) if aloud else None
            if agreed is None:
                await trio.sleep_forever()
            return _Answer.YES if agreed else _Answer.NO

        title = f"{meeting.agent_name} invites you"
        card = Card("invite", title, meeting.description, choices=(JOIN, NOT_NOW))
        with self._host.show(card) as showing:
            return await _first_of(lambda: on_card(showing), by_route, by_silence, by_voice)

    async def _ask(self, meeting: Meeting) -> bool | None:
        """One question at a time, and none during a meeting, so that a "yes" has one meaning."""
        async with self._one_question:
            await self._host.shared(VoiceMeetings).until_free()
            left = meeting.expires_at - time.time()
            return await self._host.ask_yes_or_no(wording.invitation(meeting), expires_in=left)


async def _first_of(*sources: Callable[[], Awaitable[_Answer]]) -> _Answer:
    answers = []

    async def take(source: Callable[[], Awaitable[_Answer]]) -> None:
        answers.append(await source())
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for source in sources:
            nursery.start_soon(take, source)
    return answers[0]
