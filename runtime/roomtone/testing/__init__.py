"""Help for testing assistants and plugins. Only the names in `__all__` are public."""

from roomtone.testing.room import VirtualRoom

__all__ = ["VirtualRoom"]
