"""Pure functions from records to HTML, charts and tables."""
