"""Functions as users really write them: vectors by name, pandas, whole numbers and side effects."""

import copy
import math
import pickle
import sys
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from mlemap.numeric import NoMaximumError, fit_curve, fit_map, fit_mle

pytestmark = pytest.mark.filterwarnings("error")
each = pytest.mark.parametrize

RNG = np.random.default_rng(0)
X = sm.add_constant(RNG.normal(size=(40, 2)))
T = X @ [1, 2, -3] + RNG.normal(size=40)
OLS = sm.OLS(T, X).fit()


def regression(w, sigma):
    return -np.log(sigma) - ((T - X @ w) / sigma) ** 2 / 2


def line(x, a, b):
    return a + b * x


# Vectors among named parameters


def test_a_vector_among_named_parameters():
    fit = fit_mle(regression, {"sigma": 1, "w": np.zeros(3)})
    assert fit.names == ["sigma", "w[0]", "w[1]", "w[2]"]
    assert_allclose(fit.theta, [np.sqrt(OLS.ssr / 40), *OLS.params], rtol=1e-6)
    assert fit.interval("w[1]") == fit.interval(2)


def test_a_series_lends_its_labels_and_the_function_gets_an_array():
    def curve(x, w):
        assert type(w) is np.ndarray
        return x @ w

    fit = fit_curve(curve, X, T, {"w": pd.Series(0, ["level", "age", "dose"])})
    assert fit.names == ["w[level]", "w[age]", "w[dose]"]
    assert_allclose([fit.theta, fit.standard_errors], [OLS.params, OLS.bse], rtol=1e-6)


def test_a_matrix_keeps_its_shape():
    planted = np.arange(4.0).reshape(2, 2)
    fit = fit_mle(lambda W: -((W - planted) ** 2).sum(), {"W": np.ones((2, 2))})
    assert fit.names[1] == "W[0, 1]"
    assert_allclose(fit.theta, planted.ravel(), atol=1e-8)


@each("order", [list, reversed])
def test_an_entrys_bounds_replace_its_vectors_in_either_order(order):
    bounds = dict(order([("w[0]", (0, 1)), ("w", (0, None))]))
    assert_allclose(fit_mle(lambda w: -((w - 5) ** 2), {"w": [0.5, 0.5]}, bounds).theta, [1, 5])


@each("key", ["w", "w[2]"])
def test_bounds_on_a_vector_or_on_one_entry(key):
    fit = fit_mle(regression, {"w": [1, 1, 1], "sigma": 1}, {key: (0, None)})
    assert_allclose(fit.theta[:3], optimize.nnls(X, T)[0], atol=1e-5)


# Sums that skip a NaN


@each("tidy", [pd.Series.dropna, lambda terms: terms.dropna().sum()])
@each("seed", range(4))
def test_dropna_discards_no_points(tidy, seed):
    rng = np.random.default_rng(seed)
    x = pd.Series(rng.uniform(0, 10, 80))
    k = rng.poisson(1 + 0.8 * x)

    def terms(a, b):
        return k * np.log(a + b * x) - (a + b * x)

    plain = fit_mle(lambda a, b: terms(a, b).to_numpy(), {"a": 5, "b": 0})
    fit = fit_mle(lambda a, b: tidy(terms(a, b)), {"a": 5, "b": 0})
    assert_allclose(fit.theta, plain.theta, rtol=1e-5)


def test_a_sum_of_no_terms_is_not_a_log_likelihood_of_zero():
    x, weights = RNG.normal(0.5, 0.6, 40), pd.Series(RNG.uniform(1, 2, 40))
    fit = fit_mle(lambda p: (weights * stats.norm.logpdf(x, *p)).sum(), [0, 3])
    assert fit.theta[0] == pytest.approx(np.average(x, weights=weights))


