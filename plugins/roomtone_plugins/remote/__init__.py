"""Voices and recognisers on other machines. Each is a plugin of its own."""
