"""mlemap.numeric, against formulas, exact derivatives and other libraries."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn.datasets import load_diabetes, load_iris
from sklearn.linear_model import Lasso, LogisticRegression

from mlemap.numeric import MAX_PARAMETERS, NoMaximumError, fit_map, fit_mle
from tools.reference import likelihoods
from tools.reference.likelihoods import FREE, NO_MAXIMUM, POSITIVE, PROBLEMS

pytestmark = pytest.mark.filterwarnings("error")  # no warning may leak from a probe
each = pytest.mark.parametrize
quickly = settings(derandomize=True, deadline=None, max_examples=60, phases=[Phase.generate])

SAMPLE = np.array([10.0, 30, 50, 70])
IRIS = load_iris()
SETOSA = (IRIS.target == 0) * 1.0


def assert_solved(problem):
    fit = fit_mle(problem.log_likelihood, problem.start, problem.bounds)
    assert problem.miss(fit.theta) < 1e-3
    assert_allclose(fit.standard_errors, problem.standard_errors, rtol=0.01)
    assert fit.log_likelihood == problem.log_likelihood(fit.theta)


def assert_no_errors(fit, because):
    for name in ("standard_errors", "covariance"):
        with pytest.raises(ValueError, match=because):
            getattr(fit, name)
    assert "theta=" in repr(fit)


def logistic(x, t):
    X, t = sm.add_constant(np.array(x, float)), np.array(t, float)
    return lambda w: t @ (X @ w) - np.logaddexp(0, X @ w).sum()


def normal(x):
    return lambda theta: -len(x) * np.log(theta[1]) - (((x - theta[0]) / theta[1]) ** 2).sum() / 2


# Smooth maxima


@each("seed", range(3))
@each("name", PROBLEMS)
def test_the_benchmark_problems(name, seed):
    assert_solved(PROBLEMS[name](np.random.default_rng(seed)))


@quickly
@given(
    seed=st.integers(0, 10**6),
    size=st.integers(-9, 9),
    offset=st.sampled_from([0, 3, -4000, 1e7]),
    n=st.sampled_from([4, 30, 1000]),
    spread=st.sampled_from(["sigma", "bounded sigma", "log sigma", "variance"]),
)
def test_a_gaussian_in_any_units(seed, size, offset, n, spread):
    rng, sigma = np.random.default_rng(seed), 10.0**size
    assert_solved(likelihoods.gaussian(rng, offset * sigma, sigma, n, spread))


@quickly
@given(
    seed=st.integers(0, 10**6),
    make=st.sampled_from([likelihoods.gamma, likelihoods.weibull]),
    shape=st.floats(0.5, 30),
    size=st.integers(-6, 6),
)
def test_gamma_and_weibull_in_any_units(seed, make, shape, size):
    assert_solved(make(np.random.default_rng(seed), shape, 10.0**size))


@each("constant", [1e6, -1e9])
@each("name", ["Gaussian at 3e5", "gamma", "Weibull", "Poisson on years"])
def test_a_large_constant_changes_nothing(name, constant):
    problem = PROBLEMS[name](np.random.default_rng(0))
    assert_solved(replace(problem, log_likelihood=lambda t: problem.log_likelihood(t) + constant))


@each("start", [[0, 0], [1, 0.1], [0, -1]])
@each("family", ["logistic", "Poisson"])
def test_years_from_a_start_that_saturates(family, start):
    problem = likelihoods.regression(np.random.default_rng(1), family, centre=2005, width=15)
    assert_solved(replace(problem, start=start))


@each("family", ["logistic", "Poisson"])
def test_timestamps(family):
    assert_solved(
        likelihoods.regression(np.random.default_rng(2), family, centre=1.7e9, width=3600)
    )


def test_known_values():
    x = [420, 900, 1300, 1750, 2600, 3900]
    fit = fit_mle(lambda t: stats.weibull_min.logpdf(x, t[0], scale=t[1]).sum(), [1, 1])
    assert_allclose(fit.theta, [1.631612, 2031.917], rtol=1e-6)

    fit = fit_mle(lambda t: stats.norm.logpdf(SAMPLE, t[0], np.exp(t[1])).sum(), [0, 0])
    assert_allclose(fit.standard_errors, [11.18034, 0.353553], rtol=1e-5)
    assert fit.log_likelihood == pytest.approx(-2 * np.log(2 * np.pi * 500) - 2)

    fit = fit_mle(logistic([0, 0, 0, 0, 1, 1, 1, 1], [1, 0, 0, 0, 1, 1, 1, 0]), [0, 0])
    assert_allclose(fit.theta, [-np.log(3), 2 * np.log(3)], rtol=1e-8)
    assert_allclose(fit.covariance, np.array([[4, -4], [-4, 8]]) / 3, rtol=1e-5)


def test_votes_agree_with_statsmodels():
    data = sm.datasets.anes96.load().data
    x, t = data[["age", "income", "selfLR"]], data["vote"]
    fit, peer = (
        fit_mle(logistic(x, t), np.zeros(4)),
        sm.Logit(t, sm.add_constant(x)).fit(disp=False),
    )
    assert_allclose(fit.theta, peer.params, rtol=1e-6)
    assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-3)
    assert fit.log_likelihood == pytest.approx(peer.llf, abs=1e-9)


def test_large_counts_whose_terms_cancel():
    counts = np.random.default_rng(0).poisson(1e7, 50)
    fit = fit_mle(lambda rate: stats.poisson.logpmf(counts, rate[0]).sum(), [1])
    error = np.sqrt(counts.mean() / 50)
    assert fit.theta[0] == pytest.approx(counts.mean(), abs=1e-3 * error)
    assert fit.standard_errors[0] == pytest.approx(error, rel=0.01)


# Priors


def test_a_gaussian_prior_gives_the_conjugate_posterior():
    fit = fit_map(lambda m: -((SAMPLE - m) ** 2).sum() / 200, lambda m: -((m - 5) ** 2) / 50, [0])
    assert_allclose([fit.theta[0], fit.covariance[0, 0]], [22.5, 12.5], rtol=1e-6)
    assert_allclose([fit.log_likelihood, fit.log_posterior], [-16.125, -22.25], rtol=1e-8)


@each("alpha", [1, 1e-2, 1e-6])
def test_a_prior_rescues_separable_irises(alpha):
    fit = fit_map(logistic(IRIS.data, SETOSA), lambda w: -alpha * w @ w / 2, np.zeros(5))
    X = sm.add_constant(IRIS.data)
    peer = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-14)
    # Its own alpha is 1, under a name that differs between versions, so weight the data instead.
    w = peer.fit(X, SETOSA, sample_weight=np.full(len(X), 1 / alpha)).coef_[0]
    y = special.expit(X @ w)
    assert_allclose(fit.theta, w, rtol=1e-3)
    errors = likelihoods.errors(X.T * y * (1 - y) @ X + alpha * np.eye(5))
    assert_allclose(fit.standard_errors, errors, rtol=0.01)


# Several maxima


@each("nu", [1, 3])
@each("offset", [-3, -1, 0, 0.5, 3])
@each("point", [-40, 0, 25, 60])
def test_each_start_finds_the_peak_beside_it(point, offset, nu):
    x = np.array([-40, 0, 0.5, 25, 60])
    fit = fit_mle(lambda m: -(nu + 1) / 2 * np.log1p((x - m) ** 2 / nu).sum(), [point + offset])
    peak = optimize.brentq(lambda m: ((x - m) / (nu + (x - m) ** 2)).sum(), point - 1, point + 1)
    assert fit.theta[0] == pytest.approx(peak, abs=1e-6)


def test_a_start_at_a_minimum():
    fit = fit_mle(lambda m: -np.log1p((np.array([-5, 5]) - m) ** 2).sum(), [0])
    assert abs(fit.theta[0]) == pytest.approx(np.sqrt(24))


# Bounds and edges


@each("heads", [0, 12])
def test_a_coin_that_always_lands_one_way(heads):
    for log_likelihood in (
        lambda p: stats.binom.logpmf(heads, 12, p[0]),
        lambda p: heads * np.log(p[0]) + (12 - heads) * np.log(1 - p[0]),  # NaN on the bound
    ):
        fit = fit_mle(log_likelihood, [0.4], [(0, 1)])
        assert fit.theta[0] == pytest.approx(heads / 12, abs=1e-15)
        assert_no_errors(fit, r"theta\[0\] is on a bound")


def test_uniform_with_a_bound_or_an_edge():
    fit = fit_mle(lambda t: -4 * np.log(t[0]), [500], [(70, None)])
    assert fit.theta[0] == 70
    assert_no_errors(fit, "on a bound")

    fit = fit_mle(
        lambda t: -4 * np.log(t[1] - t[0]) if t[0] <= 10 and t[1] >= 70 else -np.inf, [0, 500]
    )
    assert_allclose(fit.theta, [10, 70], rtol=1e-7)
    assert_no_errors(fit, "an edge")


def test_a_uniform_in_small_units_from_a_start_of_zero():
    x = 1e-6 * SAMPLE
    fit = fit_mle(
        lambda t: np.where((t[0] <= x) & (x <= t.sum()), -np.log(t[1]), -np.inf), [0, 2e-4]
    )
    assert_allclose(fit.theta, [10e-6, 60e-6], rtol=1e-5)


def test_an_edge_at_an_angle():
    fit = fit_mle(lambda t: -((t - [3, 2]) ** 2).sum() if t.sum() <= 1 else -np.inf, [-4, 1])
    assert_allclose(fit.theta, [1, 0], atol=1e-3)


@each("seed", range(4))
def test_non_negative_least_squares(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 1, (40, 5))
    t = X @ [2, -1, 1, -0.5, 3] + rng.normal(size=40)
    fit = fit_mle(lambda w: -((t - X @ w) ** 2).sum() / 2, np.full(5, seed), [POSITIVE] * 5)
    assert_allclose(fit.theta, optimize.nnls(X, t)[0], atol=1e-4)
    assert_no_errors(fit, r"theta\[1\] is on a bound")


def test_a_start_on_a_bound_and_no_probe_beyond():
    def log_likelihood(theta):
        assert 0 <= theta[0] <= 41 and theta[1] >= 1
        return normal(SAMPLE)(theta)

    fit = fit_mle(log_likelihood, [0, 1], [(0, 41), (1, np.inf)])
    assert_allclose(fit.standard_errors, np.sqrt([125, 62.5]), rtol=1e-4)


def test_equal_bounds_hold_a_parameter():
    assert_allclose(fit_mle(normal(SAMPLE), [0, 2], [FREE, (2, 2)]).theta, [40, 2], rtol=1e-5)


# Kinks


@each("n", [4, 5, 100, 2001])
def test_laplace_noise_gives_a_median_and_no_standard_error(n):
    x = np.sort(np.random.default_rng(n).laplace(1e3, 3, n))
    fit = fit_mle(lambda t: -n * np.log(t[1]) - abs(x - t[0]).sum() / t[1], [0, 1])
    assert x[(n - 1) // 2] - 1e-6 < fit.theta[0] < x[n // 2] + 1e-6
    assert fit.theta[1] == pytest.approx(abs(x - np.median(x)).mean(), rel=1e-4)
    assert_no_errors(fit, "a kink")


def test_a_peak_between_kinks_does_not_borrow_the_priors_width():
    fit = fit_map(lambda m: -abs(SAMPLE - m).sum(), lambda m: -((m - 35) ** 2) / 2e4, [0])
    assert fit.theta[0] == pytest.approx(35, abs=1e-3)
    assert_no_errors(fit, "a kink")


def test_medians_of_groups_with_wide_flat_tops():
    t = np.random.default_rng(0).laplace(5, 30, (4, 3))
    fit = fit_mle(lambda w: -abs(t - w[0] - [0, w[1], w[2]]).sum(), [0, 0, 0])
    assert fit.log_likelihood == pytest.approx(-abs(t - np.median(t, axis=0)).sum(), abs=1e-6)


def test_least_absolute_deviations_on_stack_loss():
    data = sm.datasets.stackloss.load()
    X, t = sm.add_constant(data.exog.to_numpy()), data.endog.to_numpy()
    fit = fit_mle(lambda w: -abs(t - X @ w).sum(), np.zeros(4))
    dual = optimize.linprog(-t, A_eq=X.T, b_eq=np.zeros(4), bounds=(-1, 1))
    assert_allclose(fit.theta, -dual.eqlin.marginals, atol=1e-5)
    assert_no_errors(fit, "a kink")


@each("seed", range(3))
def test_least_absolute_deviations_on_years(seed):
    x = np.arange(1990, 2021)
    t = np.random.default_rng(seed).laplace(0.3 * (x - 2000), 2)
    least = -optimize.linprog(-t, A_eq=[0 * x + 1, x - 2005], b_eq=[0, 0], bounds=(-1, 1)).fun
    fit = fit_mle(lambda p: -np.log(p[2]) - abs(t - p[0] - p[1] * x) / p[2], [0, 0, 1])
    assert fit.log_likelihood == pytest.approx(-31 * np.log(least / 31) - 31, abs=1e-4)


@each("seed", range(3))
def test_a_quantile_regression_in_mixed_units(seed):
    rng, units = np.random.default_rng(seed), np.array([1, 1e4, 1e-3, 30])
    Z = sm.add_constant(rng.normal(size=(120, 3)))
    t = 10 * (Z @ [1, 2, -1, 0.5] + rng.standard_t(3, 120))
    fit = fit_mle(lambda w: -np.maximum(0.9 * (r := t - Z * units @ w), -0.1 * r), np.ones(4))
    dual = optimize.linprog(-t, A_eq=Z.T, b_eq=np.zeros(4), bounds=(-0.1, 0.9))
    assert fit.log_likelihood == pytest.approx(dual.fun, abs=1e-3)


def test_a_laplace_prior_gives_the_lasso():
    X, t = load_diabetes(return_X_y=True)
    t = t - t.mean()
    fit = fit_map(
        lambda w: -((t - X @ w) ** 2).sum() / 6000, lambda w: -abs(w).sum() / 30, [0] * 10
    )
    peer = Lasso(100 / len(t), fit_intercept=False, tol=1e-12).fit(X, t)
    assert_allclose(fit.theta, peer.coef_, atol=0.06)  # a thousandth of least squares' errors
    assert_no_errors(fit, "a kink")


# No maximum


@each(
    "x, t",
    [
        ([0, 1, 2, 3], [0, 0, 1, 1]),
        ([0, 1, 2, 2, 2, 3, 4], [0, 0, 0, 1, 1, 1, 1]),
        ([[0, 1], [1, 1], [0, 0], [1, 0], [2, 0], [3, 0]], [1, 1, 0, 1, 0, 1]),
        (np.arange(2000, 2020), np.arange(20) > 7),
        (IRIS.data[:, 2], SETOSA),
        (IRIS.data, SETOSA),
    ],
    ids=["four points", "a tie", "one pure group", "years", "petals", "irises"],
)
def test_separable_classes(x, t):
    with pytest.raises(NoMaximumError):
        fit_mle(logistic(x, t), np.zeros(np.c_[x].shape[1] + 1))


def test_separable_classes_with_probabilities_that_round_to_one():
    def log_likelihood(w):
        y = special.expit(w[0] + w[1] * IRIS.data[:, 2])
        return (SETOSA * np.log(y) + (1 - SETOSA) * np.log(1 - y)).sum()

    with pytest.raises(NoMaximumError):
        fit_mle(log_likelihood, [0, 0])


@each("seed", range(12))
@each("offset", [2, 10])
def test_classes_that_separate_but_for_a_tie_with_probabilities_that_round_to_one(offset, seed):
    rng = np.random.default_rng(seed)
    x = np.r_[-rng.uniform(0.5, 3, 3), 0, 0, 0, rng.uniform(0.5, 3, 3)] + offset
    t = np.array([0, 0, 0, 0, 1, 1, 1, 1, 1])

    def log_likelihood(w):
        y = special.expit(w[0] + w[1] * x)
        return (t * np.log(y) + (1 - t) * np.log(1 - y)).sum()

    with pytest.raises(NoMaximumError):
        fit_mle(log_likelihood, [0, 0])


@each("bounds", [None, [FREE, POSITIVE]])
@each("value", [0.7, 0, 1e9])
def test_constant_data(value, bounds):
    with pytest.raises(NoMaximumError):
        fit_mle(normal(np.full(25, value)), [0.3, 1], bounds)


@each("function", [lambda t: t[0] - t[1] ** 2, lambda t: np.log(t[0]) - t[1] ** 2, lambda t: t @ t])
def test_a_function_without_bound(function):
    with pytest.raises(NoMaximumError):
        fit_mle(function, [1, 1])


@each("bounds", [None, [(0, 100)] * 2])
@each("mean", [np.add, np.multiply, np.divide, np.hypot, lambda a, b: a])
def test_parameters_that_cannot_be_told_apart(mean, bounds):
    with pytest.raises(NoMaximumError):
        fit_mle(lambda t: -((SAMPLE - mean(*t)) ** 2).sum() / 50, [3, 2], bounds)


def test_the_message_names_a_parameter_that_is_not_used():
    with pytest.raises(NoMaximumError, match=r"theta\[1\]"):
        fit_mle(lambda t: -((t[0] - 1) ** 2) - (t[2] - 1) ** 2, [0, 0, 0])


@each("name", NO_MAXIMUM)
def test_the_benchmark_problems_with_no_maximum(name):
    with pytest.raises(NoMaximumError):
        fit_mle(NO_MAXIMUM[name], [0, 0])


def test_a_constant_that_drowns_the_function():
    with pytest.raises(NoMaximumError):
        fit_mle(lambda t: 1e15 - (t[0] - 3) ** 2, [0])


# What users hand in


def test_a_function_that_raises_or_writes_to_its_argument():
    def log_likelihood(theta):
        theta *= 1e4
        return 9 * math.log(theta[0]) - 3 * theta[0]

    start = np.ones(1)
    assert fit_mle(log_likelihood, start).theta[0] == pytest.approx(3e-4)
    assert start[0] == 1


@each(
    "changes, error, message",
    [
        ({"log_likelihood": lambda t: SAMPLE - np.c_[SAMPLE]}, TypeError, r"shape \(4, 4\)"),
        ({"log_likelihood": lambda t: None}, TypeError, "real number; got None"),
        ({"log_likelihood": lambda t: 1j}, TypeError, "real number"),
        ({"log_likelihood": 3.0}, TypeError, "log_likelihood must be a function"),
        ({"log_prior": lambda t: -np.inf}, ValueError, "log_prior is -inf at start"),
        ({"start": [0, -1]}, ValueError, "log_likelihood is nan at start"),
        ({"start": [0, None]}, ValueError, "start has 1 missing"),
        ({"start": ["0", "1"]}, TypeError, "start must hold real numbers"),
        ({"start": []}, ValueError, "1 to 100 parameters; got 0"),
        ({"start": np.ones(MAX_PARAMETERS + 1)}, ValueError, "1 to 100 parameters; got 101"),
        ({"bounds": [POSITIVE]}, ValueError, "one for each parameter"),
        ({"bounds": (0, 1)}, ValueError, "one for each parameter"),
        ({"bounds": [FREE, (2, 3)]}, ValueError, r"theta\[1\] must lie within"),
        ({"bounds": [(1, -1), FREE]}, ValueError, r"theta\[0\] must lie within"),
    ],
)
def test_bad_input(changes, error, message):
    fit = partial(fit_map, log_likelihood=normal(SAMPLE), log_prior=lambda t: 0, start=[0, 1])
    with pytest.raises(error, match=message) as caught:
        fit(**changes)
    assert not isinstance(caught.value, NoMaximumError)


def test_as_many_parameters_as_allowed():
    scales = np.logspace(-3, 3, MAX_PARAMETERS)
    fit = fit_mle(lambda t: -((t / scales - 1) ** 2).sum() / 2, np.zeros(MAX_PARAMETERS))
    assert_allclose([fit.theta, fit.standard_errors], [scales, scales], rtol=1e-4)
