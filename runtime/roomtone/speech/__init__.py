"""From text to sound at a speaker. Private."""
