"""Things that it does with no model. Each is a plugin of its own."""
