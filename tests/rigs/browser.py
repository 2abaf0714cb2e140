"""Opens the console in Chromium, on a scripted assistant."""

import shutil
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx
import pytest
import trio
from playwright.sync_api import expect, sync_playwright

from roomtone.testing import Assistant

PATIENCE = 60
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


class Served:
    """An assistant and its API, on the real clock and in a thread, since Playwright blocks."""

    def __init__(self, assistant):
        self.assistant = assistant

    @contextmanager
    def running(self):
        started = Future()
        thread = threading.Thread(target=trio.run, args=[self._serve, started], daemon=True)
        thread.start()
        self.url, self.token = started.result(PATIENCE)
        headers = {"Authorization": f"Bearer {self.token}"}
        self.api = httpx.Client(
            base_url=f"{self.url}/api/", headers=headers, trust_env=False, timeout=PATIENCE
        )
        try:
            yield self
        finally:
            self.api.close()
            self.call(self._done.set)
            thread.join(PATIENCE)

    def run(self, function, *arguments, **options):
        """Await an async function on the assistant's thread."""
        return trio.from_thread.run(partial(function, *arguments, **options), trio_token=self._trio)

    def call(self, function, *arguments):
        """Call a plain function on the assistant's thread."""
        return trio.from_thread.run_sync(function, *arguments, trio_token=self._trio)

    def until(self, condition):
        self.run(self.assistant.until, condition, PATIENCE)

    def answer(self, route, condition):
        """What a route answers, once the condition holds of it."""
        deadline = time.monotonic() + PATIENCE
        while not condition(answer := self.api.get(route).json()):
            assert time.monotonic() < deadline, answer
            time.sleep(0.05)
        return answer

    async def _serve(self, started):
        self._trio, self._done = trio.lowlevel.current_trio_token(), trio.Event()
        try:
            async with self.assistant.running(), self.assistant.serving() as address:
                started.set_result(address)
                await self._done.wait()
        except BaseException as error:
            if started.done():
                raise
            started.set_exception(error)


class Console(Served):
    @contextmanager
    def opened(self, browser, route="#/talk"):
        """The test fails if the page throws, or breaks its Content-Security-Policy."""
        self.faults = []
        with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
            self.page = context.new_page()
            self.page.set_default_timeout(PATIENCE * 1000)
            self.page.on("pageerror", lambda error: self.faults.append(error.stack))
            self.page.on("console", self._note)
            self.page.goto(f"{self.url}/console/{route}#token={self.token}")
            yield self
        assert not self.faults

    def panel(self, title):
        """Go to a panel by the menu. Returns its locator."""
        self.page.get_by_role("navigation", name="Panels").get_by_role("link", name=title).click()
        return self.page.get_by_role("region", name=title, exact=True)

    def _note(self, message):
        refused = message.text.startswith(("Failed to load resource", "WebSocket connection"))
        if message.type == "error" and not refused:
            self.faults.append(message.text)


@pytest.fixture(scope="module")
def browser(require):
    require("chromium")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=OFFLINE
        )
        yield chromium
        chromium.close()


@pytest.fixture
def open_console(browser, home):
    """Takes `Assistant`'s arguments but the home, and gives a `Console`."""

    def open_(*settings, **options):
        console = stack.enter_context(Console(Assistant(home, *settings, **options)).running())
        return stack.enter_context(console.opened(browser))

    with ExitStack() as stack:
        yield open_
