"""Compile WordNet, SemCor and the lexicon into models/language."""
