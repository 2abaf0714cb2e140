"""Finds, checks and starts flows."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import trio

from roomtone import ConflictError, Host, MisuseError, RoomtoneError, Tool, describe
from roomtone_plugins.flows.api import Browser
from roomtone_plugins.flows.flow import BROWSER, Flow, FlowFolder
from roomtone_plugins.flows.run import Run

if TYPE_CHECKING:
    from roomtone_plugins.flows.plan import Plan


class Runner:
    def __init__(self, host: Host) -> None:
        self.flows = FlowFolder(host.folder / "flows")
        self._host = host
        self._running = set[str]()

    @property
    def browser(self) -> Browser | None:
        return next(iter(self._host.gather("find_browser")), None)

    async def tools(self) -> dict[str, Tool]:
        """Those that a step may name. The browser's are reached through their actions alone."""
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
            yield Run(self._host, plan)

    def _is_action(self, tool: Tool) -> bool:
        browser = self.browser if tool.group == BROWSER else None
        return browser is not None and tool in browser.actions.values()
