"""Draws the face. All positions are in units of a 320 by 240 screen, whatever the real size."""
