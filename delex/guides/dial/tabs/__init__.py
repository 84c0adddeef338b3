"""The parts of the Dial page."""
