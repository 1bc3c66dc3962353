"""Files that hold many graphs, one module a format."""
