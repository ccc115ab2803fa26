"""Measurements, each beside its peer in one run. Run one as `python -m benchmarks.NAME`."""
