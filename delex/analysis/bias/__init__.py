"""What gives a corpus's labels away, and what masking does to that."""
