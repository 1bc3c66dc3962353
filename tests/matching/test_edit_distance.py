import json
import math
import pickle

import networkx as nx
import numpy as np
import pytest

import netmine as nm
from netmine.matching import (
    EditCosts,
    edit_distance,
    edit_distances,
    nearest_neighbors,
    within_distance,
)
from tests.graphs import random_graph, random_graphs, renumbered
from tests.matching.brute_force import (
    KINDS,
    name_of,
    nodes_and_arcs,
    partial_mappings,
    random_pairs,
)

edges = nm.Graph.from_edges
COSTS = [
    EditCosts(),
    EditCosts(node_insertion=0.3, node_deletion=2, edge_deletion=0.1, edge_substitution=0.7),
    EditCosts(node_substitution=math.inf, edge_substitution=5, node_deletion=0),
    EditCosts(
        node_substitution={(0, 1): 0.25, (1, 0): 7},
        node_insertion={1: math.pi},
        edge_deletion={0: 3},
        edge_insertion=lambda label: 1 / 3 if label else 2,
        edge_substitution=lambda old, new: 0.5 + old,
    ),
]


def edges_of(graph):
    arcs = nodes_and_arcs(graph)[1]
    return {(u, v): label for (u, v), label in arcs.items() if graph.directed or u <= v}


def brute_force(a, b, costs):
    old_nodes, new_nodes = nodes_and_arcs(a)[0], nodes_and_arcs(b)[0]
    old_edges, new_edges = edges_of(a), edges_of(b)

    def total(mapping):
        nodes, arcs, cost = dict(new_nodes), dict(new_edges), 0
        for node, label in old_nodes.items():
            cost += costs.of("node", label, nodes.pop(mapping.get(node), None))
        for edge, label in old_edges.items():
            image = [mapping.get(end, -1) for end in edge]
            new = arcs.pop(tuple(image if a.directed else sorted(image)), None)
            apart = costs.of("edge", label, None) + costs.of("edge", None, new)
            cost += min(apart, costs.of("edge", label, new))
        cost += sum(costs.of("node", None, label) for label in nodes.values())
        return cost + sum(costs.of("edge", None, label) for label in arcs.values())

    return min(map(total, partial_mappings(a, b)))


def assert_path_leads_there(a, b, result):
    """Apply the operations one by one, with nodes named as in `b` where they are kept."""
    name = {node: result.mapping.get(node, ("gone", node)) for node in a.node_ids}
    graph, goal = nx.relabel_nodes(a.to_networkx(), name), b.to_networkx()
    for step in result.operations:
        if step.what == "node":
            items, key = graph.nodes, step.target if step.source is None else name[step.source]
        else:
            items = graph.edges
            key = step.target if step.source is None else tuple(map(name.get, step.source))
        assert (key in items) == (step.action != "insert")
        if step.action != "insert":
            assert items[key].get("label") == step.old_label
        elif step.what == "edge":
            assert all(end in graph for end in key)
            graph.add_edge(*key)
        else:
            graph.add_node(key)
        if step.action != "delete":
            items[key]["label"] = step.new_label
        elif step.what == "edge":
            graph.remove_edge(*key)
        else:
            assert not graph.degree(key)
            graph.remove_node(key)
    assert dict(graph.nodes(data="label")) == dict(goal.nodes(data="label"))
    assert graph.number_of_edges() == goal.number_of_edges()
    assert all(graph.edges[u, v].get("label") == label for u, v, label in goal.edges(data="label"))
    assert sum(step.cost for step in result.operations) == pytest.approx(result.upper)


@pytest.mark.parametrize("kind", KINDS, ids=name_of)
def test_agrees_with_brute_force(kind):
    for number, (a, b) in enumerate(random_pairs(kind, 24, 5, 5)):
        costs = COSTS[number % 4]
        result = edit_distance(a, b, costs)
        assert result.exact and result.lower == result.upper
        assert result.upper == pytest.approx(brute_force(a, b, costs))
        assert_path_leads_there(a, b, result)


@pytest.mark.parametrize("costs", COSTS)
def test_long_searches_do_not_depend_on_numbering(costs):
    rng = np.random.default_rng(0)
    for kind in KINDS[::5]:
        a, b = (random_graph(rng, size, 0.25, **kind) for size in (10, 11))
        result = edit_distance(a, b, costs, timeout=None)
        assert edit_distance(renumbered(a), renumbered(b), costs, None).upper == result.upper
        quick = edit_distance(a, b, costs, timeout=0)
        assert quick.lower <= result.upper <= quick.upper
        assert_path_leads_there(a, b, quick)


def test_known_cases():
    edge, looped = edges([(0, 1)]), edges([(0, 0)], 2)
    assert edit_distance(edge, looped).upper == edit_distance(looped, edge).upper == 2
    assert edit_distance("C", "N").upper == 1
    assert edit_distance("C", "N", node_labels=False).upper == 0
    assert edit_distance(edges([]), "CCO").upper == edit_distance("CCO", edges([])).upper == 5
    assert edit_distance(edges([]), edges([])).operations == ()
    assert edit_distance("CCC", "C", {"node_deletion": 0.1, "edge_deletion": 0.05}).upper == 0.3
    free = dict.fromkeys(vars(EditCosts()), 0)
    assert edit_distance("CCO", "c1ccccc1", free).upper == 0


