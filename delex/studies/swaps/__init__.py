"""Test whether a verdict follows a swapped name."""
