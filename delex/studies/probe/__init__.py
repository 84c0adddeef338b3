"""Test whether a model uses a term that leans to a label."""
