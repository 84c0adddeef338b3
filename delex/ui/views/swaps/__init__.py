"""The tabs of the Name swaps page that work on a corpus."""
