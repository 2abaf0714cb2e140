"""Which tab an action goes to. A flow's run, and a model's turn, each keep to one."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property
from weakref import WeakKeyDictionary

import trio

from roomtone import Host, NotFoundError, Tool, Turn
from roomtone_plugins.companion.pairing import EXTENSION_FOLDER, EXTENSION_ID
from roomtone_plugins.companion.refusals import BrowserError
from roomtone_plugins.companion.relay_service import RelayService
from roomtone_plugins.companion.status import CompanionStatus

ACTION_SECONDS = 20
UNSHARE_SECONDS = 5
RECENT_SECONDS = 120

_tab_of_run = ContextVar[int | None]("tab_of_run", default=None)


class Browser:
    def __init__(self, host: Host) -> None:
        self.service = RelayService(
            host, warm_up=lambda: self.actions, changed=self._offer_tools_if_usable
        )
        self._host = host
        self._flows: dict[int, str] = {}
        self._tab_of_turn = WeakKeyDictionary[Turn, int]()
        self._last_use: dict[str, tuple[int, float]] = {}
        self._offer: ExitStack | None = None

    @property
    def connected(self) -> bool:
        return self.service.link is not None

    @cached_property
    def actions(self) -> Mapping[str, Tool]:
        from roomtone_plugins.companion.actions import make_tools

        return make_tools(self, self._host)

    def status(self) -> CompanionStatus:
        service, link = self.service, self.service.link
        return CompanionStatus(
            relay=service.state,
            problem=service.problem,
            port=service.port,
            extension_id=EXTENSION_ID,
            extension_folder=str(EXTENSION_FOLDER),
            connected=link is not None,
            refused=service.refused,
            tabs=link.tabs if link else [],
            paused=link.paused if link else [],
            chosen=link.chosen if link else None,
            flows=dict(self._flows),
        )

    def choose_tab(self, wanted: int | None = None) -> int:
        link = self.service.require_link()
        tab = link.chosen if wanted is None else wanted
        if tab is None:
            raise BrowserError("tab_not_shared")
        if tab in self._flows:
            raise BrowserError("tab_busy")
        if any(shared.id == tab for shared in link.tabs):
            return tab
        if tab == link.chosen or any(paused.id == tab for paused in link.paused):
            raise BrowserError("new_origin")
        raise BrowserError("tab_not_shared", f"Tab {tab} is not shared.")

    @contextmanager
    def reserve(self, flow: str, tab: int | None) -> Iterator[None]:
        tab = self.choose_tab(tab)
        self._flows[tab] = flow
        token = _tab_of_run.set(tab)
        self.service.announce()
        try:
            yield
        finally:
            _tab_of_run.reset(token)
            del self._flows[tab]
            self.service.announce()

    async def act(self, turn: Turn, action: str, **options: object) -> str:
        link = self.service.require_link()
        if (tab := _tab_of_run.get()) is None:
            tab = self._tab_for(turn, link.chosen)
        return await link.act(tab, action, options, ACTION_SECONDS)

    async def peek(self, turn: Turn, action: str, **options: object) -> str:
        """As `act`, without counting as the turn's choice of a tab."""
        link = self.service.require_link()
        if (tab := _tab_of_run.get() or self._tab_of_turn.get(turn, link.chosen)) is None:
            raise BrowserError("tab_not_shared")
        return await link.act(tab, action, options, ACTION_SECONDS)

    def require_same_tab(self, turn: Turn) -> None:
        """A "go ahead" is a turn of its own, and must not act on a tab that has since come up."""
        if _tab_of_run.get() is None and (last_use := self._last_use.pop(turn.channel, None)):
            before, at = last_use
            tab = self._tab_of_turn.get(turn, self.service.require_link().chosen)
            if tab != before and trio.current_time() - at < RECENT_SECONDS:
                raise BrowserError("tab_changed")

    async def unshare(self, tab: int) -> None:
        def is_shared() -> bool:
            status = self.status()
            return tab in [t.id for t in status.tabs] + [t.id for t in status.paused]

        if not is_shared():
            raise NotFoundError(f"Tab {tab} is not shared.")
        await self.service.require_link().unshare(tab)
        with trio.move_on_after(UNSHARE_SECONDS):
            return await self.service.changes.until(lambda: not is_shared())
        raise BrowserError("action_timeout")

    def _tab_for(self, turn: Turn, chosen: int | None) -> int:
        if (tab := self._tab_of_turn.get(turn, chosen)) is None:
            raise BrowserError("tab_not_shared")
        if tab in self._flows:
            raise BrowserError("tab_busy")
        self._tab_of_turn[turn] = tab
        self._last_use[turn.channel] = tab, trio.current_time()
        return tab

    def _offer_tools_if_usable(self) -> None:
        # A run that has lost its tab keeps the tools, so that its next step learns why.
        link = self.service.link
        usable = self._flows or (link and link.chosen is not None)
        if usable and not self._offer:
            self._offer = ExitStack()
            self._offer.enter_context(self._host.offer_tools(list(self.actions.values())))
        elif self._offer and not usable:
            self._offer.close()
            self._offer = None
