"""The plugins that come with Outrider: a manifest for each, and their servers. The host imports none of this."""
