"""Lets the conformance suite drive a host through its public API."""
