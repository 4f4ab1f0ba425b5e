"""Programs in pseudo-terminals. The holder runs without site-packages, so what it imports keeps to the stdlib."""
