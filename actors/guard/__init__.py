"""The runaway guard: samples every process tree of a host, and stops what would take the host down."""
