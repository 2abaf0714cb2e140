"""The assistant's own volume. The system's is left alone."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from pydantic import Field

from roomtone import Effect, Host, Intent, Tool, hookimpl, tool
from roomtone_plugins.skills.durations import with_digits

USUAL = 70
QUIETEST = 10
"""At nothing, it could not say why it had gone silent, and no alarm would be heard."""
STEP = 15


async def _percent(host: Host) -> int:
    rows = await host.sql("SELECT percent FROM volume")
    return int(rows[0][0]) if rows else USUAL


def _apply(host: Host, percent: int) -> None:
    """Loudness goes by the square. Above the usual there is only the voice's headroom."""
    host.set_gain(min((percent / USUAL) ** 2, percent / USUAL))


def _tools(host: Host) -> list[Tool]:
    @tool(effect=Effect.OWN_STATE, foreign=False)
    async def set_volume(percent: Annotated[int, Field(ge=-100, le=100)], by: bool = False) -> str:
        """Set how loud you speak. With `by`, make it louder or quieter by that much."""
        percent = min(max(percent + (await _percent(host) if by else 0), QUIETEST), 100)
        await host.sql("REPLACE INTO volume VALUES (1, ?)", percent)
        _apply(host, percent)
        return f"Volume {percent} percent."

    return [set_volume]


def _amount(slots: dict[str, str]) -> int | None:
    words = {"maximum": "100", "max": "100", "full": "100", "half": "50", "minimum": "0"}
    text = with_digits(slots.get("amount", str(STEP))).removesuffix("percent").strip()
    text = words.get(text, text)
    return int(text) if text.isdecimal() else None


def _level(slots: dict[str, str]) -> dict[str, int] | None:
    if (amount := _amount(slots)) is None:
        return None
    out_of_ten = amount < 10 and "percent" not in slots["amount"]
    return {"percent": 10 * amount if out_of_ten else amount}


def _change(sign: int) -> Callable[[dict[str, str]], dict[str, int] | None]:
    return lambda slots: {"percent": sign * n, "by": True} if (n := _amount(slots)) else None


@hookimpl
def register_migrations() -> list[str]:
    return ["CREATE TABLE volume (only_row INTEGER PRIMARY KEY, percent INTEGER NOT NULL)"]


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return host.shared(_tools)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    (set_volume,) = host.shared(_tools)
    volume = "[(the|your)] volume"

    def sentences(way: str, verb: str, adjective: str) -> list[str]:
        return [
            f"([turn] {volume} {way}|(turn {way}|{verb}) {volume}) [(a bit|[by] {{amount}})]",
            f"[(speak|talk|be)] [a (bit|little)] {adjective}",
        ]

    level = [
        f"[(set|change|turn [(up|down)])] {volume} [(up|down)] to {{amount}}",
        "volume {amount}",
    ]
    return [
        Intent(set_volume, level, _level),
        Intent(
            set_volume, [*sentences("up", "(increase|raise)", "louder"), "speak up"], _change(1)
        ),
        Intent(set_volume, sentences("down", "(decrease|lower)", "(quieter|softer)"), _change(-1)),
    ]


@hookimpl
def register_services(host: Host) -> dict[str, Callable[[], Awaitable[None]]]:
    async def restore() -> None:
        _apply(host, await _percent(host))

    return {"restore": restore} if host.live else {}
