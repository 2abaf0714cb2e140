"""Builds, and the agents who call meetings at their milestones."""
