"""The tool registry and its policy. Private."""
