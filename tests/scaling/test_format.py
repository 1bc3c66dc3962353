"""What a Zarr store records, and which stores are ours."""

import json
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import zarr
from sklearn.preprocessing import FunctionTransformer

import netmine as nm
from netmine.kernels import WeisfeilerLehman, open_gram, write_gram
from netmine.kernels.stores.origin import origin_of
from tests.scaling.faults import contents

SMALL = "100kB"
VERSION_1 = Path(__file__).parent / "version_1.zarr"


@pytest.fixture(scope="module")
def mutag():
    return nm.datasets.load("MUTAG")


def test_the_origin_sees_what_kernels_see_and_no_more(mutag):
    def origin(kernel=None, **changes):
        graph = {"pairs": [(0, 1), (1, 2)], "node_labels": ["a", "b", "b"]} | changes
        database = nm.as_database([nm.Graph.from_edges(**graph)])
        return json.dumps(origin_of(kernel or WeisfeilerLehman(), database, None))

    by_length = nm.kernels.WeightedSum([nm.kernels.ShortestPath(length="km")])
    different = [
        origin(),
        origin(pairs=[(0, 1), (0, 2)]),
        origin(directed=True),
        origin(node_labels=["a", "c", "c"]),
        origin(node_labels=["a", "a", "b"]),
        origin(node_labels=[1, 2, 2]),
        origin(node_labels=["1", "2", "2"]),
        origin(edge_labels=["x", "y"]),
        origin(weights=[1, 2]),
        origin(node_features=np.eye(3)),
        origin(node_features=2 * np.eye(3)),
        origin(by_length, edge_columns={"km": [1, 2]}),
        origin(by_length, edge_columns={"km": [1, 3]}),
    ]
    assert len(set(different)) == len(different)
    respelled = WeisfeilerLehman(np.int64(3), dtype="f8", n_jobs=5)
    assert origin(respelled, node_ids=list("xyz")) == origin()
    cut, fresh = nm.as_database(["Br", "CO", "N#N"])[1:2], nm.as_database(["CO"])
    assert origin_of(respelled, cut, None) == origin_of(respelled, fresh, None)
    assert origin_of(respelled, replace(mutag, targets=None), None) == origin_of(
        respelled, mutag, None
    )


def test_kernels_of_kernels_and_functions_resume(tmp_path, mutag):
    def kernel(n_jobs, n_iter=3):
        def sizes(database):
            return database.sizes[:, None]

        vectors = nm.kernels.VectorKernel(FunctionTransformer(sizes))
        return nm.kernels.WeightedSum([WeisfeilerLehman(n_iter, n_jobs=n_jobs), vectors])

    first, path = kernel(1), tmp_path / "K.zarr"
    matrix = open_gram(write_gram(first, mutag, path, memory=SMALL))[:]
    np.testing.assert_allclose(matrix, first.fit_transform(mutag))
    assert write_gram(kernel(2), mutag, path).n_reused == 28
    with pytest.raises(nm.InputError, match="kernels="):
        write_gram(kernel(1, n_iter=2), mutag, path)


def test_a_store_of_version_1_opens_and_resumes(tmp_path):
    # The fixture stands for what users have kept: never write it anew.
    graphs = [nm.Graph.from_edges([], node_labels=list(atoms)) for atoms in ("CCO", "CO", "N")]
    wanted = [[5, 3, 0], [3, 2, 0], [0, 0, 1]]
    assert open_gram(VERSION_1)[:].tolist() == wanted
    copy = shutil.copytree(VERSION_1, tmp_path / "K.zarr")
    (copy / "c/1/1").unlink()
    assert write_gram(WeisfeilerLehman(0, normalize=False), graphs, copy).n_reused == 2
    assert open_gram(copy)[:].tolist() == wanted


def test_a_later_version_is_refused(tmp_path):
    metadata = shutil.copytree(VERSION_1, tmp_path / "K.zarr") / "zarr.json"
    metadata.write_text(metadata.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(nm.InputError, match=r"version 2.*Upgrade"):
        open_gram(metadata.parent)


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("notes"),
        lambda path: (path / "c" / "0").mkdir(parents=True),
        lambda path: zarr.create_array(path, shape=(2, 2), dtype="f8"),
        lambda path: zarr.create_group(path, attributes={"netmine": "a word"}),
        lambda path: (path.mkdir(), (path / "zarr.json").write_text("{")),
    ],
)
def test_what_is_not_a_store_is_left_alone(tmp_path, make):
    make(path := tmp_path / "K.zarr")
    before = contents(tmp_path)
    for call in (partial(write_gram, WeisfeilerLehman(), ["C"]), open_gram):
        with pytest.raises(nm.InputError, match="not a store"):
            call(path)
    assert contents(tmp_path) == before
