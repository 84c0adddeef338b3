"""Results: what masking buys and costs in the shipped runs."""
