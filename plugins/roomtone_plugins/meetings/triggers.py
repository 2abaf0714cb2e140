"""When a meeting is due, and how people write and read that."""

import re
from dataclasses import dataclass

from roomtone import fold
from roomtone_plugins.meetings.agents import DESIGN_WORDS
from roomtone_plugins.meetings.api import Milestone, Task, Trigger

_USUAL = {
    "explain-it": Trigger("task_completed", percent=40),
    "campaign": Trigger("task_completed", percent=30),
    "design-preview": Trigger("task_starting", keywords=DESIGN_WORDS),
    "blueprint": Trigger("session_complete"),
}
_OTHERWISE = Trigger("task_completed", percent=50)
_OCCASIONS: dict[Milestone, str] = {
    "task_starting": "before a task",
    "task_completed": "after a task",
    "task_failed": "when a task fails",
    "test_result": "when tests have run",
    "composition_started": "when the parts are put together",
    "deploy_started": "on deploying",
    "session_complete": "when the build is complete",
}


@dataclass(frozen=True)
class BuildState:
    event: str
    task: Task | None
    percent: float
    deploy_target: str
    has_box: bool

    def meets(self, trigger: Trigger) -> bool:
        about = f"{self.task.title} {self.task.description}" if self.task else ""
        return (
            self.event == trigger.event
            and self.percent >= trigger.percent
            and trigger.deploy_target.casefold() in {"", self.deploy_target.casefold()}
            and (self.has_box or not trigger.needs_box)
            and (not trigger.keywords or any(_mentions(about, word) for word in trigger.keywords))
        )


def words(text: str) -> str:
    """Lower case, with single spaces for all that is not a letter or a digit."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def _mentions(text: str, keyword: str) -> bool:
    word, said = words(keyword), f" {words(text)} "
    forms = [word, f"{word}s"]
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.append(f"{word}es")
    elif word.endswith("y"):
        forms.append(f"{word[:-1]}ies")
    return any(f" {form} " in said for form in forms)


def parse(canvas: str, event: Milestone | None, condition: str) -> Trigger:
    """A custom member's trigger, from a condition such as "at 40%" or "logo, icon"."""
    usual = _USUAL.get(canvas, _OTHERWISE)
    said = " ".join(condition.lower().split())
    if not said:
        return Trigger(event) if event and event != usual.event else usual
    share = re.fullmatch(r"(?:at |after )?(\d{1,3}) ?(?:%|per ?cent)(?: done| complete)?", said)
    if share and int(share[1]) <= 100:
        return Trigger(event or "task_completed", percent=int(share[1]))
    keywords = tuple(filter(None, map(words, re.split(r"[,;]| or ", said))))
    if not keywords or re.search(r"%|per ?cent|^(?:at )?[\d.]+$", said):
        raise ValueError('write a share from "at 0%" to "at 100%", or keywords: "logo, icon"')
    if event and event not in {"task_starting", "task_completed", "task_failed"}:
        raise ValueError(f"keywords are looked for in a task, and {event} has none")
    return Trigger(event or "task_starting", keywords=keywords)


def in_words(trigger: Trigger) -> str:
    only_a_share = trigger.percent and trigger.event == "task_completed"
    parts = [
        "" if only_a_share else _OCCASIONS[trigger.event],
        f"at {trigger.percent}%" if trigger.percent else "",
        f"about {_some(trigger.keywords)}" if trigger.keywords else "",
        f"of a {trigger.deploy_target} build" if trigger.deploy_target else "",
        "with a BOX-3" if trigger.needs_box else "",
    ]
    return " ".join(filter(None, parts))


def _some(keywords: tuple[str, ...]) -> str:
    return ", ".join(keywords[:3]) + (" and the like" if keywords[3:] else "")
