"""The block runner on one machine."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import netmine as nm
from netmine.core import progress, runner
from netmine.core.runner import checkpoint, count_threads, cut, iter_blocks, run_blocks

inline_and_threaded = pytest.mark.parametrize("n_jobs", [1, 3])


def thread_of(_data, _block):
    return threading.get_ident()


def blas_threads(*_):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def spin():
    while True:
        checkpoint()
        time.sleep(0.001)


@pytest.fixture(autouse=True)
def no_thread_outlives_its_run():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("netmine")]


@given(st.lists(st.floats(0, 100), max_size=50), st.floats(1, 200))
def test_blocks_cover_the_items_and_only_their_last_item_overspends(costs, block_cost):
    blocks = cut(len(costs), np.array(costs), block_cost)
    assert list(chain(*blocks)) == list(range(len(costs)))
    assert all(block and sum(costs[i] for i in block[:-1]) < block_cost + 1e-6 for block in blocks)


def test_one_cost_for_all_items():
    assert cut(0, 1) == []
    assert cut(9, 0) == cut(9, 1) == [range(9)]
    assert cut(2, 1e12) == [range(1), range(1, 2)]


@inline_and_threaded
def test_results_come_in_order(n_jobs):
    def late_if_early(data, block):
        time.sleep(0.001 * (20 - block))
        return data + block

    assert run_blocks(late_if_early, 100, range(20), n_jobs=n_jobs) == list(range(100, 120))
    assert run_blocks(late_if_early, 100, [], n_jobs=n_jobs) == []


def test_as_many_threads_run_at_once_as_asked():
    def meet(barrier, _):
        barrier.wait(60)
        return threading.get_ident()

    assert len(set(run_blocks(meet, threading.Barrier(3), range(12), n_jobs=3))) == 3


def test_one_block_or_one_thread_runs_inline():
    assert run_blocks(thread_of, None, [0], n_jobs=4) == [threading.get_ident()]
    assert set(run_blocks(thread_of, None, range(5), n_jobs=1)) == {threading.get_ident()}


def test_n_jobs_counts_as_in_scikit_learn(monkeypatch):
    monkeypatch.setattr(runner, "_usable_cores", lambda: 8)
    given_values = None, -1, -2, -100, 3, np.int64(20)
    assert list(map(count_threads, given_values)) == [8, 8, 7, 1, 3, 20]


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2", True])
def test_silly_n_jobs(n_jobs):
    with pytest.raises(nm.InputError, match="n_jobs"):
        run_blocks(thread_of, None, [0], n_jobs=n_jobs)


@inline_and_threaded
def test_work_stays_a_few_blocks_ahead_of_the_reader(n_jobs):
    begun = []
    results = iter_blocks(list.append, begun, range(1000), n_jobs=n_jobs)
    next(results)
    time.sleep(0.05)
    results.close()
    assert len(begun) <= 4 * n_jobs


@inline_and_threaded
def test_an_error_arrives_and_stops_the_other_blocks(n_jobs):
    def fail_or_spin(_, block):
        return spin() if block else 1 / 0

    with pytest.raises(ZeroDivisionError):
        run_blocks(fail_or_spin, None, range(100), n_jobs=n_jobs)


@inline_and_threaded
def test_ctrl_c_stops_every_block(n_jobs):
    def interrupt_and_spin(_, block):
        if block == 0:
            time.sleep(0.05)
            os.kill(os.getpid(), signal.SIGINT)
        spin()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    if hasattr(signal, "siginterrupt"):
        signal.siginterrupt(signal.SIGINT, False)  # as RDKit leaves it
    with pytest.raises(KeyboardInterrupt):
        run_blocks(interrupt_and_spin, None, range(100), n_jobs=n_jobs)
    signal.signal(signal.SIGINT, before)


def test_a_run_inside_a_block_stays_on_its_thread():
    def nested(*_):
        return set(run_blocks(thread_of, None, range(5), n_jobs=4)) == {threading.get_ident()}

    assert all(run_blocks(nested, None, range(6), n_jobs=2))


def test_a_run_inside_the_only_block_may_use_threads():
    (threads,) = run_blocks(lambda *_: run_blocks(thread_of, None, range(5), n_jobs=2), None, [0])
    assert threading.get_ident() not in threads


@inline_and_threaded
def test_blas_has_one_thread_until_the_last_run_ends(n_jobs):
    if not blas_threads():
        pytest.skip("this BLAS cannot be limited")
    with threadpool_limits(2, "blas"):
        first, second = (iter_blocks(blas_threads, None, range(3), n_jobs=n_jobs) for _ in "12")
        assert next(first) == next(second) == {1}
        first.close()
        assert blas_threads() == {1}
        assert list(second) == [{1}, {1}]
        assert blas_threads() == {2}
        with pytest.raises(ZeroDivisionError):
            run_blocks(divmod, 1, [0, 0], n_jobs=n_jobs)
        assert blas_threads() == {2}


@inline_and_threaded
def test_progress_shows_the_outermost_run_if_asked(n_jobs, monkeypatch, capsys):
    def nested(*_):
        return run_blocks(thread_of, None, range(3), n_jobs=1, description="Inner")

    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    run_blocks(nested, None, range(4), n_jobs=n_jobs, description="Outer")
    assert capsys.readouterr() == ("", "")
    with nm.show_progress():
        run_blocks(nested, None, range(4), n_jobs=n_jobs, description="Outer")
    printed, shown = capsys.readouterr()
    assert not printed
    assert "Outer" in shown
    assert "100%" in shown
    assert "Inner" not in shown


def test_the_blas_limit_may_be_set_and_lifted_by_different_threads():
    def blas_threads():
        return {found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas"}

    before, first, second = blas_threads(), runner.one_blas_thread(), runner.one_blas_thread()
    with ThreadPoolExecutor(1) as other:
        other.submit(first.__enter__).result()
        second.__enter__()
        other.submit(first.__exit__, None, None, None).result()
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before
