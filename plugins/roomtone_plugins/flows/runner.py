"""Finds, checks, starts and stops flows."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import trio

from roomtone import (
    ConflictError,
    Host,
    MisuseError,
    NotFoundError,
    RoomtoneError,
    Tool,
    describe,
    events,
)
from roomtone_plugins.flows.api import Browser
from roomtone_plugins.flows.flow import BROWSER, Flow, FlowFolder
from roomtone_plugins.flows.run import Run
from roomtone_plugins.flows.wording import as_said

if TYPE_CHECKING:
    from roomtone_plugins.flows.plan import Plan


class Runner:
    def __init__(self, host: Host) -> None:
        self.flows = FlowFolder(host.folder / "flows")
        self._host = host
        self._running = set[str]()
        self.latest_runs: dict[str, Run] = {}
        self.nursery: trio.Nursery | None = None
        """For runs that outlive the request that began them. Only a listening assistant has one."""

    async def serve(self) -> None:
        with self._host.subscribe() as happenings:
            async with trio.open_nursery() as self.nursery:
                async for event in happenings:
                    if isinstance(event, events.Erased):  # A step's result may hold it too.
                        for name in self.latest_runs.keys() - self._running:
                            del self.latest_runs[name]

    @property
    def browser(self) -> Browser | None:
        return next(iter(self._host.gather("find_browser")), None)

    async def tools(self) -> dict[str, Tool]:
        """The tools that a step may name. The browser's are reached through their actions alone."""
        offered = await self._host.settled_tools()
        return {t.name: t for t in offered if t.for_model and not self._is_action(t)}

    async def actions(self) -> Mapping[str, Tool]:
        browser = self.browser
        return await trio.to_thread.run_sync(lambda: browser.actions) if browser else {}

    async def plan(self, wanted: str) -> "Plan":
        """Raises `MisuseError` if the flow is wrong in itself."""
        try:
            file = await trio.to_thread.run_sync(self.flows.locate, wanted)
            flow = await trio.to_thread.run_sync(Flow.read, file)
        except OSError as error:
            raise MisuseError(describe(error)) from None
        await trio.to_thread.run_sync(import_module, "jsonschema")  # Too slow for the event loop.
        from roomtone_plugins.flows.plan import Plan

        actions = await self.actions() if flow.uses_browser else {}
        return Plan.of(file.stem, flow, await self.tools(), actions)

    def advice(self, plan: "Plan") -> str:
        """What would keep a sound flow from running now."""
        try:
            if plan.uses_browser and self.browser:
                self.browser.choose_tab()
        except RoomtoneError as error:
            return str(error)
        return ""

    @contextmanager
    def prepare(self, plan: "Plan", tab: int | None = None) -> Iterator[Run]:
        """Refuses unless the run can begin, and releases its tab however it ends."""
        if plan.name in self._running:
            raise ConflictError(f"The {plan.name} flow is already running.")
        with ExitStack() as held:
            if plan.uses_browser and self.browser:
                held.enter_context(self.browser.reserve(plan.name, tab))
            self._running.add(plan.name)
            held.callback(self._running.remove, plan.name)
            self.latest_runs[plan.name] = run = Run(self._host, plan)
            yield run

    async def start(self, plan: "Plan", tab: int | None) -> None:
        """Returns once the run has begun. It goes on, whatever becomes of the caller."""

        async def perform(task_status: trio.TaskStatus[None]) -> None:
            with self.prepare(plan, tab) as run:
                task_status.started()
                await run.perform()

        if self.nursery is None:
            raise ConflictError("Only the listening assistant can run a flow in the background.")
        await self.nursery.start(perform)

    def stop(self, name: str) -> None:
        """Stopping a run that has already ended does nothing."""
        runs = [run for key, run in self.latest_runs.items() if as_said(key) == as_said(name)]
        if not runs:
            raise NotFoundError(f"The {name} flow is not running.")
        for run in runs:
            run.stop()

    def _is_action(self, tool: Tool) -> bool:
        browser = self.browser if tool.group == BROWSER else None
        return browser is not None and tool in browser.actions.values()
