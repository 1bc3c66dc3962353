"""What a report says of a network."""

from typing import Any

import numpy as np
import pandas as pd

from netmine import metrics, partition
from netmine.core import Graph, InputError
from netmine.plot import measures, networks
from netmine.plot.layouts import layout
from netmine.plot.reports.parts import embedded, new_axes, picture

_MOST_HOVERED, _MOST_ROWS = 100_000, 12
_BETWEENNESS_STEPS = 2e8


def network_content(graph: Graph, random_state: int, n_jobs: int | None) -> dict[str, Any]:
    if not graph.n_nodes:
        raise InputError("The graph has no nodes, so there is nothing to report.")
    settings: dict[str, Any] = {"random_state": random_state, "n_jobs": n_jobs}
    found, strong = metrics.describe(graph, **settings), networks.strengths(graph)
    groups = partition.leiden(strong, random_state=random_state)
    n_sources = max(50, int(_BETWEENNESS_STEPS / (len(graph.indices) + graph.n_nodes)))
    sampled = n_sources if n_sources < graph.n_nodes else None
    ranks = metrics.rank(
        strong, ["pagerank", "degree", "betweenness"], n_samples=sampled, **settings
    )
    nodes = ranks.reindex(graph.node_ids).assign(community=groups.labels)
    nodes.insert(0, "node", networks.names_of(graph))
    ranked = nodes.sort_values("pagerank", ascending=False, kind="stable")
    return {
        "graph": graph,
        "columns": list(graph.nodes),
        "found": found,
        "picture": _picture(graph, nodes, groups, random_state),
        "degrees": picture(measures.degree_distribution, graph, found.power_law),
        "distances": picture(measures.distances, found.paths),
        "groups": groups,
        "communities": _communities(groups, ranked),
        "central": ranked.head(_MOST_ROWS),
        "n_sources": sampled,
        "signed": strong is not graph,
        "growth": _growth(graph, settings),
    }


def _picture(graph: Graph, nodes: pd.DataFrame, groups: Any, random_state: int) -> dict[str, Any]:
    """Return the image, and where on it each node lies, in ten-thousandths from the top left."""
    places, ax = layout(graph, random_state), new_axes(10.5, 7.5)
    networks.network(graph, groups, nodes["pagerank"], n_names=25, positions=places, ax=ax)
    image = embedded(ax)  # saving settles where the axes lie
    shares = ax.transData.transform(places.to_numpy()) / ax.figure.bbox.size
    x, y = np.round(1e4 * shares).astype(int).T
    hovered = nodes.assign(x=x, y=10_000 - y).nlargest(_MOST_HOVERED, "pagerank")
    columns = ("x", "y", "node", "degree", "community")
    return {"image": image, "nodes": {name: hovered[name].tolist() for name in columns}}


def _communities(groups: Any, ranked: pd.DataFrame) -> pd.DataFrame:
    table = groups.blocks.head(_MOST_ROWS)[["nodes", "conductance"]]
    leaders = ranked[ranked["community"].isin(table.index)].groupby("community").head(4)
    table["most central members"] = leaders.groupby("community")["node"].agg("; ".join)
    return table.rename_axis("community").reset_index()


def _growth(graph: Graph, settings: dict[str, Any]) -> dict[str, Any] | None:
    if graph.event_rows is None or not graph.simple().n_edges:
        return None
    grown = metrics.growth(graph, **settings)
    pictures = {
        what: picture(measures.growth, grown, what)
        for what in ("densification", "effective_diameter")
    }
    return {"found": grown, **pictures}
