"""Lists all that Roomtone offers, one fact a line, for `offered.txt`."""

import dataclasses
import inspect
import json
import re
import sys
import tempfile
from enum import Enum
from importlib import import_module, resources
from pathlib import Path

import click

from roomtone import Host, events
from roomtone.api.routes import build_api
from roomtone.app import App, Mode
from roomtone.cli import cli
from roomtone.loading.configuration import Configuration
from roomtone.loading.discovery import installed
from roomtone.storage.paths import Paths

PRIVATE_ROUTES = ("/api/console/", "/api/views/")
# What its docstring keeps for Roomtone's own tests.
NOT_OFFERED = (
    *(f"roomtone.testing.Assistant{part}" for part in (".app", ".device", "(mode)")),
    "roomtone.Tool(implementation)",
)
MADE_BY_USERS = ("roomtone_bridge.", "roomtone.testing.")


def parameters(function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name not in {"self", "cls"} and not parameter.name.startswith("_"):
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
            optional = parameter.default is not parameter.empty or "VAR" in parameter.kind.name
            yield f"({parameter.name}) {place}{'' if optional else ', required'}"


def described(path, thing):
    yield path + (" async" if inspect.iscoroutinefunction(thing) else "")
    if inspect.isfunction(thing):
        yield from (path + parameter for parameter in parameters(thing))
    elif inspect.isclass(thing) and issubclass(thing, Enum):
        yield from (f"{path}.{member.name}" for member in thing)
    elif inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith("roomtone")]
        if dataclasses.is_dataclass(thing):
            yield from (path + parameter for parameter in parameters(thing))
        elif not getattr(thing, "_is_protocol", False):
            makers = [vars(base)["__init__"] for base in ours if "__init__" in vars(base)]
            if makers and path.startswith(MADE_BY_USERS):
                yield from (path + parameter for parameter in parameters(thing))
            source = "".join(map(inspect.getsource, makers))
            yield from (
                f"{path}.{name}" for name in re.findall(r"self\.([a-z]\w*)(?::| =)", source)
            )
        for name in {name for base in ours for name in vars(base)}:
            if not name.startswith(("_", "model_", "register_")):
                yield from described(f"{path}.{name}", inspect.getattr_static(thing, name))


def names():
    plugins = resources.files("roomtone_plugins").iterdir()
    apis = [f"roomtone_plugins.{p.name}.api" for p in plugins if (p / "api.py").is_file()]
    for module in ("roomtone", "roomtone.events", "roomtone.testing", "roomtone_bridge", *apis):
        for name in import_module(module).__all__:
            yield from described(f"{module}.{name}", getattr(import_module(module), name))


def commands(command, path):
    yield f"command {path}"
    for option in command.params:
        yield f"command {path} {option.opts[-1]}{' required' * option.required}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")


def event_kinds(base=events.Event):
    for kind in base.__subclasses__():
        if hasattr(kind, "event") and kind.__module__.startswith("roomtone"):
            yield from (f"event {kind.event} {field.name}" for field in dataclasses.fields(kind))
        yield from event_kinds(kind)


def offered(home):
    ours = {name: load for name, load in installed().items() if load.source == "roomtone"}
    app = App(Configuration.load(Paths.under(home), [], ours), Mode.COMMAND, Host)
    api = build_api(app).openapi()
    lines = [*names(), *commands(cli, "roomtone"), *event_kinds()]
    for name, caller in vars(app.configuration.plugins._manager.hook).items():
        if caller.has_spec():
            lines += [f"hook {name}", *(f"hook {name}({a})" for a in caller.spec.argnames)]
    for table, settings in app.configuration.settings.items():
        values = settings.model_dump(mode="json").items()
        lines += [f"setting {table}.{key} = {json.dumps(value)}" for key, value in values]
    lines += [
        f"route {verb.upper()} {path}"
        for path, verbs in api["paths"].items()
        for verb in verbs
        if not path.startswith(PRIVATE_ROUTES)
    ]
    return sorted({line for line in lines if not line.startswith(NOT_OFFERED)})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.stdout.writelines(f"{line}\n" for line in offered(Path(folder)))
