"""Outrider beside VibeSpace, Paseo and HAPI, in one run and on one stand-in agent."""
