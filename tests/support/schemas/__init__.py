"""Each agent's own description of its protocol, taken from what is installed, as checks of what Outrider sends."""
