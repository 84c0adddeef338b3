"""Error analysis: find where two models differ on a corpus, and why."""
