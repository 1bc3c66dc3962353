"""Files that hold one network, one module a format."""
