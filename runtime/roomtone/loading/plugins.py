"""Loads plugins and calls their hooks, so that one plugin's failure costs only that plugin."""

import inspect
import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile
from operator import eq
from typing import Any, Literal

import pluggy

from roomtone import hookspecs
from roomtone.errors import MisuseError, RoomtoneError, describe, root_cause

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PluginReport:
    name: str
    source: str
    """The package or the file that it came from."""
    hooks: list[str]
    state: Literal["ok", "disabled", "failed"]
    reason: str


class Plugins:
    def __init__(
        self, available: Mapping[str, Callable[[], object]], disabled: Collection[str] = ()
    ) -> None:
        self.available = available
        self.disabled = set(disabled)
        self.failures: dict[str, str] = {}
        self._manager = pluggy.PluginManager("roomtone")
        self._manager.add_hookspecs(hookspecs)
        for name, load in available.items():
            if name not in disabled:
                with self.blame(name):
                    self._manager.register(load(), name)
        self.call("register_hookspecs", shape=self._manager.add_hookspecs)
        for name in set(available) - self.absent:
            with self.blame(name):
                self._check_hooks(name)

    @property
    def absent(self) -> set[str]:
        """Installed, but not running."""
        return self.disabled | set(self.failures)

    def describe(self) -> list[PluginReport]:
        def report(name: str) -> PluginReport:
            source, plugin = (
                getattr(self.available[name], "source", ""),
                self._manager.get_plugin(name),
            )
            if plugin is None:
                reason = self.failures.get(name, "")
                return PluginReport(name, source, [], "failed" if reason else "disabled", reason)
            hooks = sorted(caller.name for caller in self._manager.get_hookcallers(plugin) or ())
            return PluginReport(name, source, hooks, "ok", "")

        return [report(name) for name in self.available]

    def owner_of(self, module: str) -> str | None:
        """The plugin whose own module is nearest to this one, within one package."""
        nearness = {
            name: sum(takewhile(bool, map(eq, module.split("."), plugin.__name__.split("."))))
            for name, plugin in self._manager.list_name_plugin()
            if inspect.ismodule(plugin)
        }
        return max(filter(nearness.get, nearness), key=nearness.__getitem__, default=None)

    def call(
        self,
        hook: str,
        host_for: Callable[[str], object] | None = None,
        shape: Callable[[Any], Any] | None = None,
    ) -> dict[str, Any]:
        """Each plugin's answer to a hook, by plugin name, made into `shape`."""
        answers = {}
        caller = getattr(self._manager.hook, hook, None)  # Its plugin may be disabled.
        for implementation in caller.get_hookimpls() if caller else ():
            name = implementation.plugin_name
            with self.blame(name):
                arguments = [host_for(name)] if host_for and implementation.argnames else []
                if (answer := implementation.function(*arguments)) is not None:
                    answers[name] = shape(answer) if shape else answer
        return answers

    @contextmanager
    def blame(self, name: str) -> Iterator[None]:
        """If the block fails, record why and call no more of that plugin's hooks."""
        try:
            yield
        except Exception as error:
            if isinstance(root_cause(error), MisuseError):
                raise
            log.exception("The plugin %s failed to load", name)
            self.failures[name] = f"The plugin {name} failed to load: {_with_remedy(error)}"
            if self._manager.has_plugin(name):
                self._manager.unregister(name=name)

    def _check_hooks(self, name: str) -> None:
        plugin = self._manager.get_plugin(name)
        callers = {caller.name: caller for caller in self._manager.get_hookcallers(plugin) or ()}
        for hook, caller in callers.items():
            (own,) = (impl for impl in caller.get_hookimpls() if impl.plugin is plugin)
            if inspect.iscoroutinefunction(own.function):
                raise RoomtoneError(f"{hook} must be a plain def, not async.")
            if not (caller.has_spec() or own.optionalhook):
                known = [known for known, c in vars(self._manager.hook).items() if c.has_spec()]
                (nearest,) = get_close_matches(hook, known, n=1, cutoff=0)
                raise RoomtoneError(f"there is no hook {hook}. Did you mean {nearest}?")


def _with_remedy(error: Exception) -> str:
    """The error and what to do about it. A `RoomtoneError` already says that."""
    match root_cause(error):
        case RoomtoneError():
            return describe(error)
        case ModuleNotFoundError():
            return f"{describe(error)}. Install what it needs with `roomtone plugin install`."
    return f"{describe(error)}. `roomtone log` has the traceback."
