"""Run each as `python -m benchmarks.NAME --recordings DIR`. docs/performance.md has the figures."""
