"""What a numeric fit reports: names, its table, held parameters and profile intervals."""

import pickle

import numpy as np
import pytest
from iminuit import Minuit
from numpy.testing import assert_allclose
from scipy import optimize, special, stats

from mlemap.numeric import NoMaximumError, fit_map, fit_mle

pytestmark = pytest.mark.filterwarnings("error")
each = pytest.mark.parametrize

SAMPLE = np.array([10.0, 30, 50, 70])
DROP = stats.chi2.ppf(0.95, 1) / 2


def gaussian(mean, sigma):
    return -np.log(sigma) - ((SAMPLE - mean) / sigma) ** 2 / 2


def test_names_follow_the_start_and_reach_both_functions():
    start, bounds = {"sigma": 10, "mean": 0}, {"sigma": (10, 10)}
    fit = fit_map(gaussian, lambda mean, sigma: -((mean - 5) ** 2) / 50, start, bounds)
    assert fit.names == ["sigma", "mean"]
    assert_allclose([fit.theta, fit.standard_errors**2], [[10, 22.5], [0, 12.5]], rtol=1e-6)
    assert fit.log_likelihood == pytest.approx(gaussian(22.5, 10).sum())
    assert_allclose(fit.interval("mean"), stats.norm.interval(0.95, 22.5, 12.5**0.5), rtol=1e-6)


def test_a_held_parameter_has_no_error_and_the_others_keep_theirs():
    fit = fit_mle(lambda p: gaussian(*p), [1, 20], [(None, None), (20, 20)])
    assert_allclose(fit.covariance, [[100, 0], [0, 0]], rtol=1e-6)
    assert fit.interval(1) == (20, 20)
    assert fit_mle(lambda p: gaussian(*p), [1, 20], [(1, 1), (20, 20)]).covariance.max() == 0


@each(
    "value, error, printed",
    [
        (1013.123456, 8.6e-5, "1013.123456 0.000086"),
        (2031.917, 535.2, "2030 540"),
        (0.4, 0.0996, "0.40 0.10"),
        (-0.001, 3, "0.0 3.0"),
        (6.62607e-34, 1.2e-37, "6.6261e-34 1.2e-37"),
        (5.972e24, 3.1e22, "5.972e+24 3.1e+22"),
    ],
)
def test_each_estimate_is_printed_to_the_precision_of_its_error(value, error, printed):
    fit = fit_mle(lambda size: -(((size - value) / error) ** 2) / 2, {"size": value + error})
    assert str(fit).split() == f"estimate standard error size {printed}".split()


@each("level", [0.5, 0.95, 0.9999])
def test_the_interval_of_a_mean_with_the_spread_refitted(level):
    half = SAMPLE.std() * np.sqrt(np.expm1(stats.chi2.ppf(level, 1) / 4))
    fit = fit_mle(gaussian, {"mean": 0, "sigma": 1})
    assert_allclose(fit.interval("mean", level), [40 - half, 40 + half], rtol=1e-6)
    assert fit.interval(0, level) == fit.interval(-2, level) == fit.interval("mean", level)


def test_lopsided_intervals_agree_with_minos():
    x = stats.genextreme.rvs(-0.2, 300, 80, size=30, random_state=np.random.default_rng(0))
    fit = fit_mle(lambda p: stats.genextreme.logpdf(x, *p), [0, 300, 100])
    peer = Minuit(lambda p: -2 * stats.genextreme.logpdf(x, *p).sum(), fit.theta)
    peer.tol = 1e-4
    for j, ends in enumerate(peer.migrad().minos(cl=0.95).merrors.values()):
        assert_allclose(fit.interval(j) - fit.theta[j], [ends.lower, ends.upper], rtol=0.01)


