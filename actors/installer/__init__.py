"""Packs this installation of Outrider, and replaces it with the hub's."""
