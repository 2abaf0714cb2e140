"""What runs in the browser: the Team panel, the meeting window and the canvases' views."""

from pathlib import Path

from roomtone_plugins.console.api import Panel

PANEL = Panel("team", "Team", Path(__file__).with_name("panel"), icon="team")