@each("penalty", [lambda p: 0, lambda p: 1e-6 * p @ p])  # the second makes NaN show in the total
@each("seed", range(6))
def test_terms_that_scipy_makes_nan_in_silence_are_not_skipped(seed, penalty):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 80)
    waits = rng.exponential(0.3 + x)

    def terms(p):
        return stats.expon.logpdf(waits, scale=p[0] + p[1] * x)

    with suppress(NoMaximumError):
        fit = fit_mle(lambda p: np.nansum(terms(p)) - penalty(p), [5, 0])
        assert np.isfinite(terms(fit.theta)).all()


@each("add", [np.nansum, lambda terms: pd.Series(terms).sum()])
@each("seed", [0, 5, 6, 15])  # all but the first have a higher maximum that skips a point
def test_a_count_of_zero_is_not_skipped_though_the_sum_does_not_jump(add, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 80)
    k = rng.poisson(0.1 + 0.8 * x)

    def terms(p):
        return stats.poisson.logpmf(k, p[0] + p[1] * x)

    with suppress(NoMaximumError):
        assert np.isfinite(terms(fit_mle(lambda p: add(terms(p)), [5, 0]).theta)).all()


@each("seed", [0, 2, 10, 59])  # the last two lead to a maximum that skips most points
def test_a_mean_of_scipy_terms_skips_none(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 5, 150)
    t = rng.normal(3, 0.5 + 0.6 * x)

    def terms(p):
        return stats.norm.logpdf(t, p[0], p[1] + p[2] * x)

    with suppress(NoMaximumError):
        fit = fit_mle(lambda p: 150 * pd.Series(terms(p)).mean(), [0, 5, 5])
        assert np.isfinite(terms(fit.theta)).all()


def test_a_change_point_in_a_pandas_sum_is_fitted():
    x = pd.Series(np.arange(40))
    t = T - X @ OLS.params + 8 * (x >= 25)
    fit = fit_mle(lambda p: -((t - np.where(x < p[0], *p[1:])) ** 2).sum(), [12, 0, 1])
    assert 24 < fit.theta[0] <= 25
    assert_allclose(fit.theta[1:], [t[:25].mean(), t[25:].mean()], atol=1e-4)


def test_a_change_of_rate_jumps_at_each_event_and_is_fitted():
    events = np.r_[np.arange(0.25, 30.1, 0.25), np.arange(35, 100, 5)]

    def log_likelihood(early, late, change):
        rates = np.where(events <= change, early, late)
        return np.log(rates).sum() - early * change - late * (100 - change)

    fit = fit_mle(log_likelihood, {"early": 1, "late": 1, "change": 50}, {"change": (1, 99)})
    assert_allclose(fit.theta, [4, 13 / 70, 30], rtol=1e-3)


@each("size", [11, 1001])
def test_a_pandas_sum_with_kinks_is_fitted(size):
    x = pd.Series(np.random.default_rng(0).laplace(3, 2, size))
    fit = fit_mle(lambda m, b: (-(x - m).abs() / b - np.log(2 * b)).sum(), {"m": 0, "b": 1})
    assert_allclose(fit.theta, [x.median(), (x - x.median()).abs().mean()], rtol=1e-4)


def test_a_smooth_pandas_sum_of_scipy_terms_keeps_its_fit_and_interval():
    fit = fit_mle(lambda p: pd.Series(stats.norm.logpdf(T, *p)).sum(), [50, 0.01])
    reach = T.std() * np.sqrt(np.expm1(stats.chi2.ppf(0.95, 1) / 40))
    assert_allclose(fit.theta, [T.mean(), T.std()], rtol=1e-5)
    assert_allclose(fit.interval(0), [T.mean() - reach, T.mean() + reach], atol=1e-5)


def test_a_start_at_which_pandas_skips_terms_is_refused():
    x = pd.Series([1.0, 2, 3, 7])
    with pytest.raises(ValueError, match="nan at start"):
        fit_mle(lambda shift: (np.log(x - shift) - (x - shift)).sum(), {"shift": 1.5})


