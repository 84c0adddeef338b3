"""Masking, as a pure function of annotations and a policy."""
