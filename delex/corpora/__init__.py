"""Pairs, their labels, and the files that hold them."""
