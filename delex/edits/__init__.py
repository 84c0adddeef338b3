"""Edit pairs, for tests of a model and for its training. `interface.py` defines an edit, and `runner.py` predicts them."""
