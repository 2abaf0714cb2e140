"""The sandboxes in which a model's work is shown. Their policies are what confines them."""

from pathlib import Path

from starlette.responses import FileResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp

_FOLDER = Path(__file__).with_name("sandbox")
_POLICIES = {
    # A worker obeys the policy that came with its script: it may evaluate code, and load nothing.
    "draw.js": "default-src 'none'; script-src 'unsafe-eval'",
    # `sandbox` gives the page an origin of its own, so it shares no storage with the console.
    "page.html": "sandbox allow-scripts; default-src 'none'; script-src 'self'; "
    "style-src 'unsafe-inline'; frame-ancestors 'self'; base-uri 'none'",
    "page.js": "default-src 'none'",
}


def pages() -> dict[str, ASGIApp]:
    def route(name: str, policy: str) -> Route:
        async def serve(request: object) -> FileResponse:
            # To its own sandboxed page, page.js is from another origin.
            headers = {"Cross-Origin-Resource-Policy": "cross-origin"}
            return FileResponse(_FOLDER / name, 200, {"Content-Security-Policy": policy, **headers})

        return Route(f"/{name}", serve)

    return {"/sandbox": Router([route(name, policy) for name, policy in _POLICIES.items()])}
