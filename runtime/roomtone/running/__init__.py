"""Keeping tasks, engines and child processes running. Private."""
