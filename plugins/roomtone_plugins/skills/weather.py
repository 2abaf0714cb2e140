"""The weather from Open-Meteo. Nothing is sent until there is a place in the settings."""

from datetime import date, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field

from roomtone import (
    Choices,
    Effect,
    Host,
    Moment,
    Result,
    RoomtoneError,
    Settings,
    SetupStep,
    Tool,
    hookimpl,
    local_now,
    say_day,
    tool,
)
from roomtone_plugins.skills.wording import capital

PLACES_URL = "https://geocoding-api.open-meteo.com/v1"
FORECAST_URL = "https://api.open-meteo.com/v1"
PATIENCE_SECONDS = 8
FORECAST_DAYS = 16
NO_PLACE = "I don't know where we are. Set weather.place, as you can in the console's Settings."
# Each WMO code from this one up to the next.
_SKIES = {
    0: "clear", 1: "mostly clear", 2: "partly cloudy", 3: "overcast", 45: "foggy", 51: "drizzly",
    61: "rainy", 71: "snowy", 80: "showery", 85: "snowy", 95: "stormy",
}  # fmt: skip
_SPANS = Choices(
    {
        "weekend": ["this weekend", "weekend", "at the weekend", "over the weekend"],
        "week": ["this week", "week", "rest of the week", "next few days", "coming days"],
        "next week": ["next week"],
    }
)
_IN = "(in|for) {place:Paris|Seattle|Leeds|Miami|Denver}"
_THEN = (
    "({day:today|tomorrow|on Saturday|tonight|this afternoon|tomorrow morning}|{span}|right"
    " now|now|later)"
)
_WHERE_WHEN = f"[{_IN}|outside|out|here] [[for] {_THEN}]"
_EXAMPLES = [
    f"[what is|how is|tell me|give me|check|show me|know] the [current|local]"
    f" (weather|weather forecast|forecast) [like] {_WHERE_WHEN}",
    f"[what is|how is] the (weather|forecast) [like] [for] {_THEN} {_IN}",
    "(what is|tell me) {day:today's|tomorrow's|Friday's} (weather|forecast|high|low|temperature)",
    f"(what|how) (will|is) the weather (be|going to be) [like] {_WHERE_WHEN}",
    f"(will it|is it going to|is it supposed to) (rain|snow|freeze|clear up) {_WHERE_WHEN}",
    f"(is it|will it be|is it going to be)"
    f" (raining|snowing|sunny|windy|cold|hot|warm|cloudy|humid|nice|foggy) {_WHERE_WHEN}",
    f"(do|will|should) i (need|take|bring|wear) an"
    f" (umbrella|coat|jacket|raincoat|sunscreen|sweater|boots) [{_THEN}]",
    f"(what is|what will be|tell me) the (temperature|high|low|humidity|wind speed|chance of rain)"
    f" {_WHERE_WHEN}",
    f"how (hot|cold|warm|windy) (is it|will it be|will it get) {_WHERE_WHEN}",
    f"(is there|will there be|are we expecting) any (rain|snow|storms|frost|thunder|sunshine)"
    f" [{_THEN}|in the forecast]",
    f"what is it like outside [{_THEN}]",
    "how many degrees is it [outside]",
    "weather (report|update|conditions)",
]
_OTHERS = [
    "what temperature should I cook chicken at",
    "what is the thermostat set to",
    "what is the temperature in the bedroom",
    "how hot is the oven",
    "how is the traffic today",
    "is it safe to travel to Egypt",
    "play the sound of rain",
    "what causes thunder",
    "what is happening in town this weekend",
    "what is in the news today",
]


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


def _days(day: Moment | None, span: str, today: date) -> list[date]:
    monday = today + timedelta(7 - today.weekday())
    if span == "weekend":
        return [each for each in (monday - timedelta(2), monday - timedelta(1)) if each >= today]
    if span:
        return [(monday if span == "next week" else today) + timedelta(n) for n in range(7)]
    ahead = day and day.seconds and (local_now() + timedelta(seconds=day.seconds)).date()
    return [(day and day.day) or ahead or today]


def _outlook(daily: dict[str, list[Any]], index: int, name: str) -> str:
    day = {key: values[index] for key, values in daily.items()}
    high, low = (round(day[f"temperature_2m_{end}"]) for end in ("max", "min"))
    outlook = f"{name} will be {_sky(day['weather_code'])}, from {low} to {high} degrees"
    if chance := day["precipitation_probability_max"]:
        outlook += f", with a {round(chance)} percent chance of rain or snow"
    return f"{outlook}."


def _tools(host: Host) -> list[Tool]:
    home, located = host.settings(WeatherSettings).place, dict[str, Any]()

    @tool(
        effect=Effect.OUTSIDE if home else Effect.NONE,
        read_only=True,
        foreign=False,
        ability="give the weather",
        examples=_EXAMPLES,
        counter_examples=_OTHERS,
        phrase=lambda day, place, span: (
            f"look up the weather in {place or home} for {span or (day and day.day) or 'today'}"
        ),
    )
    async def get_weather(
        day: Moment | None = None,
        place: Annotated[str, Field(max_length=60)] = "",
        span: Annotated[Literal["", "weekend", "week", "next week"], _SPANS] = "",
    ) -> Result:
        """Tell the weather forecast, at home or in a place: temperature, sky and chance of rain."""
        if not home:
            raise RoomtoneError(NO_PLACE)
        today = local_now().date()
        days = [(each - today).days for each in _days(day, span, today)]
        if not 0 <= days[0] <= days[-1] < FORECAST_DAYS:
            raise RoomtoneError(f"I only have the forecast for the next {FORECAST_DAYS} days.")
        located.update(located or await _locate(home))
        there = await _locate(place) if place else located
        forecast = await _get(
            FORECAST_URL,
            "forecast",
            latitude=there["latitude"],
            longitude=there["longitude"],
            current="temperature_2m,weather_code",
            daily="weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max",
            temperature_unit="fahrenheit" if located.get("country_code") == "US" else "celsius",
            timezone="auto",
            forecast_days=days[-1] + 1,
        )
        now = forecast["current"]
        said = [f"For {there.get('name', place)}:"] * bool(place)
        said += [
            f"It's {round(now['temperature_2m'])} degrees and {_sky(now['weather_code'])}."
        ] * (days == [0])
        for ahead in days:
            name = say_day(today + timedelta(ahead), today).removeprefix("on ")
            said.append(_outlook(forecast["daily"], ahead, capital(name)))
        return Result(" ".join(said))

    return [get_weather]


@hookimpl
def register_settings() -> type[Settings]:
    return WeatherSettings


@hookimpl
def register_tools(host: Host) -> list[Tool]:
    return _tools(host)


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    async def look_up() -> str:
        if not (place := host.settings(WeatherSettings).place):
            return "It will tell no weather, and send nothing."
        found = await _locate(place)
        return f"Found {', '.join(found[k] for k in ('name', 'admin1', 'country') if k in found)}."

    return [
        SetupStep(
            key="place",
            question="Which town is the weather for? It is sent to Open-Meteo.",
            section="Place",
            label="Town",
            hint='For the weather, such as "Leeds" or "Paris, Texas". It is sent to Open-Meteo.',
            trial=look_up,
        )
    ]