def test_a_nan_that_np_where_discards_need_not_show_at_the_start():
    def yeo_johnson(power, mean, sigma):
        above, below = ((1 + T) ** power - 1) / power, (1 - (1 - T) ** (2 - power)) / (2 - power)
        log_jacobian = (power - 1) * np.sign(T) * np.log1p(abs(T))
        return np.sum(stats.norm.logpdf(np.where(T < 0, below, above), mean, sigma) + log_jacobian)

    fit = fit_mle(yeo_johnson, {"power": 1, "mean": 0, "sigma": 1})
    assert fit.theta[0] == pytest.approx(stats.yeojohnson_normmax(T), rel=1e-5)


def test_gaps_that_are_filled_inside_the_function():
    z = pd.Series([1.0, np.nan, 4, 7])
    assert fit_mle(lambda p: -((z.fillna(z.mean()) - p[0]) ** 2), [0]).theta == pytest.approx(4)


def test_a_debugger_sees_the_function():
    seen, before = [], sys.gettrace()

    def log_likelihood(p):
        seen.append(sys.gettrace())
        return -((pd.Series(T) - p[0]) ** 2).sum()

    def debugger(*_):
        return None

    sys.settrace(debugger)
    try:
        fit_mle(log_likelihood, [0])
    finally:
        sys.settrace(before)
    assert set(seen) == {debugger}


# Whole numbers, and functions that do not hold still


def test_a_whole_number_is_not_left_beside_a_better_one():
    k = np.random.default_rng(0).binomial(20, 0.6, 60)
    start, bounds = {"n": 50, "p": k.mean() / 50}, {"p": (0, 1)}
    with pytest.raises(NoMaximumError, match="^n "):
        fit_mle(lambda n, p: stats.binom.logpmf(k, int(n), p), start, bounds)


def test_a_function_that_draws_random_numbers():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="random numbers"):
        fit_mle(lambda p: -((T - p[0] - rng.normal(0, 0.1, 40)) ** 2), [0])
    with pytest.raises(ValueError, match="random numbers"):
        fit_curve(lambda x, p: p[0] * x + rng.normal(0, 0.1, 40), X[:, 1], T, [0])


@each("start", [0, 1])  # at 0, the change does not show
def test_a_function_that_changes_its_data(start):
    t = T.copy()

    def log_likelihood(mean):
        np.subtract(t, mean, out=t)
        return -(t**2)

    with pytest.raises(ValueError, match="change its data"):
        fit_map(log_likelihood, lambda mean: 0, {"mean": start})


def test_curves_fitted_in_a_loop_notice_that_its_variable_has_moved_on():
    x = np.arange(1.0, 9)
    fits = [fit_curve(lambda x, a: a * x**power, x, x, {"a": 1}) for power in (1, 3)]  # noqa: B023
    for predict in fits[0].predict, fits[0].prediction_interval:
        with pytest.raises(ValueError, match="changed"):
            predict(5)
    assert fits[1].predict(1) == pytest.approx(np.sum(x**4) / np.sum(x**6))


def test_copies_keep_their_intervals_and_pickles_their_predictions():
    fit = fit_curve(line, X[:, 1], T, {"a": 0, "b": 0})
    assert copy.copy(fit).interval(0) == copy.deepcopy(fit).interval(0) == fit.interval(0)
    assert pickle.loads(pickle.dumps(fit)).prediction_interval(2) == fit.prediction_interval(2)


# A curve's inputs


def test_integers_used_as_an_index():
    group, year = np.arange(40) % 2, 10**5 + np.arange(40)
    fit = fit_curve(lambda x, means: means[x], group, T, [0, 0])
    assert_allclose(fit.predict([0, 1]), [T[::2].mean(), T[1::2].mean()])

    table = pd.DataFrame({"year": year, "group": group})  # as integers, year**4 would wrap round
    fit = fit_curve(lambda x, p: p[x.group] * x.year**4, table, (1 + group) * year**4.0, [1, 1])
    assert_allclose(fit.theta, [1, 2])


