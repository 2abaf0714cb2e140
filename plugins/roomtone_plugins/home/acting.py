"""Sends commands, watches what comes of them, and says that."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import trio

from roomtone import RoomtoneError, join_with_and
from roomtone_plugins.home import wording
from roomtone_plugins.home.api import Entity
from roomtone_plugins.home.commands import Command

if TYPE_CHECKING:
    from roomtone_plugins.home.mirror import Mirror

RESPONSE_SECONDS = 3
MOTOR_SECONDS = 12
"""How much longer to wait for a lock that says that it is turning."""
_TURNING = {"locking", "unlocking"}
_UNKNOWN = "may not have changed, because Home Assistant stopped answering"


@dataclass
class Report:
    sent: list[Command] = field(default_factory=list)
    """Those that took effect, or yet may."""
    successes: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    failures: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The devices' names, by what is to be said of them."""

    def __str__(self) -> str:
        clauses = [*self.successes.items(), *self.failures.items()]
        return " ".join(
            f"I've started {join_with_and(names)}."
            if clause == "{is} started"
            else wording.sentence(names, clause)
            for clause, names in clauses
        )


def is_needless(command: Command) -> bool:
    """Whether it is in that state already. A bulb's levels and assumed states are not trusted."""
    entity = command.entity
    is_rough = entity.domain == "light" and command.data
    if not command.reached or is_rough or entity.attributes.get("assumed_state"):
        return False
    return command.reached(entity)


async def perform(mirror: "Mirror", commands: Sequence[Command]) -> Report:
    from roomtone_plugins.home.link import NoAnswerError, RefusedError

    report, batches = Report(), defaultdict[str, list[Command]](list)
    errors: dict[str, RoomtoneError] = {}
    for command in commands:
        if command.entity.available and not is_needless(command):
            batches[json.dumps([command.entity.domain, command.service, command.data])].append(
                command
            )

    def now(command: Command) -> Entity:
        return mirror.states.get(command.entity.id, command.entity)

    async def send(batch: list[Command]) -> None:
        ids, waiting = [command.entity.id for command in batch], list(batch)

        def settled() -> bool:
            while waiting and _is_settled(waiting[-1], now(waiting[-1])):
                waiting.pop()
            return not waiting

        try:
            await mirror.send(ids, batch[0].service, batch[0].data)
        except (RefusedError, NoAnswerError) as error:
            errors.update(dict.fromkeys(ids, error))
            return
        with trio.move_on_after(RESPONSE_SECONDS):
            await mirror.changes.until(settled)
        with trio.move_on_after(MOTOR_SECONDS):
            await mirror.changes.until(lambda: all(now(c).state not in _TURNING for c in waiting))

    async with trio.open_nursery() as nursery:
        for batch in batches.values():
            nursery.start_soon(send, batch)

    for command in commands:
        entity, error = now(command), errors.get(command.entity.id)
        clause, into, was_sent = "", report.failures, True
        if not command.entity.available:
            clause, was_sent = "{is} unavailable", False
        elif is_needless(command):
            clause, into, was_sent = f"{{is}} already {command.outcome}", report.successes, False
        elif (
            (command.reached or not error)
            and (clause := _success(command, entity))
            and not (error and entity == command.entity)
        ):
            into = report.successes  # One device's error need not have stopped the others.
        elif isinstance(error, RefusedError):
            clause, was_sent = f"gave an error: {error.reason}", False
        else:
            clause = _UNKNOWN if error else _failure(entity)
        into[clause].append(entity.name)
        report.sent += [command] * was_sent
    if news := {said: names for said, names in report.successes.items() if "already" not in said}:
        report.successes = defaultdict(list, news)
    return report


def _is_settled(command: Command, now: Entity) -> bool:
    has_jammed = now.state == "jammed" != command.entity.state
    return bool(_success(command, now)) or has_jammed or not now.available


def _success(command: Command, now: Entity) -> str:
    if command.reached is None:
        return f"{{is}} {command.outcome}"
    if command.reached(now):
        return f"{{is}} now {command.outcome}"
    return f"{{is}} {now.state}" if now.state == command.meanwhile else ""


def _failure(now: Entity) -> str:
    if now.state in {"jammed", "unavailable", *_TURNING}:
        return f"{{is}} {'still ' * (now.state in _TURNING)}{now.state}"
    return "did not respond"
