"""Compare: one pair under each masking, with each model's verdict."""
