"""A masked pair as terms, their counts by label, and the test of whether one is biased."""
