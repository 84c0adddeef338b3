"""Token attribution: scores for how much a model relied on each token of one pair."""
