"""numeric.fit_curve, against curve_fit, statsmodels and planted answers."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, stats

from mlemap.numeric import NoMaximumError, fit_curve

pytestmark = pytest.mark.filterwarnings("error")
each = pytest.mark.parametrize

X = np.linspace(0.5, 10, 25)
NOISE = np.random.default_rng(0).normal(size=25)
BARS = np.linspace(0.05, 0.3, 25)


def line(x, a, b):
    return a + b * x


def bump(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2))


@each("noise", [None, 0.2, BARS])
@each(
    "curve, planted",
    [
        (bump, [5, 4, 2]),
        (lambda x, top, half: top * x / (half + x), [9, 2]),
        (lambda x, top, middle, rate: top / (1 + np.exp(rate * (middle - x))), [7, 5, 1]),
    ],
)
def test_estimates_and_errors_match_curve_fit(curve, planted, noise):
    t, start = curve(X, *planted) + BARS * NOISE, np.multiply(planted, 1.3)
    fit = fit_curve(lambda x, theta: curve(x, *theta), X, t, start, noise=noise)
    known = {} if noise is None else {"sigma": noise + 0 * X, "absolute_sigma": True}
    theta, covariance = optimize.curve_fit(curve, X, t, start, ftol=1e-14, **known)
    assert_allclose(fit.theta, theta, rtol=1e-6)
    assert_allclose(fit.covariance, covariance, rtol=1e-4, atol=1e-8)


def test_a_line_agrees_with_statsmodels():
    t, new = line(X, 1, 2) + NOISE, np.array([-3.0, 4, 20])
    fit, peer = fit_curve(line, X, t, {"a": 0, "b": 0}), sm.OLS(t, sm.add_constant(X)).fit()
    band = peer.get_prediction(sm.add_constant(new)).conf_int(obs=True, alpha=0.1)
    assert_allclose(fit.prediction_interval(new, level=0.9), band.T, rtol=1e-7)
    assert_allclose(fit.prediction_interval(4, level=0.9), band[1], rtol=1e-7)
    assert_allclose([fit.interval("a"), fit.interval("b")], peer.conf_int(), rtol=1e-6)
    assert_allclose([fit.log_likelihood, fit.noise**2], [peer.llf, peer.scale])
    assert fit.predict(4) == pytest.approx(peer.params @ [1, 4])


def test_points_that_lie_on_the_curve_leave_no_doubt():
    fit = fit_curve(line, X, 0.3 * X, {"a": 1, "b": 1}, {"a": (0, None)})
    assert_allclose([fit.interval("a"), fit.interval("b")], [[0, 0], [0.3, 0.3]], atol=1e-12)


def test_error_bars_give_gaussian_intervals():
    t = 3 + BARS * NOISE
    fit = fit_curve(lambda x, level: level, X, t, {"level": 0}, noise=BARS)
    mean, variance = np.average(t, weights=BARS**-2), 1 / np.sum(BARS**-2)
    assert_allclose(fit.interval("level"), stats.norm.interval(0.95, mean, variance**0.5))
    expected = stats.norm.interval(0.95, mean, np.sqrt(variance + 0.01))
    assert_allclose(fit.prediction_interval(1, noise=0.1), expected)
    assert fit.log_likelihood == pytest.approx(stats.norm.logpdf(t, mean, BARS).sum())
    with pytest.raises(ValueError, match="its own noise"):
        fit.prediction_interval(1)


@each("sigma", [0, 1e-13, 1e-6, 3e-5])
@each("start", [[1, 0.4, 5, 5, 6, 8], [0.4, 0.8, 3, 4, 4, 6]])
def test_three_exponentials(start, sigma):
    def decay(x, theta):
        return np.exp(-np.outer(x, theta[1::2])) @ theta[::2]

    x, planted = np.linspace(0, 1.2, 25), np.array([0.1, 1, 0.9, 3, 1.5, 5])
    fit = fit_curve(decay, x, decay(x, planted) + sigma * NOISE, start)
    order = np.arange(6).reshape(3, 2)[fit.theta[1::2].argsort()].ravel()
    assert np.all(abs(fit.theta[order] - planted) < 4 * fit.standard_errors[order] + 1e-9)
    assert fit.noise < 2 * sigma + 1e-14


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(x_size=st.integers(-9, 9), t_size=st.integers(-9, 9), origin=st.sampled_from([0, 2000, 1e6]))
def test_units_and_origin_change_nothing(x_size, t_size, origin):
    t, units = bump(X, 5, 4, 2) + 0.1 * NOISE, 10.0 ** np.array([t_size, x_size, x_size])
    start, shift = np.array([4, 4.5, 3]), np.array([0, origin, 0])
    plain = fit_curve(lambda x, p: bump(x, *p), X, t, start)
    moved = (X + origin) * units[1], t * units[0], (start + shift) * units
    fit = fit_curve(lambda x, p: bump(x, *p), *moved)
    assert_allclose(fit.theta / units - shift, plain.theta, rtol=1e-5)
    assert_allclose(fit.standard_errors / units, plain.standard_errors, rtol=1e-4)


def test_several_inputs_and_pandas():
    table = pd.DataFrame({"u": X, "v": NOISE})
    fit = fit_curve(lambda x, w: x @ w, table, 2 * table["u"] - table["v"], [0, 0])
    assert_allclose(fit.predict([[1, 0], [0, 1]]), [2, -1])


def test_a_curve_may_name_the_columns_of_a_table():
    table = pd.DataFrame({"u": X, "v": NOISE})
    fit = fit_curve(lambda x, a, b: a * x["u"] + b * x["v"], table, 2 * X - NOISE, {"a": 0, "b": 0})
    assert_allclose(fit.predict(pd.DataFrame({"v": [0, 1], "u": [1, 0]})), [2, -1])
    assert_allclose(fit.prediction_interval(table), [2 * X - NOISE] * 2)


def test_a_fit_that_ends_where_the_curve_is_nan_needs_a_bound():
    arguments = lambda x, a, h: a * (x - h) ** 1.5, X, 3 * (X - 1) * abs(X - 1) ** 0.5
    with pytest.raises(NoMaximumError, match="^h .*NaN"):
        fit_curve(*arguments, {"a": 1, "h": 0})
    assert "h is on a bound" in str(fit_curve(*arguments, {"a": 1, "h": 0}, {"h": (None, 0.5)}))


def test_a_decay_fitted_to_data_that_bend_the_other_way_is_refused():
    t, start = 10 - X / 2 - X**2 / 100 + NOISE / 10, {"a": 10, "k": 0.1, "c": 0}
    with pytest.raises(NoMaximumError):
        fit_curve(lambda x, a, k, c: a * np.exp(-k * x) + c, X, t, start, {"k": (0, None)})


@each("seed", range(6))
def test_a_start_far_below_the_baseline(seed):
    def decay(x, a, k, c):
        return a * np.exp(-k * x) + c

    x, planted = np.linspace(0, 10, 50), [5, 0.7, 300]
    t = np.random.default_rng(seed).normal(decay(x, *planted), 0.05)
    fit = fit_curve(decay, x, t, {"a": 1, "k": 1, "c": 1})
    assert_allclose(fit.theta, optimize.curve_fit(decay, x, t, planted)[0], rtol=1e-5)


def test_a_broken_stick_is_the_best_line_for_its_knot_even_at_a_kink():
    x, kinks = np.arange(15.0), 0
    for seed in range(12):
        t = np.random.default_rng(seed).normal(2 + 0.6 * np.maximum(x - 7, 0))
        fit = fit_curve(lambda x, p: line(np.maximum(x - p[2], 0), *p[:2]), x, t, [1, 1, 5])
        peer = sm.OLS(t, sm.add_constant(np.maximum(x - fit.theta[2], 0))).fit()
        assert fit.log_likelihood == pytest.approx(peer.llf, abs=1e-5)
        kinks += (at_a_point := abs(x - fit.theta[2]).min() < 1e-4)
        assert ("a kink" in str(fit)) == at_a_point
    assert kinks


def test_a_step_in_the_nile():
    year, volume = sm.datasets.nile.load_pandas().data.to_numpy().T
    fit = fit_curve(lambda x, p: np.where(x < p[2], *p[:2]), year, volume, [1100, 850, 1920])
    assert 1898 < fit.theta[2] <= 1899
    assert_allclose(fit.theta[:2], [volume[:28].mean(), volume[28:].mean()], rtol=1e-5)


@each("start", [[0, 0], [1, 1]])
def test_a_line_on_timestamps(start):
    fit = fit_curve(lambda x, p: line(x, *p), 1.7e9 + 60 * X, 3 * X + NOISE, start)
    assert fit.theta[1] == pytest.approx(np.polyfit(X, 3 * X + NOISE, 1)[0] / 60, rel=1e-5)


def test_a_curve_in_float32_is_named():
    with pytest.raises(TypeError, match="float32"):
        fit_curve(lambda x, a: (a * x).astype(np.float32), X, X + NOISE, {"a": 0})


@each("seed", range(3))
def test_a_long_step_does_not_stick_to_a_bound_where_the_curve_is_constant(seed):
    def stretched(x, a, time, power):
        return a * np.exp(-((x / time) ** power))

    t = np.random.default_rng(seed).normal(stretched(X, 100, 3, 0.6))
    start, bounds = {"a": 50, "time": 1, "power": 1}, [(0, None), (0, None), (0, 2)]
    best, _ = optimize.curve_fit(stretched, X, t, [100, 3, 0.6])
    assert_allclose(fit_curve(stretched, X, t, start, bounds).theta, best, rtol=1e-5)


@each("seed", range(4))
def test_a_start_far_too_low_does_not_leap_over_a_pole(seed):
    def saturation(x, top, half):
        return top * x / (half + x)

    t = np.random.default_rng(seed).normal(saturation(X, 900, 3), 20)
    best, _ = optimize.curve_fit(saturation, X, t, [900, 3])
    assert_allclose(fit_curve(saturation, X, t, {"top": 1, "half": 1}).theta, best, rtol=1e-5)


def test_held_and_bounded_parameters():
    t = line(X, -3, 2) + NOISE
    peer = sm.OLS(t, X).fit()
    held = fit_curve(line, X, t, {"a": 0, "b": 1}, {"a": (0, 0)})
    assert_allclose([held.theta, held.standard_errors], [[0, *peer.params], [0, *peer.bse]])
    bounded = fit_curve(line, X, t, {"a": 1, "b": 1}, {"a": (0, None)})
    assert_allclose(bounded.theta, held.theta)
    assert "a is on a bound" in str(bounded)


@each(
    "curve, start",
    [
        (lambda x, p: (p[0] + p[1]) * x, [1, 2]),
        (lambda x, p: p[0] * np.exp(p[1] + p[2] * x), [1, 1, 0.1]),
        (lambda x, p: p[0] * x / (p[1] + x), [10, 5]),
        (lambda x, p: p[0] * (1 - np.exp(-(p[1] ** 2) * x)), [10, 0.5]),
        (lambda x, p: p[0] * x, [1, 1]),
    ],
)
def test_refusals(curve, start):
    bounds = [(0, None)] * len(start)
    with pytest.raises(NoMaximumError) as caught:
        fit_curve(curve, X, 2 * X + 0.1 * X**2 + 0.1 * NOISE, start, bounds)
    assert caught.value.theta.shape == (len(start),)


@each(
    "changes, message",
    [
        ({"t": X[1:]}, "same length"),
        ({"t": np.where(X > 9, np.nan, X)}, "t has 3 missing"),
        ({"x": [1, 2], "t": [1, 2]}, "needs 3 points; got 2"),
        ({"noise": 0}, "noise must be positive"),
        ({"noise": BARS[1:]}, "same length"),
        ({"curve": lambda x, a, b: x[:3]}, "one value for each of 25"),
        (
            {"curve": lambda x, a, b: np.log(x - 1)},
            "at start, for 2 of the points, first at x = 0.5",
        ),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(ValueError, match=message):
        fit_curve(**{"curve": line, "x": X, "t": X, "start": {"a": 0, "b": 0}} | changes)


def test_rows_whose_labels_differ_are_refused():
    x, t, bars = pd.Series(X), pd.Series(X + NOISE), pd.Series(BARS)
    with pytest.raises(ValueError, match="different indexes"):
        fit_curve(lambda x, w: x @ w, pd.DataFrame({"u": X, "v": X**2}), t[::-1], [0, 0])
    with pytest.raises(ValueError, match="different indexes"):
        fit_curve(line, x, t.to_numpy(), {"a": 0, "b": 1}, noise=bars[::-1])
    fit = fit_curve(line, x, t, {"a": 0, "b": 1}, noise=bars)
    with pytest.raises(ValueError, match="different indexes"):
        fit.prediction_interval(x, noise=bars[::-1])


def test_new_noise_needs_known_noise():
    with pytest.raises(ValueError, match="noise was known"):
        fit_curve(line, X, X + NOISE, {"a": 0, "b": 1}).prediction_interval(1, noise=1)


def test_a_start_at_the_worst_fit_is_not_returned():
    x = np.linspace(-3, 3, 21)
    t = bump(x, 1, 2, 1) + bump(x, 1, -2, 1)  # by symmetry, the gradient at a centre of 0 is 0
    fit = fit_curve(lambda x, centre: bump(x, 1, centre, 1), x, t, {"centre": 0})
    assert abs(fit.theta[0]) == pytest.approx(2, abs=0.01)


def test_an_undefined_point_does_not_narrow_the_other_points_intervals():
    fit = fit_curve(lambda x, a, b: line(np.sqrt(x), a, b), X, X + NOISE, {"a": 0, "b": 1})
    with pytest.raises(ValueError, match="NaN or infinite at or beside some x"):
        fit.prediction_interval([100, -1])


def test_held_parameters_add_nothing_to_a_prediction_interval():
    t = line(X, 0, 2) + NOISE
    band = sm.OLS(t, X).fit().get_prediction([20]).conf_int(obs=True)[0]
    fit = fit_curve(line, X, t, {"a": 0, "b": 1}, {"a": (0, 0)})
    assert_allclose(fit.prediction_interval(20), band)
    fit = fit_curve(line, X, t, {"a": 0, "b": 2}, {"a": (0, 0), "b": (2, 2)}, noise=1)
    assert_allclose(fit.prediction_interval([20])[1], stats.norm.ppf(0.975, 40))


@each("combine", [np.add, np.multiply])
def test_exact_data_cannot_tell_redundant_parameters_apart(combine):
    with pytest.raises(NoMaximumError, match="levels off"):
        fit_curve(lambda x, p: combine(*p) * x, X, 2 * X, [1, 3])


def test_a_difference_across_a_step_is_not_taken_for_a_derivative():
    x, rng = np.linspace(0, 10, 50), np.random.default_rng([24, 1318047781])
    t = np.where(x < 6.2, 1, 4) + 0.2 * rng.normal(size=50)
    fit = fit_curve(lambda x, p: np.where(x < p[2], *p[:2]), x, t, [0, 3, 5])
    assert np.sum(x < fit.theta[2]) == np.sum(x < 6.2)
