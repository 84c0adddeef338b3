"""Edit pairs, for tests of a model and for its training. `edits.py` has the interface, and `runner.py` predicts them."""
