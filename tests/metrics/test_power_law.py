import networkx as nx
import numpy as np
import pytest
from scipy import optimize, special, stats

import netmine as nm
from netmine import metrics


def tail_sample(alpha, x_min, size, rng):
    values = np.arange(x_min, 10**6)
    chances = (values / x_min) ** -alpha
    return rng.choice(values, size, p=chances / chances.sum())


@pytest.mark.parametrize("alpha", [1.8, 2.5, 3.5, 6.0])
def test_recovers_the_exponent_and_start_of_a_tail(alpha):
    rng = np.random.default_rng(0)
    sample = np.r_[tail_sample(alpha, 12, 20_000, rng), rng.integers(12, size=5000)]
    fit = metrics.power_law(sample, n_samples=0)
    assert abs(fit.alpha - alpha) < 4 * fit.error < 0.2
    assert 12 <= fit.x_min <= 20


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_a_plain_search_using_scipy(seed):
    rng = np.random.default_rng(seed)
    sample = np.ceil(rng.lognormal(1, 1, 300))

    def fit(x_min):
        tail = np.sort(sample[sample >= x_min])
        alpha = optimize.minimize_scalar(
            lambda a: a * np.log(tail).mean() + np.log(special.zeta(a, x_min)),
            bounds=(1.01, 30),
            options={"xatol": 1e-9},
        ).x
        every = np.arange(x_min, tail[-1] + 2)
        model = special.zeta(alpha, every) / special.zeta(alpha, x_min)
        return abs(1 - tail.searchsorted(every) / len(tail) - model).max(), alpha, x_min

    expected = min(fit(x) for x in np.unique(sample) if (sample >= x).sum() >= 10)
    found = metrics.power_law(sample, n_samples=0)
    assert (found.ks_distance, found.alpha, found.x_min) == pytest.approx(expected, rel=1e-5)
    for x_min in (2, int(np.setdiff1d(np.arange(1, 99), sample)[0])):
        found = metrics.power_law(sample, x_min=x_min, n_samples=5)
        assert (found.ks_distance, found.alpha, found.x_min) == pytest.approx(fit(x_min), rel=1e-5)


def test_p_values_of_true_power_laws_are_uniform_and_errors_fit():
    rng = np.random.default_rng(0)
    fits = [metrics.power_law(rng.zipf(2.5, 1000), n_samples=40, random_state=s) for s in range(40)]
    assert 0.35 < np.mean([fit.p_value for fit in fits]) < 0.65
    assert 0.7 < np.std([(fit.alpha - 2.5) / fit.error for fit in fits]) < 1.4
    assert np.mean([fit.lognormal_p_value < 0.1 for fit in fits]) < 0.2


def test_a_lognormal_is_told_apart():
    sample = np.round(np.random.default_rng(0).lognormal(3, 0.8, 20_000))
    fit = metrics.power_law(sample, x_min=10)
    assert fit.p_value == 0
    assert fit.lognormal_ratio < -10
    assert fit.lognormal_p_value < 1e-6
    true_curve = stats.lognorm.sf(fit.table.index - 0.5, 0.8, scale=np.exp(3))
    assert abs(fit.table["lognormal"] - true_curve).max() < 0.01


def test_a_graph_gives_its_degrees():
    graph = nx.barabasi_albert_graph(20_000, 3, seed=0)
    fit = metrics.power_law(graph, n_samples=20, n_jobs=2)
    assert 2.6 < fit.alpha < 3.1
    assert (
        fit.figures() == metrics.power_law(metrics.degrees(graph), n_samples=20, n_jobs=1).figures()
    )
    distribution = metrics.degree_distribution(graph)
    np.testing.assert_allclose(fit.table["observed"], distribution["at_least"].loc[fit.x_min :])


@pytest.mark.parametrize("sample", [[1, 2], [1000] * 500 + [1001], [1] * 99 + [10**15], [1, 10**9]])
def test_extreme_samples_give_finite_figures(sample):
    fit = metrics.power_law(sample, n_samples=10)
    assert np.isfinite([*fit.figures().values(), *fit.table.to_numpy().ravel()]).all()


@pytest.mark.parametrize("sample", [[], [3, 3], [0, 0, 1], [1.5, 2], [-1, 1, 2], [1, np.nan]])
def test_what_cannot_be_fitted(sample):
    with pytest.raises(nm.InputError):
        metrics.power_law(sample)
