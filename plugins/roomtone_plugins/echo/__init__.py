"""Keeps the assistant from hearing itself: acoustically first, then by text."""
