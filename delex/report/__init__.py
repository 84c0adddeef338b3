"""Build a report on models and a corpus, and write it to a folder."""
