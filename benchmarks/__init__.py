"""Measurements, each beside its yardstick in the same run. `python -m benchmarks` prints the table."""
