"""Finds the name in a transcript, and tries a name out."""
