"""Evaluate models on one pair, on a corpus, under name swaps and without their evidence."""
