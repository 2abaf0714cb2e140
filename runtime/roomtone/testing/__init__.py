"""Help for testing assistants and plugins. Only the names in `__all__` are public."""

from roomtone.testing.assistant import Assistant, plugin
from roomtone.testing.engines import FakeRecogniser, FakeVoice, ScriptedModel
from roomtone.testing.room import VirtualRoom

__all__ = ["Assistant", "FakeRecogniser", "FakeVoice", "ScriptedModel", "VirtualRoom", "plugin"]
