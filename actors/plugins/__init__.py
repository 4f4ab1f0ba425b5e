"""The plugins that a host has installed, and the processes of those that have a server."""
