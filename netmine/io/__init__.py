"""Files, one module a format."""

from netmine.io.reading import read, read_database, read_graph
from netmine.io.tables.writer import write_table
from netmine.io.writing import write

__all__ = ["read", "read_database", "read_graph", "write", "write_table"]