def test_large_graphs_get_bounds_and_a_path():
    a, b = (random_graph(seed, 100, 0.03, labels=3, edge_labels=2) for seed in (0, 1))
    result = edit_distance(a, b, timeout=0.05)
    assert 0 < result.lower < result.upper and not result.exact
    assert_path_leads_there(a, b, result)


def test_large_graphs_that_are_close_or_far_apart_in_size_are_exact():
    graph = nx.relabel_nodes(nx.gnm_random_graph(150, 300, seed=0), str)
    thinner = graph.copy()
    thinner.remove_edges_from(list(graph.edges)[::100])
    result = edit_distance(graph, renumbered(nm.as_graph(thinner)), timeout=60)
    assert (result.lower, result.upper) == (3, 3)
    result = edit_distance(nx.path_graph(3), nx.star_graph(20_000), timeout=60)
    assert (result.lower, result.upper) == (2 * 19_998,) * 2
    assert edit_distance(nx.complete_graph(30), nx.complete_graph(25), timeout=60).exact


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("directed", [False, True])
def test_a_large_graph_is_aligned_with_a_renumbered_copy(costs, directed):
    graph = random_graph(0, 250, 0.02, directed, loops=True, labels=2, edge_labels=2)
    assert edit_distance(graph, renumbered(graph), costs, timeout=30).upper == 0


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("directed", [False, True])
def test_matrices_ranges_and_neighbours_agree_with_pairs(costs, directed):
    graphs = random_graphs(0, 24, 7, labels=2, edge_labels=2, loops=True, directed=directed)
    database = pickle.loads(pickle.dumps(nm.as_database(graphs)))
    matrix = edit_distances(database, costs=costs, n_jobs=2, timeout=None)
    expected = np.array([[edit_distance(a, b, costs).upper for b in graphs] for a in graphs[:4]])
    assert matrix.exact.all() and np.allclose(matrix.upper[:4], expected)
    assert np.allclose(edit_distances(graphs[:4], database, costs=costs).lower, expected)

    order = np.argsort(matrix.upper, axis=1, kind="stable")
    nearest = nearest_neighbors(database, graphs, k=3, costs=costs, timeout=None)
    assert (nearest.positions == order[:, :3]).all() and nearest.exact.all()
    assert (nearest.upper == np.sort(matrix.upper)[:, :3]).all()
    for query in range(0, 24, 5):
        radius = matrix.upper[query, order[query, 7]]
        found = within_distance(database, graphs[query], radius, costs=costs)
        assert list(found) == [i for i in order[query] if matrix.upper[query, i] <= radius]
        assert len(database[found]) == len(found) and found.exact.all()


def test_empty_and_small_databases():
    assert edit_distances([]).upper.shape == (0, 0)
    assert edit_distances(["C"], []).upper.shape == (1, 0)
    assert edit_distances(["C"]).upper.tolist() == [[0]]
    assert len(within_distance([], "C", 3)) == len(nearest_neighbors([], "C")) == 0
    assert nearest_neighbors(["CC", "C"], "C", k=9).positions.tolist() == [1, 0]
    assert nearest_neighbors(["CC", "C"], [], k=1).positions.shape == (0, 1)


def test_what_is_undecided_says_so():
    graphs = [random_graph(seed, 60, 0.1) for seed in range(4)]
    assert not nearest_neighbors(graphs[1:], graphs[0], k=2, timeout=0).exact.any()
    assert edit_distances(graphs, timeout=0).exact.sum() == 4
    with pytest.raises(TimeoutError):
        within_distance(graphs[1:], graphs[0], 80, timeout=0.01)


@pytest.mark.parametrize(
    "costs",
    [
        2,
        {"node": 1},
        {"node_deletion": -1},
        {"edge_insertion": math.inf},
        {"node_substitution": math.nan},
        {"node_substitution": {"C": 1}},
        {"node_deletion": lambda label: None},
        {"node_deletion": 1e30},
    ],
)
def test_bad_costs(costs):
    with pytest.raises(nm.InputError):
        edit_distance("CO", "CN", costs)


def test_incomparable_graphs():
    with pytest.raises(nm.InputError, match="cannot be mixed"):
        edit_distance(edges([(0, 1)]), edges([(0, 1)], directed=True))
    with pytest.raises(nm.InputError, match="cannot be compared"):
        edit_distance(edges([(0, 1)]), "CC")


def test_published_distances(data):
    lines = (data / "ged" / "AIDS700nef.graphs.jsonl").read_text().splitlines()[:70]
    graphs = [edges(g["edges"], g["n"], node_labels=g["labels"]) for g in map(json.loads, lines)]
    published = np.loadtxt(data / "ged" / "AIDS700nef.ged.csv.gz", delimiter=",")[:70, :70]
    result = edit_distances(graphs, timeout=None)
    assert result.exact.all() and (result.upper == published).all()
