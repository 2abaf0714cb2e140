"""Drives builds through the API, as an outside tool and the console do."""

from collections import deque

import trio

from roomtone.testing.engines import ScriptedModel

TASKS = ["Write the dice", "Write the scoring", "Draw the logo", "Publish it"]


class Site:
    def __init__(self, assistant, workspace):
        self.assistant, self.workspace = assistant, workspace
        self.chat, self.canvas, self.calls = ScriptedModel(), ScriptedModel(), deque()
        assistant.model.compose = self._compose

    async def _compose(self, messages, max_tokens, schema=None):
        self.calls.append({"tokens": max_tokens, "schema": schema, "at": trio.current_time()})
        return await (self.canvas if schema else self.chat).compose(messages, max_tokens, schema)

    async def call(self, method, route, expect=200, **body):
        response = await self.assistant.api.request(method, route, json=body or None)
        assert response.status_code == expect, response.text
        return response.json()

    async def begin(self, tasks=TASKS, **options):
        listed = [{"id": n, "title": title} for n, title in enumerate(tasks, 1)]
        body = {"goal": "A dice game", "tasks": listed, "workspace": str(self.workspace)}
        self.id = (await self.call("POST", "sessions", **body | options))["id"]
        return self.id

    async def get(self, route=""):
        return await self.call("GET", f"sessions/{self.id}{route}")

    async def post(self, route, expect=200, **body):
        return await self.call("POST", f"sessions/{self.id}{route}", expect, **body)

    async def event(self, kind, task=None, **fields):
        """The meeting types that it called."""
        answer = await self.post("/events", type=kind, task_id=task, **fields)
        return [(await self.get(f"/meetings/{m}"))["meetingTypeId"] for m in answer["invites"]]

    async def latest(self):
        """The route of the newest meeting."""
        return f"/meetings/{(await self.get('/meetings'))[-1]['id']}"

    async def meet(self, agent="buddy-agent", canvas=None):
        started = await self.post("/meetings/start", meetingTypeId=agent, canvasType=canvas)
        await trio.sleep(1)
        return f"/meetings/{started['id']}"

    async def tell(self, meeting, text):
        await self.post(f"{meeting}/message", content=text)
        while (now := await self.get(meeting))["answering"] or now["drawing"]:  # noqa: ASYNC110
            await trio.sleep(0.5)
        return now

    async def edit(self, meeting, expect=200, **data):
        return await self.call("PUT", f"sessions/{self.id}{meeting}/canvas", expect, data=data)

    def cards(self, kind="invite"):
        return {key: card for key, card in self.assistant.status.cards.items() if card.kind == kind}
