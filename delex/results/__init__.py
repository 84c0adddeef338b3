"""The list of shipped runs, their scores, and the papers' figures."""
