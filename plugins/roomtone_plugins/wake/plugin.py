from functools import partial

from roomtone import Host, Judge, SetupStep, hookimpl
from roomtone_plugins.wake.judge import WakeJudge
from roomtone_plugins.wake.trial import ADVICE, try_name


@hookimpl
def register_judges(host: Host) -> list[Judge]:
    return [WakeJudge(host.name)]


@hookimpl
def register_setup(host: Host) -> list[SetupStep]:
    return [
        SetupStep(
            key="name",
            question="What shall it answer to?",
            section="Name",
            label="It answers to",
            hint=ADVICE,
            before_trial="Saying the name, and words that sound like it, to the recogniser.",
            trial=partial(try_name, host),
        )
    ]
