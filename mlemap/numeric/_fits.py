"""Maximum likelihood and MAP for any model, and the fits that they return."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mlemap import _display, _intervals
from mlemap._inputs import Floats
from mlemap.numeric._diagnose import refuse_skipped_terms
from mlemap.numeric._objective import SAME, Objective
from mlemap.numeric._parameters import Bounds, Function, Parameters, Start
from mlemap.numeric._profile import profile_interval
from mlemap.numeric._search import search_and_recheck
from mlemap.numeric._state import State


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
        The name of each: a key of `start`, or such as "w[0]" or "theta[0]" within a vector.
    """

    theta: Floats
    log_likelihood: float
    names: list[str] = field(repr=False)
    _state: State = field(repr=False)
    _why_no_errors: str = field(repr=False)  # empty at a smooth maximum

    @property
    def covariance(self) -> Floats:
        """Minus the inverse of the Hessian. Raises ValueError on a bound, a kink or a flat top."""
        if self._why_no_errors:
            raise ValueError(
                f"There are no standard errors and no covariance, because {self._why_no_errors}. "
                "Use interval(), or refit on resampled data to see how the estimate varies"
            )
        return self._state.axes.T @ self._state.axes

    @property
    def standard_errors(self) -> Floats:
        """The square roots of the diagonal of `covariance`: 0 for a parameter that is held."""
        return np.sqrt(np.diag(self.covariance))

    @np.errstate(all="ignore")
    def interval(self, parameter: str | int, level: float = 0.95) -> tuple[float, float]:
        """Return the profile-likelihood interval of one parameter, given by name or by index.

        It holds the values that the data do not reject, once the other parameters are refitted.
        It follows this maximum alone: where there are others, as for a change point, the data
        may accept values outside it. If the data set no limit on one side, that end is the bound,
        or infinite. If the function turns NaN first, it raises ValueError. For a MAP fit it is the
        profile of the posterior. It calls the function again, so a pickled fit cannot give it.
        """
        indices = range(-len(self.names), len(self.names))
        if parameter not in (*self.names, *indices) or isinstance(parameter, float):
            raise ValueError(
                f"parameter must be one of {self.names} or an index; got {parameter!r}"
            )
        j = self.names.index(parameter if isinstance(parameter, str) else self.names[parameter])
        self._require_unchanged()
        return self._limits(j, level)

    def _limits(self, j: int, level: float) -> tuple[float, float]:
        fall = _intervals.interval(0, 1, level)[1] ** 2 / 2
        return profile_interval(self._state, j, fall, smooth=not self._why_no_errors)

    def _require_unchanged(self) -> None:
        top = self._state
        if not top.objective or not math.isclose(top.value_at(top.theta), top.value, abs_tol=SAME):
            raise ValueError("The function or its data has changed or gone since this fit. Refit")

    def __str__(self) -> str:
        if why := self._why_no_errors:
            table = _display.estimates(self.names, self.theta, np.nan * self.theta)
            return f"{table}\nNo standard errors, because {why}."
        return _display.estimates(self.names, self.theta, self.standard_errors)


@dataclass(frozen=True, eq=False)
class MapFit(Fit):
    """A local maximum of a log-posterior, whose Hessian gives `covariance`.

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
        may be NaN or minus infinity. Prefer the terms: pandas and np.nansum skip a NaN, so a sum
        that jumps on the way to the maximum is refused, unless it does so as a change point does.
        Leave out any constant larger than about 1e10, whose rounding would hide the maximum.
    start
        A rough guess at up to 100 parameters, which need no scaling. If it is a list, the function
        gets one vector. If it is a dict, the function gets them by name, and any may be an array:
        `{"w": np.zeros(3), "sigma": 1}` has w[0], w[1], w[2] and sigma. A Series lends its labels.
    bounds
        A pair (low, high) for each parameter, or a dict of pairs for some, with None for no
        limit. The key "w" bounds all of an array, and "w[0]" one entry, in place of the array's
        pair. Equal bounds hold a parameter fixed.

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
    top, why = _maximise(start, bounds, log_likelihood=log_likelihood)
    return Fit(top.theta.copy(), top.value, top.parameters.names, top, why)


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
    top, why = _maximise(start, bounds, log_likelihood=log_likelihood, log_prior=log_prior)
    likelihood = top.objective.totals["log_likelihood"](top.theta)
    return MapFit(top.theta.copy(), likelihood, top.parameters.names, top, why, top.value)


def _maximise(start: Start, bounds: Bounds, **functions: Function) -> tuple[State, str]:
    """Return the maximum of the functions' sum, and why it has no errors, if it has none."""
    for name, function in functions.items():
        if not callable(function):
            raise TypeError(f"{name} must be a function; got {type(function).__name__}")
    parameters = Parameters(start, bounds)
    of_theta = {name: partial(parameters.call, f) for name, f in functions.items()}
    state = State(Objective(parameters, **of_theta), parameters.start)
    why_no_errors = search_and_recheck(state)
    refuse_skipped_terms(state, parameters.start)
    return state, why_no_errors
