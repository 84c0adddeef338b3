"""A module for each section of a report: it runs an analysis, and words and lays out the result."""
