"""Canvases that are saved as web pages, which hold no script and fetch nothing."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import Literal

from pydantic import Field

from roomtone_plugins.meetings.api import Briefing, Canvas
from roomtone_plugins.meetings.canvases.parts import Colors, Paragraph, Title, headline
from roomtone_plugins.meetings.meeting import CamelModel

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ --background: {colors.background}; --text: {colors.text}; --accent: {colors.accent}; }}
{style}</style>
<body class="{layout}">
{body}
</body>
</html>
"""
_STYLE = (files(__package__) / "pages.css").read_text(encoding="utf-8")


class Poster(CamelModel):
    headline: Title = ""
    tagline: Paragraph = ""


class SocialCard(CamelModel):
    headline: Title = ""
    text: Paragraph = ""
    hashtags: list[Title] = Field(default=[], max_length=12)


class Shot(CamelModel):
    scene: Paragraph = ""
    caption: Paragraph = ""


class Campaign(CamelModel):
    poster: Poster = Poster()
    social_card: SocialCard = SocialCard()
    storyboard: list[Shot] = Field(default=[], max_length=12)
    colors: Colors = Colors()


class Feature(CamelModel):
    title: Title = ""
    text: Paragraph = ""


class LaunchPage(CamelModel):
    template: Literal["hero-features", "centered-minimal", "split-image-text", "full-banner"] = (
        "hero-features"
    )
    headline: Title = ""
    description: Paragraph = ""
    call_to_action: Title = "Get started"
    features: list[Feature] = Field(default=[], max_length=12)
    colors: Colors = Colors()


def _page(layout: str, title: str, colors: Colors, body: Iterable[str]) -> str:
    markup = "\n".join(filter(None, body))
    return _PAGE.format(
        title=escape(title), colors=colors, style=_STYLE, layout=layout, body=markup
    )


def _text(tag: str, text: str, kind: str = "") -> str:
    """Every word of the user's or the model's reaches a page through here."""
    opening = f'{tag} class="{kind}"' if kind else tag
    return f"<{opening}>{escape(text)}</{tag}>" if text else ""


def _campaign_files(data: Campaign) -> dict[str, str]:
    poster, card = data.poster, data.social_card
    tags = " ".join(f"#{tag.lstrip('#')}" for tag in card.hashtags if tag)
    art = '<div class="art"></div>'
    on_poster = [art, _text("h1", poster.headline), _text("p", poster.tagline)]
    on_card = [_text("h1", card.headline), _text("p", card.text), _text("p", tags, "tags")]
    return {
        "marketing/poster.html": _page("poster", poster.headline, data.colors, on_poster),
        "marketing/social-card.html": _page("social-card", card.headline, data.colors, on_card),
    }


def _launch_files(data: LaunchPage) -> dict[str, str]:
    features = [f"<li>{_text('h2', f.title)}{_text('p', f.text)}</li>" for f in data.features]
    body = [
        '<div class="art"></div>' if data.template == "split-image-text" else "",
        "<header>",
        _text("h1", data.headline),
        _text("p", data.description),
        _text("p", data.call_to_action, "action"),
        "</header>",
        *(["<ul>", *features, "</ul>"] if features and data.template != "centered-minimal" else []),
    ]
    return {"web/launch-page.html": _page(data.template, data.headline, data.colors, body)}


def _first_campaign(build: Briefing) -> Campaign:
    return Campaign(
        poster=Poster(headline=headline(build), tagline="Coming soon."),
        social_card=SocialCard(headline=headline(build), text="Here is what we are making."),
        storyboard=[Shot(scene=task.title, caption=task.description) for task in build.tasks[:3]],
    )


def _first_launch_page(build: Briefing) -> LaunchPage:
    features = [Feature(title=task.title, text=task.description) for task in build.tasks[:3]]
    return LaunchPage(headline=headline(build), features=features)


CAMPAIGN = Canvas(
    id="campaign",
    title="Campaign",
    model=Campaign,
    drafted=("poster", "social_card", "storyboard", "colors"),
    guidance="Write a poster, a social card and a short video's storyboard. Colours are #rrggbb, "
    "and the text must stand out from the background.",
    editable=True,
    begin=_first_campaign,
    files=_campaign_files,
)
LAUNCH_PAD = Canvas(
    id="launch-pad",
    title="Launch pad",
    model=LaunchPage,
    drafted=("template", "headline", "description", "call_to_action", "features", "colors"),
    guidance="Write the project's launch page. Colours are #rrggbb, and the text must stand out "
    "from the background.",
    editable=True,
    begin=_first_launch_page,
    files=_launch_files,
)
