"""Models that judge a claim against evidence: networks, training and model folders."""
