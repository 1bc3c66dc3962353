"""Files, one module a format."""

from netmine.io.reading import read, read_database, read_graph
from netmine.io.tables.writer import write_table

__all__ = ["read", "read_database", "read_graph", "write_table"]
