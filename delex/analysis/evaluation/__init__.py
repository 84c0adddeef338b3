"""How well models do: on one pair, on a corpus, and under name swaps."""
