"""Maximum likelihood and MAP for any model, and the fits that they return."""

import math
from dataclasses import dataclass, field

import numpy as np

from mlemap import _intervals
from mlemap._inputs import Floats
from mlemap.numeric._hill import Hill
from mlemap.numeric._model import Bounds, Function, Model, Parameters, Start
from mlemap.numeric._profile import profile_limit
from mlemap.numeric._search import search
from mlemap.numeric._survey import unit_steps


@dataclass(frozen=True, eq=False)
class Fit:
    """A local maximum of a log-likelihood. Print it for a table of estimates and standard errors.

    Attributes
    ----------
    theta
        The parameters at the maximum, in the order of `start`.
    log_likelihood
        The log-likelihood there.
    names
        The keys of `start`, or "theta[0]", "theta[1]" and so on.
    """

    theta: Floats
    log_likelihood: float
    names: list[str] = field(repr=False)
    _covariance: Floats | str = field(repr=False)  # or the reason why there is none
    _model: Model | None = field(repr=False)
    _height: float = field(repr=False)

    @property
    def covariance(self) -> Floats:
        """The inverse of the curvature. Raises ValueError on a bound, a kink or a flat top."""
        if isinstance(self._covariance, str):
            raise ValueError(
                f"There are no standard errors and no covariance, because {self._covariance}. "
                "Use interval(), or refit on resampled data to see how the estimate varies"
            )
        return self._covariance

    @property
    def standard_errors(self) -> Floats:
        """The square roots of the diagonal of `covariance`: 0 for a parameter that is held."""
        return np.sqrt(np.diag(self.covariance))

    @np.errstate(all="ignore")
    def interval(self, parameter: str | int, level: float = 0.95) -> tuple[float, float]:
        """Return the profile-likelihood interval of one parameter, given by name or by index.

        It holds the values that the data do not reject, once the other parameters are refitted.
        It follows this fit's peak alone: where there are others, as for a change point, the data
        may accept values outside it. If the data set no limit on one side, that end is the bound,
        or infinite. For a MAP fit it is the profile of the posterior. It calls the function again,
        so it is not available from a pickled fit.
        """
        if parameter not in (*self.names, *range(-len(self.names), len(self.names))):
            raise ValueError(
                f"parameter must be one of {self.names} or an index; got {parameter!r}"
            )
        j = self.names.index(parameter if isinstance(parameter, str) else self.names[parameter])
        model, drop = self._model, self._drop(level)
        if model is None or not math.isclose(model(self.theta), self._height, abs_tol=1e-6):
            raise ValueError("The function or its data has changed or gone since this fit. Refit")
        top = Hill(model, self.theta)
        known = not isinstance(self._covariance, str)
        if j not in top.movable or (known and not self.standard_errors[j]):  # held, or exact
            return float(self.theta[j]), float(self.theta[j])
        alone = abs(unit_steps(top)[top.movable.index(j)])  # which also measures every width
        step = self.covariance[j] / self.standard_errors[j] if known else alone
        return profile_limit(top, j, -step, drop), profile_limit(top, j, step, drop)

    def _drop(self, level: float) -> float:
        """Return how far the log-likelihood falls at the ends of an interval."""
        return float(_intervals.interval(0, 1, level)[1] ** 2 / 2)

    def __str__(self) -> str:
        known = not isinstance(self._covariance, str)
        errors = self.standard_errors if known else np.full(len(self.theta), np.nan)
        rows = [("", "estimate", "standard error")]
        rows += [
            (n, *_rounded(v, e)) for n, v, e in zip(self.names, self.theta, errors, strict=True)
        ]
        a, b, c = (max(map(len, column)) for column in zip(*rows, strict=True))
        table = "\n".join(f"{name:{a}}  {value:>{b}}  {error:>{c}}" for name, value, error in rows)
        return table if known else f"{table}\nNo standard errors, because {self._covariance}."

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_model": None}  # a lambda cannot be pickled


