"""The skills that need no language model. Each is a plugin of its own."""
