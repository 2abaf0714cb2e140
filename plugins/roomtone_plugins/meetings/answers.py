"""An agent's answer: two model calls, for chat and for the canvas, each of which may fail alone."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, aclosing, contextmanager, suppress
from typing import Literal, NamedTuple

import trio

from roomtone import Host, Message, MisuseError, Model, RoomtoneError, Turn, describe
from roomtone.events import Notice
from roomtone_plugins.meetings import events, model_output, wording
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.jobs import Jobs
from roomtone_plugins.meetings.lifecycle import Lifecycle
from roomtone_plugins.meetings.meeting import Meeting
from roomtone_plugins.meetings.prompts import Prompts
from roomtone_plugins.meetings.settings import MeetingsSettings
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.workspace import InTheWayError

log = logging.getLogger(__name__)


class Limits(NamedTuple):
    chat_tokens: int
    canvas_tokens: int
    patience: int
    """Multiplies `meetings.answer_seconds`."""


HOSTED = Limits(chat_tokens=300, canvas_tokens=4096, patience=1)
EMBEDDED = Limits(chat_tokens=120, canvas_tokens=1200, patience=4)


class _Call(NamedTuple):
    session_id: str
    meeting_id: str
    kind: Literal["chat", "canvas"]


class Answers:
    """A new message from the user replaces whatever answer is still being made."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._store = host.shared(MeetingStore)
        self._editor = host.shared(CanvasEditor)
        self._lifecycle = host.shared(Lifecycle)
        self._calls = Jobs[_Call](self._announce)
        self._offered_to_replace = set[str]()

    async def run(self) -> None:
        await self._calls.run()

    def activity(self, session_id: str, meeting_id: str) -> events.Activity:
        answering = _Call(session_id, meeting_id, "chat") in self._calls
        drawing = _Call(session_id, meeting_id, "canvas") in self._calls
        return events.Activity(session_id, meeting_id, answering, drawing)

    def sketch(self, meeting: Meeting) -> None:
        """Have the agent fill the canvas of a meeting that has just begun."""
        if (call := _call(meeting, "canvas")) not in self._calls:
            self._calls.start(call, lambda: self._draw(meeting, after=None))

    def abandon(self, session_id: str, meeting_id: str) -> None:
        self._calls.cancel(_Call(session_id, meeting_id, "chat"))
        self._calls.cancel(_Call(session_id, meeting_id, "canvas"))

    async def to_typed(self, meeting: Meeting, text: str) -> Meeting:
        """Returns once the message is stored. The answer follows."""
        meeting = await self._hear(meeting, text)
        if meeting.messages[-1].role == "user":
            chatted = self._draw_beside(meeting)
            self._calls.start(_call(meeting, "chat"), lambda: self._chat(meeting, chatted, None))
        return meeting

    async def to_spoken(self, meeting: Meeting, turn: Turn) -> None:
        meeting = await self._hear(meeting, turn.request)
        if meeting.messages[-1].role == "agent":
            return await turn.say(meeting.messages[-1].content)
        with self._calls.doing(_call(meeting, "chat")):
            await self._chat(meeting, self._draw_beside(meeting), turn)
        return None

    async def _hear(self, meeting: Meeting, text: str) -> Meeting:
        """Store the message. One that steers the meeting is answered here, with no model."""
        async with self._store.locked():
            async with self._store.changing(meeting) as now:
                now.say("user", text)
            agreed = wording.agrees_it_is_done(text, now.messages[-2].content)
            if wording.asks_to_end(text) or (agreed and not now.started_by_user):
                return await self._lifecycle.end(now, wording.farewell(now))
            if answer := await self._obey(now, text):
                async with self._store.changing(meeting) as now:
                    now.say("agent", answer)
        return now

    async def _obey(self, meeting: Meeting, text: str) -> str:
        """The reply to "pause", "save" or "replace it". Empty for anything else."""
        may_replace = meeting.id in self._offered_to_replace and wording.asks_to_replace(text)
        self._offered_to_replace.discard(meeting.id)
        if wording.asks_to_pause(text):
            return f"To go on, say: resume the meeting with {meeting.agent_name}."
        if not (may_replace or wording.asks_to_save(text)):
            return ""
        try:
            files = await self._editor.save(meeting, replace=may_replace)
        except InTheWayError as error:
            self._offered_to_replace.add(meeting.id)
            return f'{error} Say "replace it" if you want that.'
        except MisuseError as error:
            return str(error)
        return "It's saved in the workspace." if files else "This canvas has nothing to save."

    def _draw_beside(self, meeting: Meeting) -> trio.Event:
        chatted = trio.Event()
        self._calls.start(_call(meeting, "canvas"), lambda: self._draw(meeting, after=chatted))
        return chatted

    async def _chat(self, meeting: Meeting, chatted: trio.Event, turn: Turn | None) -> None:
        said: list[str] = []
        try:
            briefing = await self._editor.briefing(meeting)
            with self._attempt(f"{meeting.agent_name} could not answer."):
                model, limits = await self._model()
                prompts = Prompts(model, meeting, briefing)
                messages = prompts.chat(self._fields_to_keep(prompts))
                with self._time_limit(limits):
                    if turn:
                        await _speak(model, messages, limits.chat_tokens, turn, said)
                    else:
                        answer = await model.compose(messages, limits.chat_tokens)
                        said.append(model_output.prose(answer, limits.chat_tokens))
            if not any(said):
                said = [wording.fallback(briefing)]
                if turn:
                    await turn.say(said[0])
        finally:
            # A spoken answer that was interrupted is kept as far as it got.
            with trio.CancelScope(shield=True), suppress(RoomtoneError):
                if any(said):
                    async with self._store.changing(meeting) as now:
                        now.say("agent", " ".join(said))
            chatted.set()

    async def _draw(self, meeting: Meeting, after: trio.Event | None) -> None:
        with self._attempt(f"{meeting.agent_name} could not update the canvas.") as failures:
            notice = await self._redraw(meeting, after)
            if notice:
                self._host.emit(Notice(notice))
        async with self._store.changing(meeting) as now:
            now.notice = failures[0] if failures else notice

    async def _redraw(self, meeting: Meeting, after: trio.Event | None) -> str:
        """Returns a notice of what was left undone, or "" if nothing was."""
        model, limits = await self._model()
        if after is not None and model.embedded:
            await after.wait()
        meeting = await self._store.meeting(meeting.session_id, meeting.id)
        canvas = self._editor.canvas(meeting)
        prompts = Prompts(model, meeting, await self._editor.briefing(meeting))
        kept, left_out = self._fields_to_keep(prompts), list[str]()
        schema = model_output.schema(canvas, kept, small=model.embedded)
        if schema["properties"]:
            messages = prompts.canvas(canvas.guidance, schema)
            with self._time_limit(limits):
                answer = await model.compose(messages, limits.canvas_tokens, schema)
            left_out = await self._editor.take_draft(
                meeting, model_output.fields_in(answer, schema)
            )
        return wording.left_undone(meeting.agent_name, kept, left_out)

    def _fields_to_keep(self, prompts: Prompts) -> dict[str, str]:
        canvas, is_small = self._editor.canvas(prompts.meeting), prompts.model.embedded
        return model_output.fields_to_keep(
            canvas, prompts.meeting, prompts.canvas_room, small=is_small
        )

    async def _model(self) -> tuple[Model, Limits]:
        with self._time_limit(HOSTED):
            model = await self._host.model()
        return model, EMBEDDED if model.embedded else HOSTED

    def _time_limit(self, limits: Limits) -> AbstractContextManager[trio.CancelScope]:
        seconds = self._host.settings(MeetingsSettings).answer_seconds
        return trio.fail_after(seconds * limits.patience)

    @contextmanager
    def _attempt(self, failure: str) -> Iterator[list[str]]:
        """A failure is reported as a notice, which is also put in the list."""
        notices: list[str] = []
        try:
            yield notices
        except Exception as error:
            slow = isinstance(error, trio.TooSlowError)
            text = f"{failure} {'The model took too long.' if slow else describe(error)}"
            log.warning("%s", text, exc_info=not (slow or isinstance(error, RoomtoneError)))
            self._host.emit(Notice(text))
            notices.append(text)

    def _announce(self, call: _Call) -> None:
        self._host.emit(self.activity(call.session_id, call.meeting_id))


def _call(meeting: Meeting, kind: Literal["chat", "canvas"]) -> _Call:
    return _Call(meeting.session_id, meeting.id, kind)


async def _speak(
    model: Model, messages: list[Message], tokens: int, turn: Turn, said: list[str]
) -> None:
    """`said` grows as it goes. The kernel's speech filters keep JSON and markup out."""
    draft = turn.draft()
    async with aclosing(model.stream(messages, (), tokens)) as pieces:
        async for piece in pieces:
            draft.feed(piece if isinstance(piece, str) else "")
            said += draft.waiting
            await draft.release()
    draft.close()
    said += draft.waiting
    await draft.release()