@dataclass(frozen=True, eq=False)
class MapFit(Fit):
    """A local maximum of a log-posterior, whose curvature gives `covariance`.

    Attributes
    ----------
    log_posterior
        `log_likelihood` plus the log-prior: the log-posterior, up to its constant.
    """

    log_posterior: float


@np.errstate(all="ignore")
def fit_mle(log_likelihood: Function, start: Start, bounds: Bounds = None) -> Fit:
    """Climb from `start` to a maximum of a log-likelihood, and verify it.

    The maximum is local. If there may be several, try several starts and keep the highest.

    Parameters
    ----------
    log_likelihood
        Returns one term a point, which are summed for you, or their sum. Away from `start` it
        may be NaN or minus infinity. A sum that skips a new NaN, as pandas and np.nansum would,
        counts as NaN. Leave out any constant larger than about 1e10, whose rounding errors would
        hide the peak.
    start
        A rough guess at up to 100 parameters, which need no scaling. If it is a dict, the function
        gets them by name. If it is a list, the function gets one vector.
    bounds
        A pair (low, high) for each parameter, or a dict of pairs for some, with None for no
        limit. Equal bounds hold a parameter fixed.

    Returns
    -------
    Fit
        A maximum on a bound or a kink is returned too, but has no standard errors.

    Raises
    ------
    NoMaximumError
        If the function rises for ever or levels off, as it does for separable classes, constant
        data, parameters that the data cannot tell apart, and some poor starts.

    Examples
    --------
    >>> waits = np.array([0.8, 3.1, 0.4, 1.9, 6.3])
    >>> fit = fit_mle(lambda rate: np.log(rate) - rate * waits, {"rate": 1}, {"rate": (0, None)})
    >>> print(fit)
          estimate  standard error
    rate      0.40            0.18
    >>> print(np.round(fit.interval("rate"), 2))
    [0.14 0.86]
    """
    model = Model(Parameters(start, bounds), log_likelihood=log_likelihood)
    theta, height, covariance = _maximise(model)
    return Fit(theta, height, model.parameters.names, covariance, model, height)


@np.errstate(all="ignore")
def fit_map(
    log_likelihood: Function, log_prior: Function, start: Start, bounds: Bounds = None
) -> MapFit:
    """Climb from `start` to a local maximum of log-likelihood plus log-prior, and verify it.

    `log_prior` takes the same arguments, and may leave out its constant. The rest is as in
    `fit_mle`.

    Examples
    --------
    Three heads and no tails, with a Beta(2, 2) prior:

    >>> fit = fit_map(lambda p: 3 * np.log(p[0]), lambda p: np.log(p[0] * (1 - p[0])), [0.5])
    >>> print(fit.theta.round(3), round(fit.log_likelihood, 3), round(fit.log_posterior, 3))
    [0.8] -0.669 -2.502
    """
    model = Model(Parameters(start, bounds), log_likelihood=log_likelihood, log_prior=log_prior)
    theta, height, covariance = _maximise(model)
    likelihood = model.total("log_likelihood", theta)
    return MapFit(theta, likelihood, model.parameters.names, covariance, model, height, height)


def _maximise(model: Model) -> tuple[Floats, float, Floats | str]:
    covariance = search(hill := Hill(model, model.parameters.start))
    return hill.theta, hill.value, covariance


def _rounded(value: float, error: float) -> tuple[str, str]:
    """Write an error to two figures, and its estimate to the same decimal place."""
    if not 0 < error < math.inf:
        return f"{value:.6g}", "0" if error == 0 else "-"
    place = int(f"{error:.1e}".partition("e")[2]) - 1
    value = round(float(value), -place) + 0.0  # never -0
    if -7 < place < 5:
        return f"{value:.{max(-place, 0)}f}", f"{round(error, -place):.{max(-place, 0)}f}"
    figures = int(f"{value or error:e}".partition("e")[2]) - place
    return f"{value:.{min(figures, 16)}e}", f"{error:.1e}"
