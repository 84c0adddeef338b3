"""Linguistic analysis of one text: spaCy's annotations, letter case, word vectors and supersenses."""
