"""Benchmarks. Each runs as `python -m tests.bench.NAME`, and prints a Markdown table."""
