"""The sandboxes in which a model's work is shown. Their policies are what confines them."""

import base64
import hashlib
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

_FOLDER = Path(__file__).with_name("sandbox")


def pages() -> dict[str, ASGIApp]:
    return {"/sandbox": Router([Route("/draw.js", _worker), Route("/page.html", _frame)])}


def _worker(request: object) -> Response:
    """A worker obeys the policy that came with its script: it may run code, and load nothing."""
    script = (_FOLDER / "draw.js").read_text(encoding="utf-8")
    return _confined(script, "text/javascript", "script-src 'unsafe-eval'")


def _frame(request: object) -> Response:
    """`sandbox` gives it an origin of its own, so it shares no storage with the console."""
    script = (_FOLDER / "page.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _confined(
        f"<!doctype html><script>{script}</script>",
        "text/html",
        "sandbox allow-scripts",
        f"script-src 'sha256-{digest}'",
        "style-src 'unsafe-inline'",
        "frame-ancestors 'self'",
    )


def _confined(text: str, media_type: str, *allowed: str) -> Response:
    policy = "; ".join(["default-src 'none'", *allowed])
    return Response(text, 200, {"Content-Security-Policy": policy}, media_type)
