"""Prompts and the tool loop."""
