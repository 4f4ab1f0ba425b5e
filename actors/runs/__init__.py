"""Managed runs: a task that a child session carries out for a parent session, a workflow or the person."""
