"""Saved sequences of tool calls, run by name."""
