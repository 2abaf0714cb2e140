"""Finding plugins, and loading them with their settings. Private."""
