"""The masking dial: what each amount of masking does to a pair, a corpus and a model."""
