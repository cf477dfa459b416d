"""A curve of any shape with Gaussian noise, whose maximum likelihood is least squares."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlemap import _inputs, _intervals
from mlemap._inputs import Floats
from mlemap.numeric._fits import Fit
from mlemap.numeric._least_squares import Curve, LeastSquares
from mlemap.numeric._objective import Objective
from mlemap.numeric._parameters import Bounds, Function, Parameters, Start
from mlemap.numeric._profile import profile_interval

NEAR_ROUNDING = 1e4  # noise within this factor of the curve's rounding makes a profile too rough


@dataclass(frozen=True, eq=False)
class CurveFit(Fit):
    """A least-squares curve. Its covariance comes from the Jacobian, as in `curve_fit`.

    Attributes
    ----------
    noise
        The standard deviation of the noise: as given, or else from the residuals.
    degrees_of_freedom
        The number of points less the number of fitted parameters, or infinity for known noise.
    """

    noise: float | Floats = field(repr=False)
    degrees_of_freedom: float
    _curve: Function = field(repr=False)
    _linear: bool = field(repr=False)  # over its errors, because the noise is so small

    def predict(self, x: ArrayLike) -> Floats:
        """Return the curve at x. Raises ValueError if the curve has changed since the fit."""
        return self._curve_at(x)(self.theta)[()]

    @np.errstate(all="ignore")
    def prediction_interval(
        self, x: ArrayLike, level: float = 0.95, noise: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """Return the (low, high) that a new target at x falls between, with probability `level`.

        It uses Student's t unless the noise was given, and takes the curve to be linear in its
        parameters over their errors. If each point had its own noise, give the new points' too.
        """
        if noise is None and np.ndim(self.noise):
            raise ValueError("Each point had its own noise, so give the new points' as noise=")
        if noise is not None and self.degrees_of_freedom < math.inf:
            raise ValueError("noise= needs a fit whose noise was known. Give it to fit_curve too")
        curve = self._curve_at(x)
        y = curve(self.theta)
        problem, free = LeastSquares(curve, y, self._state.parameters), self._state.free
        J = np.array([problem.derivative(self.theta, y, j) for j in free])
        if not np.isfinite(J).all():
            raise ValueError("curve is NaN or infinite at or beside some x. Leave those points out")
        sigma = self.noise if noise is None else _inputs.noise(noise, y.shape, x).astype(float)
        curve_variance = np.einsum("i...,ij,j...", J, self.covariance[np.ix_(free, free)], J)
        scale = np.sqrt(sigma**2 + curve_variance)
        return _intervals.interval(y, scale, level, self.degrees_of_freedom)

    def _curve_at(self, x: ArrayLike) -> Curve:
        if self._state.objective:  # a pickled fit has none
            self._require_unchanged()
        return _bind(self._curve, x, self._state.parameters, self.theta)

    def _limits(self, j: int, level: float) -> tuple[float, float]:
        top, freedom = self._state, self.degrees_of_freedom
        if self._linear:
            ends = _intervals.interval(self.theta[j], top.errors[j], level, freedom)
            return tuple(np.clip(ends, top.low[j], top.high[j]).tolist())
        if freedom == math.inf:
            return super()._limits(j, level)
        _, t = _intervals.interval(0, 1, level, freedom)
        fall = (freedom + len(top.free)) / 2 * math.log1p(t**2 / freedom)  # exact for a line
        return profile_interval(top, j, fall, smooth=not self._why_no_errors)


@np.errstate(all="ignore")
def fit_curve(
    curve: Function,
    x: ArrayLike,
    t: ArrayLike,
    start: Start,
    bounds: Bounds = None,
    noise: ArrayLike | None = None,
) -> CurveFit:
    """Fit a curve of any shape to targets with Gaussian noise.

    Parameters
    ----------
    curve
        `curve(x, theta)`, or `curve(x, **names)` if `start` is a dict. It gives one value a point.
    x, t
        The inputs and the targets. `x` may be an array or a DataFrame of several inputs.
        The curve gets numbers as floats, except for integers that it uses as an index.
    start, bounds
        As in `fit_mle`.
    noise
        The known standard deviation of the targets: one, or one a point. If it is left out, it
        is estimated from the residuals.

    Returns
    -------
    CurveFit
        A best fit on a bound, a kink or a step is returned too, but has no standard errors.

    Raises
    ------
    NoMaximumError
        If the data cannot tell the parameters apart, or one of them grows without limit.

    Examples
    --------
    >>> x, t = [0, 1, 2, 3, 4], [9.8, 6.3, 3.6, 2.1, 1.5]
    >>> print(fit_curve(lambda x, a, k: a * np.exp(-k * x), x, t, {"a": 1, "k": 1}))
       estimate  standard error
    a      9.88            0.19
    k     0.489           0.018
    """
    parameters = Parameters(start, bounds)
    targets = _inputs.column("t", t)
    inputs = _inputs.lined_up(x, t)[0] if np.squeeze(x).ndim < 2 else x
    _inputs.same_index("x and t", x, t)
    N, fitted = len(targets), len(parameters.free)
    if (needed := fitted + (noise is None)) > N:
        raise ValueError(f"This fit needs {needed} points; got {N}. Hold or remove a parameter")
    sigma = np.array(1.0 if noise is None else _inputs.noise(noise, (N,), x, t), float)
    values = _bind(curve, inputs, parameters, parameters.start)
    if (y := values(parameters.start)).shape != (N,):
        raise ValueError(f"curve must give one value for each of {N} targets; got shape {y.shape}")
    if len(gaps := np.flatnonzero(~np.isfinite(y))):
        raise ValueError(
            f"curve is NaN or infinite at start, for {len(gaps)} of the points, first at x = "
            f"{np.asarray(inputs)[gaps[0]]}. Choose another start, or drop those points"
        )
    scaled = values if noise is None else lambda theta: values(theta) / sigma
    problem = LeastSquares(scaled, targets / np.atleast_1d(sigma), parameters)
    log_sigmas = N * np.log(sigma).mean()

    @np.errstate(all="ignore")
    def log_likelihood(theta: Floats) -> float:
        squares = np.linalg.norm(scaled(theta) - problem.t) ** 2
        variance = max(squares / N, _inputs.TINY) if noise is None else 1
        return float(-(squares / variance + N * np.log(2 * np.pi * variance)) / 2 - log_sigmas)

    top, why = problem.solve(Objective(parameters, curve=log_likelihood))
    freedom = N - fitted if noise is None else math.inf
    misfit = problem.misfit(top.theta)
    exact = misfit <= _inputs.EPSILON * np.linalg.norm(targets)  # to their own last digits
    deviation = 1 if noise is not None else 0 if exact else misfit / math.sqrt(freedom)
    top.set_axes(deviation * top.axes)
    linear = not why and deviation * math.sqrt(N) < NEAR_ROUNDING * problem.rounding
    fit = top.theta.copy(), top.value, parameters.names, top, why
    return CurveFit(*fit, sigma * deviation, freedom, curve, linear)


def _bind(curve: Function, x: Any, parameters: Parameters, theta: Floats) -> Curve:
    """Return the curve at x, as a function of theta alone."""

    def values(inputs: Any, theta: Floats) -> Floats:
        y = _inputs.unmasked(parameters.call(curve, theta, inputs.copy()))
        if y.dtype == np.float32:
            raise TypeError("curve gives float32, too coarse for its derivatives. Work in float64")
        y = y.astype(float, casting="same_kind", copy=False)
        return y if y.ndim or not inputs.ndim else np.full(len(inputs), y)  # it may be a constant

    return partial(values, _inputs.for_curve(x, partial(values, theta=theta)))