def test_intervals_at_a_bound_an_edge_and_a_kink():
    coin = fit_mle(lambda p: 12 * np.log(p), [0.5], [(0, 1)])
    assert_allclose(coin.interval(0), [np.exp(-DROP / 12), 1], rtol=1e-6)
    uniform = fit_mle(lambda p: np.where(p >= SAMPLE, -np.log(p), -np.inf), [500])
    assert_allclose(uniform.interval(0), [70, 70 * np.exp(DROP / 4)], rtol=1e-6)
    median = fit_mle(lambda p: -abs(SAMPLE[:3] - p), [0])
    assert_allclose(median.interval(0), [30 - DROP, 30 + DROP], rtol=1e-6)


def test_an_interval_that_the_data_leave_open():
    fit = fit_mle(lambda a: -((1 / a - 1) ** 2) / 2, {"a": 2}, {"a": (0, None)})
    assert_allclose(fit.interval("a"), [1 / (1 + stats.norm.ppf(0.975)), np.inf], rtol=1e-6)


def test_an_interval_that_meets_a_higher_peak_says_so():
    fit = fit_mle(lambda a: np.logaddexp(-(a**2) / 2, 1 - (a - 4) ** 2 / 2), {"a": 0})
    with pytest.raises(NoMaximumError, match="higher than this fit"):
        fit.interval("a")


def test_an_interval_is_refused_once_the_data_have_changed_or_gone():
    x = SAMPLE.copy()
    fit = fit_mle(lambda p: -((x - p) ** 2), [0])
    x[0] = 0
    for stale in (fit, pickle.loads(pickle.dumps(fit))):
        assert stale.theta == pytest.approx(40)
        with pytest.raises(ValueError, match="changed or gone"):
            stale.interval(0)


def test_mistakes_in_names_and_levels():
    with pytest.raises(ValueError, match="bounds names 'sd'.*'sigma'"):
        fit_mle(gaussian, {"mean": 0, "sigma": 1}, {"sd": (0, None)})
    fit = fit_mle(gaussian, {"mean": 0, "sigma": 1})
    for parameter in "sd", 2, 1.0:
        with pytest.raises(ValueError, match="one of"):
            fit.interval(parameter)
    with pytest.raises(ValueError, match="0 and 1"):
        fit.interval("mean", 95)


def test_an_interval_follows_a_limit_that_ties_two_parameters():
    def trinomial(a, b):  # the third outcome was never seen, so the peak is where a + b = 1
        return 12 * np.log(a) + 8 * np.log(b) if a + b <= 1 else -np.inf

    def excess(b):
        return trinomial(0.6, 0.4) - 12 * np.log(1 - b) - 8 * np.log(b) - DROP

    ends = [optimize.brentq(excess, *bracket) for bracket in [(0.01, 0.4), (0.4, 0.99)]]
    assert_allclose(fit_mle(trinomial, {"a": 0.3, "b": 0.3}).interval("b"), ends, rtol=1e-4)


@each("seed", range(3))
def test_an_interval_follows_a_sharply_bent_ridge(seed):
    x = np.random.default_rng(seed).gamma(3, 2, 150)

    def generalised_gamma(a, c, s):
        return np.log(c / s) + (a * c - 1) * np.log(x / s) - (x / s) ** c - special.gammaln(a)

    def profile(c):  # x to the power c has a gamma distribution
        a, _, scale = stats.gamma.fit(x**c, floc=0)
        return generalised_gamma(a, c, scale ** (1 / c)).sum()

    fit = fit_mle(generalised_gamma, dict.fromkeys("acs", 1), dict.fromkeys("acs", (0, None)))
    assert_allclose([fit.log_likelihood - profile(c) for c in fit.interval("c")], DROP, rtol=1e-3)


def test_an_interval_that_levels_off_is_open_though_rounding_ends_it():
    fit = fit_mle(lambda a: -((np.log(1 + np.exp(a)) * np.exp(-a) - 0.5) ** 2), {"a": 1})
    assert fit.interval("a") == (-np.inf, np.inf)
