"""The quota engine: what is left of each account, as far as agents have told."""
