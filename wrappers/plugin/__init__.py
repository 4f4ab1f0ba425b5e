"""What a plugin is, apart from any host: its manifest, its package, and the wrapper of a harness that it adds."""
