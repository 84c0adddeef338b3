"""Benchmarks. Run one as `python -m benchmarks.NAME`; docs/performance.md has their figures."""
