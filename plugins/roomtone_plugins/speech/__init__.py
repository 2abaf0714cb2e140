"""Shapes a reply for the ear."""
