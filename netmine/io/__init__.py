"""Files, one module a format."""

from netmine.io.reading import read_database
from netmine.io.tables.writer import write_table

__all__ = ["read_database", "write_table"]
