"""The house, through Home Assistant."""
