"""Opens a URL that holds the token.

Every user of the machine can read a browser's command line. So the browser is given the address of
a redirect, which works once.
"""

import secrets
import threading
import webbrowser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trio

from roomtone import RoomtoneError

PATIENCE_SECONDS = 30


async def open_in_browser(url: str) -> None:
    path, used, settled = f"/{secrets.token_urlsafe()}", threading.Event(), threading.Event()

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != path or used.is_set():
                return self.send_error(404)
            used.set()
            self.send_response(303)
            self.send_header("Location", url)
            self.end_headers()
            return settled.set()

        def log_message(self, format: str, *args: object) -> None:
            pass

    def launch(port: int) -> None:  # In a thread, since some browsers return only when closed.
        if not webbrowser.open(f"http://127.0.0.1:{port}{path}"):
            settled.set()

    with ThreadingHTTPServer(("127.0.0.1", 0), Redirect) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        threading.Thread(target=launch, args=[server.server_port], daemon=True).start()
        await trio.to_thread.run_sync(settled.wait, PATIENCE_SECONDS, abandon_on_cancel=True)
        server.shutdown()
    if not used.is_set():
        raise RoomtoneError("No browser opened. `roomtone console --print` gives the address.")
