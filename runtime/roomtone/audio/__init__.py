"""Samples, buffers, files and tones. Private."""
