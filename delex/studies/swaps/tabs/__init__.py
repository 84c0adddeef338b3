"""The tabs of the Name swaps page."""
