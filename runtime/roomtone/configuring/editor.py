"""What the Settings page can do to the running assistant."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, suppress
from functools import partial
from typing import Any

import trio

from roomtone import events
from roomtone.app import App
from roomtone.audio.pcm import Audio
from roomtone.configuring import trials
from roomtone.configuring.forms import Section, describe_section
from roomtone.configuring.key_files import KeyFiles
from roomtone.configuring.proposals import Answers, Proposal, page_steps, propose
from roomtone.configuring.restarts import Change, Restarts, would_be_cut_off
from roomtone.configuring.steps import is_wanted, label_of
from roomtone.configuring.values import RefusedValueError
from roomtone.errors import ConflictError, MisuseError, NotFoundError, RoomtoneError, describe
from roomtone.loading.configuration import Configuration
from roomtone.loading.setup_steps import SetupStep
from roomtone.speech.slots import Priority
from roomtone.storage.settings import assignments

CHOICES_SECONDS = 15
WAIT_FOR_SPEAKER_SECONDS = 5

Report = Callable[[dict[str, Any]], Awaitable[None]]


class Editor:
    """With no `restarts`, saved settings apply from the next start."""

    def __init__(self, app: App, overrides: Sequence[str], restarts: Restarts | None) -> None:
        self._app = app
        self._overrides = overrides
        self._restarts = restarts
        self._is_trying = False

    async def sections(self) -> list[Section]:
        return [
            await describe_section(self._app, table, steps, self._overridden(table))
            for table, steps in page_steps(self._app).items()
        ]

    async def section(self, table: str, answers: Answers) -> Section:
        """An answer can bring up further fields, as an address does one for its key."""
        with closing(KeyFiles(self._app.paths, table)) as files:
            draft = await self._propose(table, answers, files)
            with closing(draft.app.store):
                return await describe_section(
                    draft.app, table, draft.steps, self._overridden(table)
                )

    async def choices(self, table: str, key: str, answers: Answers) -> dict[str, str]:
        with closing(KeyFiles(self._app.paths, table)) as files, ExitStack() as stack:
            steps = page_steps(self._app).get(table, {})
            if answers:
                draft = await self._propose(table, answers, files)
                stack.enter_context(closing(draft.app.store))
                steps = draft.steps
            if not (key in steps and (choices := steps[key].choices)):
                raise NotFoundError("That setting has no choices.")
            with trio.move_on_after(CHOICES_SECONDS), suppress(RoomtoneError):
                return dict(await choices())
        return {}

    async def change(
        self, table: str, answers: Answers, save: bool, accepted: Collection[str], report: Report
    ) -> None:
        """Try the answers and, with `save`, keep them. The last report has the `outcome`.

        `accepted` holds the warnings that the user has already agreed to.
        """
        proposal = None
        try:
            with self._alone(), ExitStack() as undo:
                files = undo.enter_context(closing(KeyFiles(self._app.paths, table)))
                proposal = await self._propose(table, answers, files)
                restarts = self._restarts if save and proposal.values else None
                if restarts and await self._warn(accepted, report):
                    return
                await self._try(proposal, save, report)
                if restarts and await self._warn(accepted, report):  # A call may have begun.
                    return
                change = Change(proposal, files)
                if restarts:
                    await report({"outcome": "restarting", "change": change.id})
                    restarts.begin(change)
                    undo.pop_all()
                elif save and proposal.values:
                    change.store(self._app.paths)
                    await report({"outcome": "saved_for_next_start"})
                else:
                    await report({"outcome": "saved" if save else "tried"})
        except Exception as error:  # A plugin's step may raise anything.
            key = error.key if isinstance(error, RefusedValueError) else ""
            reason = _for_the_page(describe(error), proposal)
            await report({"outcome": "refused", "key": key, "reason": reason})

    def outcome(self, change: str) -> Change:
        if not (self._restarts and (latest := self._restarts.latest) and latest.id == change):
            raise NotFoundError("Roomtone was stopped meanwhile. Check what was saved.")
        return latest

    async def _warn(self, accepted: Collection[str], report: Report) -> bool:
        warnings = await would_be_cut_off(self._app)
        if is_new := not set(warnings) <= set(accepted):
            await report({"outcome": "warned", "warnings": warnings})
        return is_new

    async def _try(self, proposal: Proposal, save: bool, report: Report) -> None:
        app, table = proposal.app, proposal.table
        if failure := app.configuration.plugins.failures.get(table):
            raise RoomtoneError(failure)
        async with AsyncExitStack() as stack:
            self._show_downloads(app, stack)
            await stack.enter_async_context(app.running())
            undo = await stack.enter_async_context(AsyncExitStack())
            for key, value in proposal.own_values.items():
                await _put_in_force(page_steps(self._app)[table][key], value, undo)
            tried = _steps_to_try(proposal)
            for step in tried:
                await report({"doing": step.before_trial or "Trying it."})
                await report({"found": await trials.try_step(app, step, self._play)})
            checks = {} if tried else app.call_hook("register_checks", dict).get(table, {})
            for check in checks.values():
                await report({"found": await trials.attempt(app, check)})
            if save:
                undo.pop_all()

    def _show_downloads(self, trial: App, stack: AsyncExitStack) -> None:
        def relay(event: events.Event) -> None:
            if isinstance(event, events.Download):
                self._app.bus.emit(event)

        def end_unfinished() -> None:
            for name in trial.board.downloads:
                self._app.board.downloads.pop(name, None)

        trial.bus.observe(relay)
        stack.callback(end_unfinished)

    async def _play(self, sound: Audio) -> bool:
        """Through the room's own queue, so that it is not taken for someone talking."""
        say = self._app.room.announcer.say
        played = await say([sound], Priority.ALARM, WAIT_FOR_SPEAKER_SECONDS, 0)
        return played.finished or played.interrupted

    async def _propose(self, table: str, answers: Answers, files: KeyFiles) -> Proposal:
        plugins = self._app.configuration.plugins.available
        load = partial(Configuration.load, self._app.paths, self._overrides, plugins)
        overridden = self._overridden(table)
        return await trio.to_thread.run_sync(propose, load, table, answers, overridden, files)

    def _overridden(self, table: str) -> Collection[str]:
        return assignments(self._overrides).get(table, {})

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if self._is_trying or (self._restarts and self._restarts.pending):
            raise ConflictError("Another change is being tried. Wait for it to finish.")
        self._is_trying = True
        try:
            yield
        finally:
            self._is_trying = False


