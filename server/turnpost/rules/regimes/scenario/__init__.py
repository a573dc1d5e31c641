"""Scenario files: what they may hold, and what can be wrong with one."""
