"""Find the names, dates and amounts in one text."""