def test_a_column_may_hold_text_or_gaps_only_if_the_curve_can_do_with_them():
    table = pd.DataFrame({"u": X[:, 1], "site": "north", "v": np.where(T > 0, T, np.nan)})
    fit = fit_curve(lambda x, a, b: a + b * x.u, table, T, {"a": 0, "b": 0})
    assert_allclose(fit.theta, np.polyfit(X[:, 1], T, 1)[::-1])
    for curve in lambda x, a: a * (x.v > 1), lambda x, a: a * x.sum(axis=1, numeric_only=True):
        with pytest.raises(ValueError, match=r"x\['v'\] has \d+ missing"):
            fit_curve(curve, table, T, {"a": 1})


# Intervals

DOSES, DEATHS = np.array([1, 2, 4, 8, 16, 40]), np.array([0, 1, 4, 9, 10, 10])


def test_an_interval_does_not_end_where_a_probability_rounds_to_one():
    def plain(a, b):
        p = special.expit(a + b * DOSES)
        return DEATHS * np.log(p) + (10 - DEATHS) * np.log(1 - p)

    def careful(a, b):
        logit = a + b * DOSES
        return DEATHS * special.log_expit(logit) + (10 - DEATHS) * special.log_expit(-logit)

    assert_allclose(fit_mle(careful, {"a": 0, "b": 0}).interval("b"), [0.433, 1.418], atol=1e-3)
    with pytest.raises(ValueError, match="interval of b.*NaN"):
        fit_mle(plain, {"a": 0, "b": 0}).interval("b")


@each("noise", [3e-6, 3e-5, 1e-3, 1])
def test_small_noise_on_timestamps_is_not_taken_for_none(noise):
    x = np.arange(100.0)
    t = 1.7e9 + x + np.random.default_rng(0).normal(0, noise, 100)
    fit, ols = fit_curve(line, x, t, {"a": 1, "b": 1}), sm.OLS(t - 1.7e9, sm.add_constant(x)).fit()
    assert_allclose([fit.noise, *fit.standard_errors], [ols.scale**0.5, *ols.bse], rtol=0.01)
    assert_allclose(fit.interval("b"), ols.conf_int()[1], rtol=0, atol=0.1 * ols.bse[1])


def test_a_domain_error_in_a_curve_counts_as_nan():
    x = np.arange(1.0, 41)
    t = 0.01 * x + 1e-4 * T
    fit = fit_curve(lambda x, a: math.sqrt(a) * x, x, t, {"a": 1})
    assert fit.theta[0] == pytest.approx((x @ t / (x @ x)) ** 2)


def test_changing_the_covariance_does_not_change_the_fit():
    fit = fit_curve(line, X[:, 1], T, {"a": 0, "b": 0})
    before = str(fit), fit.interval("a")
    fit.covariance[0, 0] = 0
    assert (str(fit), fit.interval("a")) == before


def test_a_gentle_slope_from_an_edge_is_not_taken_for_level():
    rng = np.random.default_rng([20, 1327936603])
    unit = 10.0 ** rng.integers(-8, 9)  # 1e-5
    x = unit * rng.uniform(3, 8, 20)

    def uniform(low, width):
        return np.where((low <= x) & (x <= low + width), -np.log(width), -np.inf)

    widest = np.ptp(x) * np.exp(stats.chi2.ppf(0.95, 1) / 2 / 20)
    fit = fit_mle(uniform, {"low": 0, "width": 20 * unit})
    assert_allclose(fit.interval("low"), [x.max() - widest, x.min()], rtol=1e-4)


def test_an_interval_among_fifty_parameters():
    rng = np.random.default_rng(0)
    inputs = rng.normal(1, 1, (500, 50))
    t = rng.poisson(np.exp(inputs @ rng.normal(0, 0.05, 50)))
    fit = fit_mle(lambda w: t * (inputs @ w) - np.exp(inputs @ w), np.zeros(50))
    top = sm.Poisson(t, inputs).fit(disp=False).llf
    for end in fit.interval(0):
        held = sm.Poisson(t, inputs[:, 1:], offset=end * inputs[:, 0]).fit(disp=False)
        assert top - held.llf == pytest.approx(stats.chi2.ppf(0.95, 1) / 2, rel=1e-5)
