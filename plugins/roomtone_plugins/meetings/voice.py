"""Meetings by voice. The agent of the latest meeting answers whatever no intent takes."""

from dataclasses import replace
from difflib import get_close_matches

import trio

from roomtone import Card, Changes, Host, NotFoundError, Priority, RoomHandle, Turn
from roomtone_plugins.meetings.answers import Answers
from roomtone_plugins.meetings.build import DESK
from roomtone_plugins.meetings.jobs import Jobs
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.meeting import Meeting
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.team import Team
from roomtone_plugins.meetings.triggers import words

GREETING_SECONDS = 60
QUIET_SECONDS = 300
"""If nobody speaks to the agent for this long, it gives the room back. The meeting stays open."""


class VoiceMeetings:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._jobs = Jobs[str](lambda job: self._changes.announce())
        self._changes = Changes()
        self._seated = ""
        self._called_to: dict[str, str] = {}
        """The room of the meeting that was last asked for by voice. Others are in the first."""

    async def run(self) -> None:
        await self._jobs.run()

    def seat(self, meeting: Meeting) -> None:
        self._seated = meeting.id
        room = self._host.room(self._called_to.get(meeting.id, ""))
        self._jobs.start("seat", _RoomAgent(self._host, room, meeting).hold)

    def unseat(self, meeting_id: str) -> None:
        if meeting_id == self._seated:
            self._jobs.cancel("seat")

    async def until_free(self) -> None:
        await self._changes.until(lambda: "seat" not in self._jobs)

    def greet(self, meeting: Meeting) -> None:
        """Speak the agent's opening, and listen for an answer that needs no name."""

        async def speak() -> None:
            opening = meeting.messages[0].content
            # The user has just joined, so it does not wait out quiet hours as a notice would.
            said = await self._host.say(
                opening,
                priority=Priority.ALARM,
                expires_in=GREETING_SECONDS,
                character=meeting.voice,
            )
            if said.finished:
                await self._host.controls.summon()

        self._jobs.start("greeting", speak)

    async def call_in(self, agent: str, turn: Turn) -> str:
        """Start or rejoin a meeting in the latest build, with an agent named by ear."""
        store = self._host.shared(MeetingStore)
        build = await store.build([*await store.build_ids(), DESK][0])
        team = self._host.shared(Team).of(build).values()
        ids = {words(name): member.id for member in team for name in (member.role, member.name)}
        if not (nearest := get_close_matches(words(agent), ids, n=1, cutoff=0.7)):
            raise NotFoundError(f"You can meet {', '.join(member.name for member in team)}.")
        meeting = await self._host.shared(Lifecycle).start(build.id, ids[nearest[0]])
        self._called_to = {meeting.id: turn.channel}
        self.seat(meeting)
        turn.character = meeting.voice
        opening = (
            "Here I am. Where were we?" if meeting.messages[1:] else meeting.messages[0].content
        )
        turn.end_with(opening)
        return opening


class _RoomAgent:
    """One agent's hold on the room."""

    def __init__(self, host: Host, room: RoomHandle, meeting: Meeting) -> None:
        self._host = host
        self._room = room
        self._meeting = meeting
        self._stay = trio.move_on_after(QUIET_SECONDS)

    async def hold(self) -> None:
        title = f"Meeting with {self._meeting.agent_name}"
        card = Card("meeting", title, 'Say "end the meeting" to finish.')
        with self._stay, self._room.take_over(self), self._host.show(card):
            await self._host.shared(MeetingStore).until_no_longer(self._meeting)

    async def respond(self, turn: Turn) -> None:
        self._stay.relative_deadline = QUIET_SECONDS
        turn.character = self._meeting.voice
        # The answer is made from the build's files and test output, which anyone may have written.
        turn.messages[-1] = replace(turn.messages[-1], foreign=True, private=True)
        await self._host.shared(Answers).to_spoken(self._meeting, turn)
