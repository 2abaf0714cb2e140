"""A few made-up seconds of each thing that the face can show, for previews."""

import math
from dataclasses import replace

from roomtone_bridge.animator import Animator
from roomtone_bridge.scene import Activity, Card, Scene

SECONDS = 6
FRAMES_PER_SECOND = 20
_TIMER_SECONDS = 272

_SAMPLES = {
    "idle": Activity(),
    "starting": Activity("starting"),
    "listening": Activity("listening"),
    "thinking": Activity("thinking"),
    "speaking": Activity(
        "speaking",
        caption="It's 18 degrees in São Paulo, with a light breeze and some rain after four.",
    ),
    "muted": Activity("muted"),
    "cannot_hear": Activity("cannot_hear", caption="The microphone was unplugged."),
    "timer": Activity(card=Card("timer", "Pizza timer", ends_at=_TIMER_SECONDS)),
    "ringing": Activity(card=Card("ringing", "Your pizza timer is done.", choices=("Stop",))),
    "invite": Activity(
        card=Card("invite", "Pixel", "Shall we pick a new look?", choices=("Join", "Later"))
    ),
    "approval": Activity(
        card=Card("approval", "Go ahead?", "Turn off the café's lights.", choices=("Yes", "No"))
    ),
    "call": Activity("held", card=Card("call", "Weekly planning")),
}
SAMPLE_STATES = tuple(_SAMPLES)
"""What `sample` can show."""


def sample(state: str, start: float) -> list[Scene]:
    """Six seconds of scenes from the time `start`, 20 to the second. The first is a good still."""
    activity, animator = _SAMPLES[state], Animator()
    if activity.card and activity.card.ends_at:
        card = replace(activity.card, ends_at=start + activity.card.ends_at)
        activity = replace(activity, card=card)
    scenes = []
    for frame in range(SECONDS * FRAMES_PER_SECOND):
        moment = frame / FRAMES_PER_SECOND
        level = 0.46 + 0.18 * math.cos(moment * 23) + 0.1 * math.cos(moment * 4)
        heard = replace(activity, level=level, voice_level=level)
        scenes.append(animator.scene(heard, start + moment))
    return scenes
