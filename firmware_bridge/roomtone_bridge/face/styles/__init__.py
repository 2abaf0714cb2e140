"""The ways to draw a face. Each has a module."""
