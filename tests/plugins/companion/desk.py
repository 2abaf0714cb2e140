"""A person at a desk: Chromium with the real extension, and an assistant to pair it with."""

import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from roomtone import Host
from roomtone.testing import Assistant
from roomtone_plugins.companion.browser import Browser
from roomtone_plugins.companion.pairing import EXTENSION_FOLDER, EXTENSION_ORIGIN
from tests.plugins.companion.site import PASSWORD
from tests.rigs.browser import OFFLINE, PATIENCE, Served


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def signed_in_chromium(profile, site):
    expect.set_options(timeout=PATIENCE * 1000)
    folders = f"{EXTENSION_FOLDER},{Path(__file__).with_name('password_manager')}"
    loading = [f"--load-extension={folders}", f"--disable-extensions-except={folders}"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), args=[*OFFLINE, *loading]
        )
        chromium.set_default_timeout(PATIENCE * 1000)
        (page,) = chromium.pages
        page.goto(site.url)
        page.get_by_label("User").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{site.url}/")
        # Playwright cannot reach the toolbar. In a tab behind, the popup sees the tab in front.
        page.goto(f"{EXTENSION_ORIGIN}/popup.html")
        yield chromium
        chromium.close()


class Desk(ExitStack):
    def __init__(self, chromium, site, home):
        super().__init__()
        self.chromium, self.site, self.home = chromium, site, home
        self.popup = chromium.pages[0]
        self.port = free_port()
        self._threads = self.enter_context(ThreadPoolExecutor())
        self._life = self.enter_context(ExitStack())
        self.callback(self._close_tabs)

    def start(self, *settings, **options):
        """Start the assistant, in place of any that is running."""
        self.quit()
        self.assistant = Assistant(self.home, f"companion.port={self.port}", *settings, **options)
        self.served = self._life.enter_context(Served(self.assistant).running())
        self.api = self.served.api

    def quit(self):
        self._life.close()

    @property
    def link(self):
        return self.assistant.app.shared["companion", Browser].service.link

    def status(self):
        return self.api.get("companion").json()

    def until(self, condition):
        """Wait for a condition on the companion's status."""
        for _ in range(PATIENCE * 50):
            if condition(status := self.status()):
                return status
            self.popup.wait_for_timeout(20)
        raise AssertionError(f"It never happened: {status}")

    def paste(self, code):
        self.popup.evaluate("chrome.runtime.sendMessage({ type: 'unpair' })")
        self.popup.get_by_label("Pairing code").fill(code)
        self.popup.get_by_label("Pairing code").press("Enter")

    def pair(self):
        self.paste(code := self.api.post("companion/pair").json()["code"])
        self.until(lambda status: status["connected"])
        return code

    def visit(self, address):
        page = self.chromium.new_page()
        page.goto(address if ":" in address else self.site.url + address)
        self.open_popup(page)
        return page

    def open_popup(self, page):
        page.bring_to_front()
        self.popup.reload()

    def press(self, label):
        """A button of the popup, which is behind and so draws too seldom for a pointer."""
        button = self.popup.get_by_role("button", name=label, exact=True).first
        expect(button).to_be_enabled()
        button.press("Enter")

    def share(self, address):
        page = self.visit(address)
        before = len(self.status()["tabs"])
        self.press("Share this tab")
        self.until(lambda status: len(status["tabs"]) > before)
        return page

    def call(self, action, **arguments):
        conversation = self.served.call(Host(self.assistant.app, "test").open_conversation, "test")
        return self.served.run(conversation.call, f"browser_{action}", arguments)

    def do(self, action, **arguments):
        result = self.call(action, **arguments)
        assert result.ok, result.text
        return result.text

    def refusal(self, action, **arguments):
        """The name of the action's failure."""
        result = self.call(action, **arguments)
        assert not result.ok, result.text
        return result.text.partition(":")[0]

    def meanwhile(self, function, *arguments, **options):
        return self._threads.submit(function, *arguments, **options)

    def ask(self, text):
        return self.served.run(self.assistant.typed.ask, text)

    def save_flow(self, name, text):
        (self.home / "flows").mkdir(exist_ok=True)
        (self.home / "flows" / f"{name}.toml").write_text(text)

    def _close_tabs(self):
        for page in self.chromium.pages[1:]:
            page.close()
