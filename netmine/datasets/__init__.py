"""Sample data: MUTAG, small social networks, and any TU dataset by name."""

from netmine.datasets.catalogue import BUNDLED, load

__all__ = ["BUNDLED", "load"]
