"""Graph mining on one `Graph` and one `GraphDatabase`.

Every name loads on first use, so importing netmine loads no heavy library.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_PACKAGES = (
    "collective",
    "datasets",
    "features",
    "io",
    "kernels",
    "learn",
    "links",
    "matching",
    "metrics",
    "partition",
    "plot",
)
_HOMES = {
    "Graph": "core",
    "GraphDatabase": "core",
    "InputError": "core",
    "as_database": "core",
    "as_graph": "core",
    "ego_networks": "core",
    "show_progress": "core",
    "read_database": "io",
    "read_graph": "io",
    "write": "io",
}
__all__ = [*_HOMES, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"netmine.{name}")
    if name in _HOMES:
        return getattr(import_module(f"netmine.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'netmine' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
