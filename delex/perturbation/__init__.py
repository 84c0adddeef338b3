"""Edit pairs, for tests of a model and for its training."""
