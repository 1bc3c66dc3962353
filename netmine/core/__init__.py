"""The two containers, the door that leads to them, and what all algorithms share."""

from netmine.core.convert import DatabaseLike, GraphLike, as_database, as_graph
from netmine.core.database import GraphDatabase
from netmine.core.ego import ego_networks
from netmine.core.errors import InputError
from netmine.core.graph import Graph
from netmine.core.progress import show_progress

__all__ = [
    "DatabaseLike",
    "Graph",
    "GraphDatabase",
    "GraphLike",
    "InputError",
    "as_database",
    "as_graph",
    "ego_networks",
    "show_progress",
]
