"""The routes under /api/flows."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import trio
from fastapi import APIRouter, Body, Request

from roomtone import MisuseError, Tool, describe
from roomtone_plugins.flows.flow import BROWSER, Flow
from roomtone_plugins.flows.run import Progress, Report, Run
from roomtone_plugins.flows.runner import Runner

Name = Annotated[str, Body(embed=True, pattern=r"^[^\x00]+$", max_length=1000)]
Tab = Annotated[int | None, Body(embed=True)]


@dataclass(frozen=True)
class Saved:
    name: str
    description: str
    steps: int
    problem: str
    run: Progress | None = None
    """Its latest run since Roomtone started."""


@dataclass(frozen=True)
class Listing:
    folder: str
    flows: list[Saved]


@dataclass(frozen=True)
class Checked:
    flow: str
    steps: int
    advice: str


def router(runner: Runner) -> APIRouter:
    routes = APIRouter(prefix="/flows")

    @routes.get("")
    async def saved() -> Listing:
        flows = await trio.to_thread.run_sync(lambda: list(map(_summary, runner.flows.files())))
        runs = {name: run.progress() for name, run in runner.latest_runs.items()}
        return Listing(str(runner.flows.folder), [replace(f, run=runs.get(f.name)) for f in flows])

    @routes.get("/tools")
    async def tools() -> list[dict[str, Any]]:
        listed = [_described(name, tool) for name, tool in sorted((await runner.tools()).items())]
        if browser := runner.browser:
            actions = [_described(name, tool) for name, tool in (await runner.actions()).items()]
            built_in = {"built_in": True, "connected": browser.connected, "actions": actions}
            listed.insert(0, {"name": BROWSER, "description": "Work in the shared tab."} | built_in)
        return listed

    @routes.post("/check")
    async def check(flow: Name) -> Checked:
        plan = await runner.plan(flow)
        return Checked(plan.name, len(plan.calls), runner.advice(plan))

    @routes.post("/start")
    async def start(flow: Name, tab: Tab = None) -> dict[str, str]:
        """Answers once the run has begun. `GET /flows` has its progress."""
        await runner.start(plan := await runner.plan(flow), tab)
        return {"started": plan.name}

    @routes.post("/stop")
    async def stop(flow: Name) -> dict[str, str]:
        runner.stop(flow)
        return {"stopped": flow}

    @routes.post("/run")
    async def run(request: Request, flow: Name, tab: Tab = None) -> Report:
        with runner.prepare(await runner.plan(flow), tab) as run:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_stop_if_abandoned, request, run)
                report = await run.perform()
                nursery.cancel_scope.cancel()
        return report

    return routes


async def _stop_if_abandoned(request: Request, run: Run) -> None:
    """Ctrl-C in `roomtone flow run` reaches the assistant as a closed connection."""
    while (await request.receive())["type"] != "http.disconnect":
        pass
    run.stop()


def _summary(file: Path) -> Saved:
    try:
        flow = Flow.read(file)
    except (MisuseError, OSError) as error:
        return Saved(file.stem, "", 0, describe(error))
    return Saved(file.stem, flow.description, len(flow.steps), "")


def _described(name: str, tool: Tool) -> dict[str, Any]:
    arguments = list(tool.parameters.get("properties", {}))
    return {"name": name, "description": tool.description, "arguments": arguments}
