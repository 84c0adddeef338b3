"""What WordNet says of a word, from compiled tables."""
