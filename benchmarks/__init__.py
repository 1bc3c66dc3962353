"""Time netmine beside its peers: `python -m benchmarks DATA_FOLDER`."""
