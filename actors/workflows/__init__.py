"""Workflows: graphs of tasks, each of which is carried out as a managed run."""
