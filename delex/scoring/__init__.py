"""Score models on a corpus, and record the conditions that a result was computed under."""
