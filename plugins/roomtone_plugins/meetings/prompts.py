"""What an agent is told. What varies goes last, so that a prompt cache holds the rest."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from roomtone import Message, Model
from roomtone_plugins.meetings.api import Briefing
from roomtone_plugins.meetings.forms import FAILING
from roomtone_plugins.meetings.meeting import Meeting, Remark
from roomtone_plugins.meetings.wording import CLOSING_QUESTION

EMBEDDED_SHARE = 1200
LARGEST_SHARE = 10_000

_FOR_A_CHILD = "The user is a child. Use short sentences and everyday words, and be encouraging."
_CHAT = "Answer in one to three sentences of plain text. Never write JSON, code or lists."
_CLOSE = f'Once the user is content, end by asking "{CLOSING_QUESTION}"'


@dataclass(frozen=True)
class Prompts:
    model: Model
    meeting: Meeting
    briefing: Briefing

    @property
    def share(self) -> int:
        """Characters for each of the build, the canvas and the talk: half the context in all."""
        most = EMBEDDED_SHARE if self.model.embedded else LARGEST_SHARE
        return min(self.model.context_tokens // 2, most)

    @property
    def canvas_room(self) -> int:
        """Characters of the canvas that it may rewrite, in the context that `share` leaves."""
        if self.model.embedded:
            return self.share
        return min(self.model.context_tokens, LARGEST_SHARE)

    def chat(self, kept: Collection[str]) -> list[Message]:
        """`kept` are the fields of the canvas that it will not be asked to rewrite."""
        parts = [self._agent(), _CHAT, "" if self.meeting.started_by_user else _CLOSE]
        if kept:
            parts.append(f"Only the user can change the {', '.join(kept)}. Never say that you did.")
        if not self.model.embedded:  # Shown JSON, a small model answers in JSON.
            parts.append(f"You also keep up a canvas, which shows: {self._canvas(())}")
        messages = [Message("system", "\n".join(filter(None, parts)), foreign=True)]
        # Chat templates want the user first, and then each in turn.
        talk = self._talk()
        if talk[0].role != "user":
            talk.insert(0, Remark(role="user", content="Hello."))
        for role, remarks in groupby(talk, lambda remark: remark.role):
            text = "\n".join(remark.content for remark in remarks)
            messages.append(Message("user" if role == "user" else "assistant", text))
        return messages

    def canvas(self, guidance: str, schema: Mapping[str, Any]) -> list[Message]:
        fields = list(schema["properties"])
        talk = self._talk()
        wishes = [remark.content for remark in talk if remark.role == "user"]
        parts = [
            *(f"{remark.role.capitalize()}: {remark.content}" for remark in talk),
            f"\nThe canvas now: {self._canvas(fields)}\n",
            f"Update the canvas to suit the talk, and keep what still holds. {guidance}",
            f"Answer with one JSON object that has these keys: {', '.join(fields)}.",
            *(f"Change it for what the user said last: {wish}" for wish in wishes[-1:]),
        ]
        return [Message("system", self._agent(), foreign=True), Message("user", "\n".join(parts))]

    def _agent(self) -> str:
        meeting = self.meeting
        parts = [
            f"You are {meeting.agent_name}, the user's {meeting.role}. {meeting.persona}",
            f"You are meeting the user about {meeting.topic}.",
            _FOR_A_CHILD if self.briefing.audience == "kid" else "",
            " ".join(self._build())[: self.share],
        ]
        return "\n".join(filter(None, parts))

    def _build(self) -> Iterable[str]:
        """The most telling first, since the end may be cut off."""
        build, quarter = self.briefing, self.share // 4
        if build.goal:
            yield f"The goal of the build: {build.goal[:quarter]}"
        if task := build.task:
            yield f"The task that called this meeting: {task.title}. {task.description}"[:quarter]
        if tally := Counter(test.status for test in build.tests):
            yield f"Tests: {', '.join(f'{count} {status}' for status, count in tally.items())}."
        for test in [test for test in build.tests if test.status in FAILING][:3]:
            yield f"Failing: {test.name}: {test.message}"[: quarter // 2]
        # In sentences, since a small model takes a run of like lines as one to go on with.
        for status in dict.fromkeys(task.status for task in build.tasks):
            titles = ", ".join(task.title for task in build.tasks if task.status == status)
            yield f"These tasks are {status}: {titles[: 2 * quarter]}."

    def _canvas(self, whole: Collection[str]) -> str:
        """The fields in `whole`, and as much of the others as there is room for."""
        fields = self.meeting.canvas
        theirs = json.dumps({key: fields[key] for key in whole}, ensure_ascii=False)
        others = sorted((f"{k}: {fields[k]}" for k in fields if k not in whole), key=len)
        rest = "\n".join(others)[: max(self.share - len(theirs), self.share // 2)]
        return f"{theirs}\n{rest}" if whole else rest

    def _talk(self) -> list[Remark]:
        """The latest remarks that fit, and always the last one of the user's."""
        kept: list[Remark] = []
        for remark in reversed(self.meeting.messages):
            size = sum(len(each.content) for each in [remark, *kept])
            if size > self.share and any(each.role == "user" for each in kept):
                break
            kept.insert(0, remark)
        return kept
