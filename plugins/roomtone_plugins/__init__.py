"""The built-in plugins. Private: they use only the public API, like any other plugin."""
