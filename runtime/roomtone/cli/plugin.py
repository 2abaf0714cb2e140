"""`roomtone plugin`."""

import importlib.util
import keyword
import re
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import asdict
from importlib import resources
from pathlib import Path
from string import Template

import click

from roomtone.cli.invocation import Invocation, pass_invocation
from roomtone.errors import MisuseError, NotFoundError, RoomtoneError
from roomtone.storage.paths import make_private_folder

_FILES = {
    "pyproject.toml": "pyproject.toml",
    "plugin.py": "roomtone_$name.py",
    "test.py": "test_$name.py",
}


@click.group()
def plugin() -> None:
    """List, make, install or uninstall plugins."""


@plugin.command("list")
@pass_invocation
def list_(invocation: Invocation) -> None:
    """Show each plugin's source, hooks, settings and health."""
    invocation.run(_list)


@plugin.command()
@click.argument("name")
@pass_invocation
def new(invocation: Invocation, name: str) -> None:
    """Make a plugin package, with a test, in a new folder of this name."""
    from roomtone.loading.discovery import installed

    folder, name = Path(name), re.sub(r"[-\s]+", "_", Path(name).name.strip().lower())
    name = name.removeprefix("roomtone_")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}(?<!_)", name) or keyword.iskeyword(name):
        raise MisuseError("A name begins with a letter, and has up to 40 letters, digits and -.")
    if name in {*installed(), *invocation.configuration.settings, "bridge", "firmware"}:
        raise MisuseError(f"The name {name} is taken. Choose another.")
    if folder.exists():
        raise RoomtoneError(f"{folder} already exists.")
    folder.mkdir(parents=True)
    words = {"name": name, "words": name.replace("_", " "), "package": name.replace("_", "-")}
    for template, target in _FILES.items():
        text = (resources.files("roomtone.cli") / "template" / f"{template}.txt").read_text("utf-8")
        file = folder / Template(target).substitute(words)
        file.write_text(Template(text).substitute(words), "utf-8")
    steps = [
        f"Made {folder}. Next:",
        f"  {shlex.join([sys.executable, '-m', 'pytest', str(folder)])}",
        f"  {shlex.join(['roomtone', 'plugin', 'install', str(folder)])}",
        '  roomtone ask "score three goals for the reds"',
    ]
    invocation.report("plugin_made", "\n".join(steps), name=name, path=str(folder.absolute()))


@plugin.command()
@click.argument("path", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@pass_invocation
def install(invocation: Invocation, path: Path) -> None:
    """Put a package's folder, a wheel or a .py file into the assistant's environment."""
    if path.suffix.lower() == ".py":
        make_private_folder(invocation.paths.plugins)
        target = invocation.paths.plugins / path.name
        if not (target.exists() and target.samefile(path)):
            shutil.copyfile(path, target)
    else:
        _pip(invocation, "install", str(path))
    text = f"Installed {path.name}. A running assistant takes it up when it is restarted."
    invocation.report("plugin_installed", text, path=str(path))


@plugin.command()
@click.argument("name")
@pass_invocation
def uninstall(invocation: Invocation, name: str) -> None:
    """Take out a plugin, by its name in `plugin list`. What it has stored stays."""
    from roomtone.loading.discovery import discover, plugin_name

    if not (loader := discover(invocation.paths.plugins).get(name := plugin_name(name))):
        raise NotFoundError(f"There is no plugin named {name}. See `roomtone plugin list`.")
    if loader.source == "roomtone":
        raise RoomtoneError(f"{name} is built in. Add it to the setting plugins.disabled instead.")
    text = f"Uninstalled {name}. A running assistant lets it go when it is restarted."
    if (file := Path(loader.source)).parent == invocation.paths.plugins:
        # It may be the author's only copy.
        kept = file.rename(file.with_suffix(time.strftime(".uninstalled-%Y%m%d-%H%M%S")))
        text += f" Its file is kept as {kept}."
    else:
        _pip(invocation, "uninstall", loader.source)
    invocation.report("plugin_uninstalled", text, name=name)


def _pip(invocation: Invocation, action: str, package: str) -> None:
    if importlib.util.find_spec("pip"):
        command = [sys.executable, "-m", "pip", "--disable-pip-version-check", action]
        command += ["--yes"] * (action == "uninstall")
    elif uv := shutil.which("uv"):  # Its environments have no pip.
        command = [uv, "pip", action, "--python", sys.executable]
    else:
        raise RoomtoneError(f"This environment has no pip. Run: {sys.executable} -m ensurepip")
    done = subprocess.run([*command, package], capture_output=True, errors="replace")
    if done.returncode:
        invocation.err.write(done.stderr)
        raise RoomtoneError(f"{package} could not be {action}ed.")


async def _list(invocation: Invocation) -> None:
    from roomtone.api import client
    from roomtone.api.routes import build_api
    from roomtone.app import Mode
    from roomtone.cli.startup import make_app
    from roomtone.storage.instance import Instance

    problems: dict[str, str] = {}
    if address := Instance(invocation.paths).find():
        async with client.connect(address) as assistant:
            problems = (await assistant.status()).problems
    with make_app(invocation, Mode.COMMAND) as app:  # A hook can fail only once it is called.
        build_api(app)
        app.call_hook("register_services", dict)
    for report in app.configuration.plugins.describe():
        table = app.configuration.settings.get(report.name)
        values = table.model_dump(mode="json") if table else {}
        # This gets pasted into bug reports, and a table of MCP servers can hold keys.
        settings = {k: list(v) if isinstance(v, dict) else v for k, v in values.items()}
        faults = [text for part, text in problems.items() if part.split()[0] == report.name]
        health = report.reason or " ".join(faults) or report.state
        lines = [
            f"{report.name} ({report.source}): {health}",
            f"  hooks: {', '.join(hook.removeprefix('register_') for hook in report.hooks)}",
            f"  settings: {', '.join(f'{key}={value!r}' for key, value in settings.items())}",
        ]
        text = "\n".join(line for line in lines if not line.endswith(": "))
        invocation.report("plugin", text, **asdict(report), settings=settings, health=health)
