"""Kernel matrices on disk: values, memory, accidents and refusals."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import zarr
from hypothesis import given
from hypothesis import strategies as st

import netmine as nm
from netmine.kernels import WeisfeilerLehman, open_gram, write_gram
from netmine.kernels.stores.grid import Grid
from tests.graphs import random_graphs
from tests.scaling import faults
from tests.scaling.cluster import ROOT
from tests.scaling.faults import contents, unlucky

SMALL = "100kB"  # blocks of about 27 x 27
both_formats = pytest.mark.parametrize("name", ["K.npy", "K.zarr"])


@pytest.fixture(scope="module")
def mutag():
    return nm.datasets.load("MUTAG")


@pytest.fixture(scope="module")
def expected(mutag):
    return WeisfeilerLehman().fit_transform(mutag)


@pytest.fixture
def unfinished(tmp_path, mutag):
    with pytest.raises(KeyboardInterrupt):
        write_gram(unlucky(faults.interrupt), mutag, tmp_path / "K.zarr", memory=SMALL)
    return tmp_path / "K.zarr"


def plainly_read(path):
    return np.load(path) if Path(path).suffix == ".npy" else zarr.open(str(path), mode="r")[:]


def in_child(accident, path):
    script = (
        "import sys, netmine as nm; from tests.scaling import faults; "
        f"kernel = faults.unlucky(faults.{accident}); "
        f"nm.kernels.write_gram(kernel, nm.datasets.load('MUTAG'), sys.argv[1], memory={SMALL!r})"
    )
    return subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, capture_output=True)


@both_formats
@pytest.mark.parametrize(
    "kernel",
    [*(kind() for kind in nm.kernels.BY_NAME.values()), nm.kernels.RandomWalk(0.01, None)],
    ids=repr,
)
def test_every_kernel_gives_its_matrix(tmp_path, name, kernel):
    train, test = random_graphs(0, 61, labels=3), random_graphs(1, 33, labels=4)
    written = write_gram(kernel, train, tmp_path / name, memory=SMALL)
    matrix = plainly_read(written.path)
    assert written.n_blocks > 3
    assert (matrix == matrix.T).all()
    np.testing.assert_allclose(matrix, kernel.fit_transform(train), rtol=1e-9, atol=1e-12)
    written = write_gram(kernel, train, tmp_path / f"test-{name}", test, memory=SMALL)
    np.testing.assert_allclose(open_gram(written)[:], kernel.transform(test), rtol=1e-9, atol=1e-12)


@both_formats
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("n_test", "n_train"), [(0, 5), (1, 1), (2, 900), (900, 2), (None, 1)])
def test_odd_shapes(tmp_path, name, dtype, n_test, n_train, mutag):
    train, test = mutag[np.arange(n_train) % 188], mutag[np.arange(n_test or 0) % 188]
    kernel = WeisfeilerLehman(dtype=dtype, normalize="tanimoto")
    written = write_gram(
        kernel, train, tmp_path / name, n_test if n_test is None else test, memory=SMALL
    )
    wanted = kernel.fit(train).transform(train if n_test is None else test)
    np.testing.assert_array_equal(open_gram(written)[:], wanted, strict=True)


@both_formats
def test_threads_change_no_byte(tmp_path, name, mutag):
    def stored(n_jobs):
        (folder := tmp_path / str(n_jobs)).mkdir()
        write_gram(nm.kernels.RandomWalk(n_jobs=n_jobs), mutag, folder / name, memory="300kB")
        return {path.relative_to(folder): data for path, data in contents(folder).items()}

    assert stored(1) == stored(3)


@given(
    st.integers(0, 400), st.integers(1, 400), st.integers(1, 10**7), st.booleans(), st.booleans()
)
def test_blocks_cover_the_matrix_once(n_rows, n_columns, cost, symmetric, wide):
    shape = (n_columns if symmetric else n_rows), n_columns
    pairs = SimpleNamespace(cost=cost / 50)
    gram = SimpleNamespace(shape=shape, symmetric=symmetric, dtype=np.dtype("f4"), pairs=pairs)
    grid, covered = Grid.of(gram, 10**6, 900, wide), np.zeros(shape, int)
    for block in grid.blocks():
        for rows, columns in grid.images(block):
            assert 0 < len(rows) * len(columns) <= 900
            covered[rows.start : rows.stop, columns.start : columns.stop] += 1
    assert (covered == 1).all()


@both_formats
def test_memory_stays_within_the_budget(tmp_path, name):
    graphs, kernel = nm.as_database(["CO", "CC"])[np.arange(2000) % 2], WeisfeilerLehman(n_jobs=16)
    write_gram(kernel, graphs[:2], tmp_path / f"warm-{name}")
    tracemalloc.start()
    write_gram(kernel, graphs, tmp_path / name, memory="4MB")  # of a matrix of 32 MB
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4e6


def test_the_given_kernel_is_left_alone(tmp_path, mutag):
    kernel = WeisfeilerLehman().fit(mutag[:5])
    write_gram(kernel, mutag, tmp_path / "K.npy", n_jobs=1)
    assert kernel.transform(mutag[:1]).shape == (1, 5)
    assert kernel.n_jobs is None


def test_a_killed_run_leaves_the_old_file_and_the_next_clears_up(tmp_path, mutag, expected):
    np.save(path := tmp_path / "K.npy", np.eye(2))
    assert in_child("die", path).returncode == -signal.SIGKILL
    assert np.load(path).shape == (2, 2)
    (abandoned,) = set(tmp_path.iterdir()) - {path}
    with pytest.raises(nm.InputError, match="not a whole"):
        open_gram(abandoned)
    write_gram(WeisfeilerLehman(), mutag, path)
    assert list(tmp_path.iterdir()) == [path]
    assert (np.load(path) == expected).all()


def test_an_interrupted_run_leaves_no_file(tmp_path, mutag):
    with pytest.raises(KeyboardInterrupt):
        write_gram(unlucky(faults.interrupt, n_jobs=2), mutag, tmp_path / "K.npy", memory=SMALL)
    assert not contents(tmp_path)


def test_a_killed_run_resumes_in_another_process(tmp_path, mutag, expected):
    path = tmp_path / "K.zarr"
    assert in_child("die", path).returncode == -signal.SIGKILL
    before = {chunk: chunk.stat().st_ino for chunk in path.glob("c/*/*")}
    written = write_gram(unlucky(n_jobs=2), mutag, path, memory="1GB")
    assert 0 < written.n_reused < written.n_blocks
    assert before == {chunk: chunk.stat().st_ino for chunk in before}
    assert sorted(entry.name for entry in path.iterdir()) == ["c", "zarr.json"]
    assert (plainly_read(path) == expected).all()
    again = write_gram(unlucky(faults.interrupt), mutag, path)
    assert again.n_reused == again.n_blocks


def test_no_reader_takes_an_unfinished_store_for_a_matrix(unfinished, mutag):
    with pytest.raises(nm.InputError, match=r"unfinished: it has 18 of 28 blocks"):
        open_gram(unfinished)
    with pytest.raises(ValueError, match="array"):
        zarr.open_array(unfinished, mode="r")
    seen = zarr.open(unfinished)  # in the default mode, which may write
    assert isinstance(seen, zarr.Group)
    assert seen.attrs["netmine"]["complete"] is False
    assert write_gram(unlucky(), mutag, unfinished).n_reused == 18


@pytest.mark.parametrize("harm", [os.remove, partial(os.truncate, length=8)])
def test_a_damaged_store_is_refused_and_mended(tmp_path, mutag, expected, harm):
    path = write_gram(WeisfeilerLehman(), mutag, tmp_path / "K.zarr", memory=SMALL).path
    zarr.open_array(path).attrs["project"] = "mine"
    harm(path / "c/3/1")
    with pytest.raises(nm.InputError, match="damaged: it has 27 of 28"):
        open_gram(path)
    assert write_gram(WeisfeilerLehman(), mutag, path).n_reused == 27
    assert (open_gram(path)[:] == expected).all()
    assert open_gram(path).attrs["project"] == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda db: {"kernel": unlucky(n_iter=2)}, "n_iter=3, not 2"),
        (lambda db: {"kernel": unlucky(dtype=np.float32)}, "dtype='float64', not 'float32'"),
        (lambda db: {"kernel": unlucky(normalize="tanimoto")}, "normalize=True"),
        (lambda db: {"kernel": nm.kernels.ShortestPath()}, "Unlucky, not ShortestPath"),
        (lambda db: {"database": db[::-1]}, "other train graphs"),
        (lambda db: {"database": db[:-1]}, "other train graphs"),
        (lambda db: {"test": db}, "no test graphs"),
    ],
)
def test_other_data_or_settings_are_refused(unfinished, mutag, change, message):
    before = contents(unfinished)
    with pytest.raises(nm.InputError, match=message):
        write_gram(**{"kernel": unlucky(), "database": mutag} | change(mutag), path=unfinished)
    assert contents(unfinished) == before


def test_a_kernel_that_has_changed_its_meaning_is_refused(unfinished, mutag):
    kernel = unlucky()
    kernel.gram = lambda graphs: WeisfeilerLehman(n_iter=2).fit(mutag).gram()
    with pytest.raises(nm.InputError, match="values differ"):
        write_gram(kernel, mutag, unfinished)


def test_an_empty_folder_becomes_a_store_but_never_a_file(tmp_path):
    (tmp_path / "K.zarr").mkdir()
    (tmp_path / "K.npy").mkdir()
    assert open_gram(write_gram(WeisfeilerLehman(), ["C"], tmp_path / "K.zarr")).shape == (1, 1)
    with pytest.raises(nm.InputError, match="not a regular file"):
        write_gram(WeisfeilerLehman(), ["C"], tmp_path / "K.npy")


def test_a_run_cannot_write_into_a_store_that_replaced_its_own(tmp_path, mutag):
    path = tmp_path / "K.zarr"
    with pytest.raises(nm.InputError, match="out of reach"):
        write_gram(unlucky(partial(faults.replace_folder, path)), mutag, path, memory=SMALL)
    assert not contents(path)


@both_formats
def test_a_full_disk_is_named_and_harms_nothing(tmp_path, name, mutag, expected):
    np.save(tmp_path / "K.npy", np.eye(2))
    before = contents(tmp_path)
    failed = in_child("fill_disk", tmp_path / name)
    assert f"Cannot write {tmp_path / name}: File too large." in failed.stderr.decode()
    if name == "K.npy":
        assert contents(tmp_path) == before
    else:
        assert write_gram(unlucky(), mutag, tmp_path / name).n_reused == 18
        assert (plainly_read(tmp_path / name) == expected).all()


@both_formats
def test_a_matrix_beyond_the_disk_is_refused_at_once(tmp_path, name, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5e9))
    monkeypatch.delattr(nm.kernels.GraphKernel, "fit")
    graphs = nm.as_database(["C"])[np.zeros(100_000, int)]
    with pytest.raises(nm.InputError, match="takes 80 GB, and the disk has room for 5 GB"):
        write_gram(WeisfeilerLehman(), graphs, tmp_path / name)
    assert not contents(tmp_path)


def test_resuming_needs_room_only_for_the_rest(unfinished, mutag, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=188 * 188 * 4))
    assert write_gram(unlucky(), mutag, unfinished).n_reused


def test_resuming_names_the_memory_that_its_blocks_need(tmp_path, mutag):
    with pytest.raises(KeyboardInterrupt):
        write_gram(unlucky(faults.interrupt), mutag, tmp_path / "K.zarr")
    with pytest.raises(nm.InputError, match=r"memory of 1\.71 MB"):
        write_gram(unlucky(), mutag, tmp_path / "K.zarr", memory=SMALL)


@both_formats
@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"memory": size}, "memory") for size in ("lots", "4", -1, np.nan, np.inf, None, True)),
        ({"kernel": "wl"}, "kernel must"),
        ({"kernel": WeisfeilerLehman(-1)}, "n_iter"),
        ({"kernel": WeisfeilerLehman(dtype=int)}, "dtype"),
        ({"database": []}, "at least one"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"path": "K.csv"}, r"\.npy or \.zarr"),
        ({"path": "absent/K.zarr"}, "folder"),
        ({"path": None}, "path must"),
        ({"client": 2}, "client must"),
        *(({"client": text}, "address") for text in ("", "8786", "x://127.0.0.1:1", "localhost")),
    ],
)
def test_bad_input_leaves_nothing(tmp_path, monkeypatch, name, change, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(nm.InputError, match=message):
        write_gram(**{"kernel": WeisfeilerLehman(), "database": ["C"], "path": name} | change)
    assert not contents(tmp_path)


@both_formats
def test_the_command(cli, tmp_path, name, expected):
    done = cli("kernel", "MUTAG", "-o", tmp_path / name, "--memory", SMALL, "--json")
    assert json.loads(done.stdout)["shape"] == [188, 188]
    assert (plainly_read(tmp_path / name) == expected).all()
    assert pd.read_csv(tmp_path / "K.rows.csv")["row"].tolist() == list(range(188))


def test_the_command_resumes_or_refuses(cli, tmp_path):
    words = "kernel", "MUTAG", "--test", "MUTAG", "-o", tmp_path / "K.zarr", "--memory", SMALL
    cli(*words)
    (tmp_path / "K.zarr/c/0/0").unlink()
    assert "had done 48 of the 49 blocks" in cli(*words).stderr
    assert len(pd.read_csv(tmp_path / "K.columns.csv")) == 188
    refused = cli(*words, "--n-iter", 5)
    assert refused.exit_code == 2
    assert "--n-iter 3, not 5" in refused.stderr


def test_the_command_reports_a_full_disk(cli, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    failed = cli("kernel", "MUTAG", "-o", tmp_path / "K.npy")
    assert failed.exit_code == 2
    assert "K.npy: No space left on device." in failed.stderr
    assert not contents(tmp_path)
