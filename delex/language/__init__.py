"""What is known about one text: spaCy's reading, letter case, word vectors and supersenses."""
