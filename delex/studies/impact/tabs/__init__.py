"""The parts of the Resource impact page."""
