"""An agent process that outlives Outrider: all that connects them is a folder."""
