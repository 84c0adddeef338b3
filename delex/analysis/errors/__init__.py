"""Where two models differ on a corpus, and why."""
