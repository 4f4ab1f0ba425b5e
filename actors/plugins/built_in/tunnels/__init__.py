"""Servers that keep a tunnel to their host open.

Like any plugin they run on whichever ``python3`` the host has, so they use only the standard library of 3.9.
"""
