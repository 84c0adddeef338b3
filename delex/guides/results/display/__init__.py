"""The shipped figures, as the sentences, tables and charts of the Results page."""
