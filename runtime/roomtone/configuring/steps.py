"""The plugins' setup steps, in the order that they are asked."""

from roomtone.app import App
from roomtone.loading.setup_steps import SetupStep
from roomtone.running.keys import is_secret_name

_FIRST = ("audio", "wake", "tts", "volume", "weather", "llm", "home", "calendar", "music")

Steps = dict[str, SetupStep]


def declared_steps(app: App) -> dict[str, Steps]:
    """By table, and then by key."""
    offered = app.call_hook("register_setup", list)
    order = [*(name for name in _FIRST if name in offered), *offered]
    return {name: {step.key: step for step in offered[name]} for name in order if offered[name]}


def is_wanted(step: SetupStep) -> bool:
    return step.sent_to is None or bool(step.sent_to)


def names_key_file(key: str) -> bool:
    return key.endswith("key_file")


def is_key(key: str) -> bool:
    """The setting holds a key, or names the file that does."""
    return names_key_file(key) or is_secret_name(key)


def label_of(step: SetupStep) -> str:
    return step.label or step.key.removesuffix("_file").replace("_", " ").capitalize()
