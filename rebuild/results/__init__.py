"""Compose the sentences and tables of the Results page and of docs/results.md from the shipped figures."""
