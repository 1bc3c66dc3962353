import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netmine as nm
from netmine import metrics


def attaching(exponent, n_nodes, links, seed=0):
    """Each newcomer links to earlier nodes, chosen in proportion to degree ** exponent."""
    rng, degrees, pairs = np.random.default_rng(seed), np.zeros(n_nodes), []
    for node in range(1, n_nodes):
        appeal = np.maximum(degrees[:node], 1) ** exponent
        chosen = rng.choice(node, min(links, node), replace=False, p=appeal / appeal.sum())
        pairs += [(node, other) for other in chosen]
        degrees[chosen] += 1
        degrees[node] = len(chosen)
    return np.array(pairs)


@pytest.mark.parametrize("exponent", [0, 0.5, 1])
def test_recovers_the_attachment_exponent(exponent):
    pairs = attaching(exponent, 2500, 3)
    each_edge, each_node = np.arange(len(pairs)), pairs[:, 0]
    for listed, times, directed in [
        (pairs, each_edge, False),
        (pairs[:, ::-1], each_edge, False),
        (pairs, each_node, False),
        (pairs, each_edge, True),
    ]:
        found = metrics.growth(nm.Graph.from_edges(listed, directed=directed, times=times), 5)
        assert abs(found.attachment_exponent - exponent) < 3 * found.attachment_error < 0.1
        assert found.densification_exponent == pytest.approx(1, abs=0.01)
        common = found.attachment.query("new_edges > 200")
        np.testing.assert_allclose(
            common["rate"], common.index**found.attachment_exponent, rtol=0.2
        )


@pytest.mark.parametrize("exponent", [1.2, 1.6])
def test_recovers_the_densification_exponent(exponent):
    rng, pairs = np.random.default_rng(0), []
    for node in range(1, 800):
        links = min(node, round((node + 1) ** exponent) - len(pairs))
        pairs += [(node, other) for other in rng.choice(node, links, replace=False)]
    found = metrics.growth(nm.Graph.from_edges(pairs, times=[node for node, _ in pairs]))
    assert found.densification_exponent == pytest.approx(exponent, abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_snapshots_agree_with_a_replay(seed):
    rng = np.random.default_rng(seed)
    pairs = rng.integers(40, size=(200, 2))
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(30, size=200), "D")
    graph = nm.Graph.from_edges(
        pairs, 41, seed % 2, times=times, node_ids=[f"n{i}" for i in range(41)]
    )
    found, replay, closing = metrics.growth(graph, 6), nx.Graph(), 0
    snapshots = found.snapshots.set_index("time")
    for time in times.unique().sort_values():
        new = {frozenset(pair) for pair in pairs[times == time] if pair[0] != pair[1]}
        new = [(u, v) for u, v in new if not replay.has_edge(u, v)]
        closing += sum(
            u in replay and v in replay and bool(set(replay[u]) & set(replay[v])) for u, v in new
        )
        replay.add_edges_from(new)
        if time in snapshots.index:
            row, parts = snapshots.loc[time], list(nx.connected_components(replay))
            assert (row["nodes"], row["edges"]) == (len(replay), replay.number_of_edges())
            assert row["giant_share"] == max(map(len, parts)) / len(replay)
            assert row["diameter"] == max(nx.diameter(replay.subgraph(part)) for part in parts)
            assert metrics.snapshot(graph, time).simple().n_edges == row["edges"]
    assert found.closing_share == closing / replay.number_of_edges()
    assert snapshots["closing_share"] @ np.diff(snapshots["edges"], prepend=0) == pytest.approx(
        closing
    )


def test_a_snapshot_keeps_ids_columns_and_the_weights_so_far():
    graph = nm.Graph.from_edges(
        [(0, 1), (0, 1), (0, 1), (1, 2)],
        weights=[1, 2, 4, 8],
        times=[1, 2, 3, 3],
        node_ids=list("abc"),
        node_columns={"age": [30, 40, 50]},
    )
    then = metrics.snapshot(graph, 2)
    assert then.edges.to_numpy().tolist() == [["a", "b", 3]]
    assert then.nodes["age"].to_dict() == {"a": 30, "b": 40}
    assert metrics.snapshot(graph, 0).n_nodes == 0
    with pytest.raises(nm.InputError, match="no time like"):
        metrics.snapshot(graph, "May")


def test_exponents_that_the_data_cannot_tell_are_none():
    found = metrics.growth(nm.Graph.from_edges([(0, 1), (2, 3), (1, 2)], times=[1, 1, 2]))
    assert found.densification_exponent is None
    assert found.attachment_exponent is None


def test_growth_needs_times():
    with pytest.raises(nm.InputError, match="time="):
        metrics.growth(nx.path_graph(3))
    with pytest.raises(nm.InputError, match="two different times"):
        metrics.growth(nm.Graph.from_edges([(0, 1), (1, 2)], times=[5, 5]))


def test_college_messages_densify_and_draw_closer(data):
    found = metrics.growth(nm.read_graph(data / "networks" / "CollegeMsg.txt.gz"))
    first, last = found.snapshots.iloc[0], found.snapshots.iloc[-1]
    assert (last["nodes"], last["edges"]) == (1899, 13_838)
    assert 1.2 < found.densification_exponent < 2
    assert last["effective_diameter"] < first["effective_diameter"]
