"""The keeper: runs a harness's own server when the person allows it, and works through it."""
