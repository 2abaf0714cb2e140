"""The routes of the Home page: the plugins' sections as JSON, and the presses on them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

import trio
from fastapi import APIRouter, Body

from roomtone import ConflictError, Host, NotFoundError, RoomtoneError, root_cause
from roomtone_plugins.console.api import Action, Contents, Section, SectionChanged
from roomtone_plugins.console.presses import Answer, Presses

log = logging.getLogger(__name__)

READ_SECONDS = 10
PRESS_SECONDS = 60


@dataclass(frozen=True)
class Press:
    action: str
    row: str | None = None
    """None for the form that adds."""
    values: dict[str, str] = field(default_factory=dict)
    agreed: list[str] = field(default_factory=list)


def section_routes(host: Host) -> APIRouter:
    router, presses = APIRouter(), Presses(host)
    offered: list[Section] = host.gather("register_sections")
    sections = {each.id: each for each in sorted(offered, key=lambda s: (s.order, s.title))}

    async def read(id: str) -> Contents:
        if id not in sections:
            raise NotFoundError("There is no such section.")
        with _guarded(sections[id], READ_SECONDS):
            return await sections[id].read()

    @router.get("/sections")
    async def outline() -> list[dict[str, Any]]:
        return [
            _plain(each, "id", "title", "icon", "events", "every") for each in sections.values()
        ]

    @router.get("/sections/{id}")
    async def contents(id: str) -> dict[str, Any]:
        found = await read(id)
        rows = [
            _plain(row, "id", "title", "detail", "problem", "ends_at", "heading")
            | {"actions": list(map(_drawn, row.actions))}
            for row in found.rows
        ]
        add = found.add and _drawn(found.add)
        return _plain(found, "empty", "problem") | {"rows": rows, "add": add}

    @router.post("/sections/{id}")
    async def press(id: str, press: Press) -> Answer:
        action = _pressed(await read(id), press)
        try:
            with _guarded(sections[id], PRESS_SECONDS):
                return await presses.carry_out(action, press.values, press.agreed)
        finally:
            host.emit(SectionChanged(id))

    @router.post("/undo")
    async def undo(change: Annotated[str, Body(embed=True)] = "") -> Answer:
        return await presses.undo(change)

    return router


def _pressed(contents: Contents, press: Press) -> Action:
    """From the section as it is now, so that a page which lags cannot act on something else."""
    actions = [action for row in contents.rows if row.id == press.row for action in row.actions]
    for action in [contents.add] if press.row is None else actions:
        if action and action.label == press.action:
            return action
    raise ConflictError("That has changed or gone in the meantime, so nothing was done.")


@contextmanager
def _guarded(section: Section, seconds: float) -> Iterator[None]:
    """A plugin's crash or hang costs only its own section."""
    try:
        with trio.fail_after(seconds):
            yield
    except Exception as error:
        match root_cause(error):
            case RoomtoneError() as refusal:
                raise refusal from None
            case trio.TooSlowError():
                raise RoomtoneError(f"“{section.title}” did not answer in time.") from None
        log.exception("The section %s crashed", section.id)
        raise RoomtoneError(f"Something went wrong in “{section.title}”.") from error


def _drawn(action: Action) -> dict[str, Any]:
    inputs = [{k: v for k, v in vars(each).items() if k != "parse"} for each in action.inputs]
    return _plain(action, "label", "icon") | {"inputs": inputs}


def _plain(value: object, *names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}