async def _put_in_force(step: SetupStep, value: str, undo: AsyncExitStack) -> None:
    assert step.present
    assert step.save
    save, before = step.save, await step.present()

    async def put_back() -> None:
        with trio.CancelScope(shield=True):
            await save(before)

    try:
        await save(value)
    except MisuseError as error:
        raise RefusedValueError(step.key, str(error)) from None
    undo.push_async_callback(put_back)


def _steps_to_try(proposal: Proposal) -> list[SetupStep]:
    """A step with no trial of its own is tried by the next, as an address is by its key's."""
    changed = {*proposal.values, *proposal.own_values, *proposal.withheld}
    chosen: dict[object, SetupStep] = {}
    is_due = False
    for key, step in proposal.steps.items():
        is_due = is_due or key in changed or not changed
        if is_due and is_wanted(step) and (step.trial or step.sample):
            chosen.setdefault(step.trial or "one sample", step)
            is_due = False
    if is_due and not chosen:
        chosen = {step.trial: step for step in proposal.steps.values() if step.trial}
    return list(chosen.values())


def _for_the_page(reason: str, proposal: Proposal | None) -> str:
    """There, a setting goes by its label."""
    if not proposal:
        return reason
    for key, step in proposal.steps.items():
        reason = reason.replace(f"{proposal.table}.{key}", f'"{label_of(step)}"')
    if any(key in proposal.values for key in proposal.withheld):
        reason += " A saved key is never sent to a new address, so type it again if one is needed."
    return reason
