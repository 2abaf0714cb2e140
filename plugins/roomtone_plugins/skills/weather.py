"""The weather from Open-Meteo. Only the place in the settings is ever sent."""

from typing import Any, Literal

from roomtone import Effect, Host, Intent, RoomtoneError, Settings, SetupStep, Tool, hookimpl, tool

PLACES_URL = "https://geocoding-api.open-meteo.com/v1"
FORECAST_URL = "https://api.open-meteo.com/v1"
PATIENCE_SECONDS = 8
NO_PLACE = "I don't know where we are. Set weather.place in the settings, and restart me."
# Each WMO code from this one up to the next.
_SKIES = {
    0: "clear", 1: "mostly clear", 2: "partly cloudy", 3: "overcast", 45: "foggy", 51: "drizzly",
    61: "rainy", 71: "snowy", 80: "showery", 85: "snowy", 95: "stormy",
}  # fmt: skip


class WeatherSettings(Settings):
    place: str = ""
    """A town, such as "Leeds" or "Paris, Texas". With none, nothing is asked of Open-Meteo."""


async def _get(url: str, path: str, **query: object) -> Any:
    from roomtone import WebService

    async with WebService.open("The weather service", url, patience=PATIENCE_SECONDS) as service:
        return await service.json("GET", path, params=query)


async def _locate(place: str) -> dict[str, Any]:
    town, *regions = (part.strip().casefold() for part in place.split(","))
    for found in (await _get(PLACES_URL, "search", name=town, count=20)).get("results", []):
        within = {str(found.get(key)).casefold() for key in ("admin1", "country", "country_code")}
        if within.issuperset({"uk": "gb", "usa": "us"}.get(region, region) for region in regions):
            return dict(found)
    raise RoomtoneError(f"The weather service knows no place called {place}.")


def _sky(code: int) -> str:
    return _SKIES[max(start for start in _SKIES if start <= code)]


def _tools(host: Host) -> list[Tool]:
    place, located = host.settings(WeatherSettings).place, dict[str, Any]()

    @tool(effect=Effect.OUTSIDE if place else Effect.NONE, foreign=False)
    async def get_weather(day: Literal["today", "tomorrow"] = "today") -> str:
        """Tell the weather forecast at home: temperature, sky and chance of rain."""
        if not place:
            raise RoomtoneError(NO_PLACE)
        located.update(located or await _locate(place))
        forecast = await _get(
            FORECAST_URL,
            "forecast",
            latitude=located["latitude"],
            longitude=located["longitude"],
            current="temperature_2m,weather_code",
            daily="weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max",
            temperature_unit="fahrenheit" if located.get("country_code") == "US" else "celsius",
            timezone="auto",
            forecast_days=2,
        )
        daily = {key: values[day == "tomorrow"] for key, values in forecast["daily"].items()}
        high, low = (round(daily[f"temperature_2m_{end}"]) for end in ("max", "min"))
        outlook = (
            f"{day.title()} will be {_sky(daily['weather_code'])}, from {low} to {high} degrees"
        )
        if chance := daily["precipitation_probability_max"]:
            outlook += f", with a {round(chance)} percent chance of rain or snow"
        now = forecast["current"]
        present = f"It's {round(now['temperature_2m'])} degrees and {_sky(now['weather_code'])}. "
        return f"{present if day == 'today' else ''}{outlook}."

    return [get_weather]


@hookimpl
def register_settings() -> type[Settings]:
    return WeatherSettings


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return host.shared(_tools)


@hookimpl
def register_intents(host: Host) -> list[Intent]:
    (get_weather,) = host.shared(_tools)
    questions = [
        "[(what's|what is|how's|how is|tell me) the] (weather [forecast]|forecast) [like] [for]",
        "what will the weather be [like]",
        "(will it|is it going to) (rain|snow)",
        "(do|will) i need an umbrella",
        "(what's|what is) the temperature outside",
        "how (hot|cold|warm) (is it outside|will it be)",
    ]
    return [
        Intent(get_weather, [f"{asked} [(today|outside|[right] now)]" for asked in questions]),
        Intent(get_weather, [f"{q} tomorrow" for q in questions], lambda _: {"day": "tomorrow"}),
    ]


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def look_up() -> str:
        if not (place := host.settings(WeatherSettings).place):
            return "It will tell no weather, and send nothing."
        found = await _locate(place)
        return f"Found {', '.join(found[k] for k in ('name', 'admin1', 'country') if k in found)}."

    question = "Which town is the weather for? It is sent to Open-Meteo."
    return [SetupStep(key="place", question=question, trial=look_up)]
