"""From a sentence to the calls that it asks for. It runs nothing. Private."""
