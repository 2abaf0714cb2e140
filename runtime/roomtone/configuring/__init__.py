"""Trying and changing settings, for `roomtone setup` and the Settings page of the console."""
