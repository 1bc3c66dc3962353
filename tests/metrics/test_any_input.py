"""Every measure, given any graph or parameter, gives finite numbers or an InputError."""

import dataclasses
import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import netmine as nm
from netmine import metrics

FUNCTIONS = [f for f in map(vars(metrics).get, metrics.__all__) if inspect.isfunction(f)]
KITE = [(0, 1), (1, 2), (2, 0), (2, 3), (4, 5)]
GRAPHS = {
    "empty": {"pairs": []},
    "one node": {"pairs": [], "n_nodes": 1},
    "no edges": {"pairs": [], "n_nodes": 4, "weights": []},
    "one loop": {"pairs": [(0, 0)]},
    "loops only": {"pairs": [(0, 0), (1, 1), (2, 2)], "weights": [1, 2, 2]},
    "one edge": {"pairs": [(0, 1)]},
    "ring": {"pairs": [(0, 1), (1, 2), (2, 3), (3, 0)]},
    "text ids": {"pairs": KITE, "node_ids": list("abcdef")},
    "zero weights": {"pairs": KITE, "weights": [0] * 5},
    "a zero weight": {"pairs": KITE, "weights": [1, 0, 1, 1, 1]},
    "a negative weight": {"pairs": KITE, "weights": [1, -1, 1, 1, 1]},
    "huge weights": {"pairs": KITE, "weights": [1e308] * 5},
    "tiny weights": {"pairs": KITE, "weights": [1e-320] * 5},
    "far weights": {"pairs": KITE, "weights": [1e-30, 1e30, 1, 1, 1]},
}
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def required(function, graph):
    return {
        metrics.homophily: [np.arange(graph.n_nodes) % 3],
        metrics.snapshot: [1],
    }.get(function, [])


def assert_finite(result):
    if isinstance(result, nm.Graph):
        assert_finite(result.weights)
    elif dataclasses.is_dataclass(result):
        assert "nan" not in repr(result)
        for value in vars(result).values():
            assert_finite(value)
    elif isinstance(result, pd.Series | pd.DataFrame | np.ndarray | float):
        assert np.isfinite(np.asarray(result, float)).all()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_odd_graphs(function):
    parameters, answered = inspect.signature(function).parameters, 0
    variants = [{}] + [
        {name: value}
        for name, value in {"length": "weight", "weighted": True, "n_samples": 2}.items()
        if name in parameters
    ]
    for fields in GRAPHS.values():
        for directed in (False, True):
            graph = nm.Graph.from_edges(
                **fields, directed=directed, times=range(len(fields["pairs"]))
            )
            for options in variants:
                try:
                    result = function(graph, *required(function, graph), **options)
                except nm.InputError:
                    continue
                answered += 1
                assert_finite(result)
                if isinstance(result, pd.Series):
                    assert result.index.equals(graph.node_ids)
    assert answered >= 5


@pytest.mark.parametrize("function", FUNCTIONS)
def test_silly_parameters(function):
    graph = nm.Graph.from_edges(KITE, times=range(5))
    flags = {"weighted", "normalize", "strong", "numeric"}
    names = list(inspect.signature(function).parameters)[1 + len(required(function, graph)) :]
    unused = {"random_state", "n_jobs"} if function is metrics.rank else set()
    for name in set(names) - flags - unused:
        for value in (-2000, float("nan"), "nonsense"):
            with pytest.raises(nm.InputError):
                function(graph, *required(function, graph), **{name: value})
    with pytest.raises(nm.InputError):
        function(3.5, *required(function, graph))


@pytest.mark.parametrize(
    "function", [metrics.pagerank, metrics.eigenvector, metrics.katz, metrics.hits]
)
def test_the_unit_of_weights_does_not_matter_but_their_sign_does(function):
    plain = function(nm.Graph.from_edges(KITE))
    for unit in (1e-90, 1e90):
        scaled = nm.Graph.from_edges(KITE, weights=[unit] * 5)
        np.testing.assert_allclose(function(scaled), plain, atol=1e-8)
    signed = nm.Graph.from_edges(**GRAPHS["a negative weight"])
    assert function(signed, weighted=False).equals(plain)
    with pytest.raises(nm.InputError, match="negative weights"):
        function(signed)


def test_importing_loads_no_slow_library():
    code = "import sys, netmine.metrics; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "scipy.stats", "scipy.optimize", "networkx"} & set(loaded.stdout.split())
