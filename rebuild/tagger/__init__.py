"""Train the tagger of names and supersenses."""
