"""Find the terms that give a corpus's labels away, and measure what masking does to them."""
