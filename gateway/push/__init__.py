"""Web Push: tells subscribed browsers of each new inbox entry, through their vendors' push services."""
