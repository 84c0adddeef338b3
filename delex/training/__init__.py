"""Train a model on labelled pairs."""
