"""From a microphone's samples to a request. Private."""
