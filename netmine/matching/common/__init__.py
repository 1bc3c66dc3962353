"""Maximum common subgraphs, by nodes or by edges."""
