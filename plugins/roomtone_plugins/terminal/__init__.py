"""The terminal view and its keys."""
