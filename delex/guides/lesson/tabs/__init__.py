"""The steps of the Lesson page."""
