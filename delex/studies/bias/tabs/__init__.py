"""The parts of the Bias page."""
