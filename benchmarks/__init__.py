"""Timings against peers: `python -m benchmarks [TOPIC ...]`."""
