"""Facts that the owner asks it to remember."""
