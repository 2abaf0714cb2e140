"""The Health panel in Chromium, while a model's or a voice's server fails and returns."""

import threading
from contextlib import ExitStack
from http.server import ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from roomtone import Host, events
from roomtone.speech import synthesis
from roomtone.testing import HttpAnswer, serve_http
from roomtone_plugins.llm import watching
from roomtone_plugins.remote import openai
from tests.rigs.servers import chat_answer

pytestmark = pytest.mark.real

REFUSALS = {401: "Check its key", 404: "Check its address", 500: "Restart it if it is yours"}


class Flaky(ThreadingHTTPServer):
    """A port of its own in front of a stand-in server, which can be stopped or hang."""

    def __init__(self, stand_in):
        super().__init__(("127.0.0.1", 0), stand_in.RequestHandlerClass, bind_and_activate=False)
        self.server_bind()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.asked, self.awake = stand_in.answers, [], threading.Event()
        self.awake.set()

    def start(self, stack):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(self.shutdown)
        stack.callback(self.awake.set)

    def finish_request(self, *request):
        self.awake.wait()
        super().finish_request(*request)

    def handle_error(self, *_):
        """The client gave up while it hung."""


def fails_and_clears(console, server, use, title, good):
    """The server is stopped to begin with, and `use` sends it a request."""
    health = console.panel("Health")
    row = health.locator(".problems li").filter(has_text=title)

    def returns():
        server.answers[:] = [good]
        server.awake.set()
        expect(health).to_contain_text("Everything is working")

    with ExitStack() as stack:
        expect(row).to_contain_text("cannot be reached. Start or restart it")
        expect(row.get_by_role("link")).to_have_attribute("href", "#/settings")
        server.start(stack)
        returns()
        for status, remedy in REFUSALS.items():
            server.answers[:] = [HttpAnswer(status=status, headers={"retry-after": 0})]
            use()
            expect(row).to_contain_text(f"HTTP {status}")
            expect(row).to_contain_text(remedy)
            returns()
        server.awake.clear()
        use()
        expect(row).to_contain_text("seconds. Start or restart it")
        returns()


def test_a_model_server_that_fails_is_named_with_a_remedy_until_it_returns(
    open_console, monkeypatch
):
    monkeypatch.setattr(watching, "RETRY_SECONDS", [0.1] * 1000)
    monkeypatch.setattr(watching, "SILENT_SECONDS", 1)
    with serve_http(good := chat_answer("Noon.")) as stand_in, Flaky(stand_in) as server:
        console = open_console("llm.provider=openai", f"llm.base_url={server.url}", real={"llm"})
        assistant = console.assistant
        console.until(lambda: "llm" in assistant.status.problems)
        assert not assistant.named("model_ready")

        def ask():
            console.call(assistant.nursery.start_soon, assistant.typed.ask, "why is the sky blue")

        fails_and_clears(console, server, ask, "Language model", good)
        assert assistant.named("model_ready")


def test_a_remote_voice_that_fails_is_named_with_a_remedy_until_it_returns(
    open_console, monkeypatch
):
    monkeypatch.setattr(synthesis, "RETRY_SECONDS", 0.1)
    monkeypatch.setattr(openai, "PATIENCE_SECONDS", 2)
    with serve_http(good := HttpAnswer(b"\x00\x10" * 240)) as stand_in, Flaky(stand_in) as server:
        chosen = ["tts.provider=openai", f"openai.base_url={server.url}", "tts.cache=no"]
        console = open_console(*chosen)
        host = Host(console.assistant.app, "test")
        console.run(host.say, "Hello.")
        fails_and_clears(
            console, server, lambda: console.run(host.say, "Hi."), "Remote voice", good
        )
        console.call(host.emit, events.Health("kitchen microphone", "failed", "It was unplugged."))
        expect(console.page.get_by_text("Kitchen microphone", exact=True)).to_be_visible()
