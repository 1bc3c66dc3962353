"""One module a topic. Its docstring gives the method; its `bench_*` functions yield rows."""
