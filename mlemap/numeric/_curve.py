"""A curve of any shape with Gaussian noise, whose maximum likelihood is least squares."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlemap import _inputs, _intervals
from mlemap._inputs import Floats
from mlemap.numeric._fits import Fit
from mlemap.numeric._hill import Hill
from mlemap.numeric._least_squares import Curve, jacobian, least_squares, mended_start, rounding
from mlemap.numeric._model import Bounds, Function, Model, NoMaximumError, Parameters, Start
from mlemap.numeric._search import KINK, search


@dataclass(frozen=True, eq=False)
class CurveFit(Fit):
    """A least-squares curve. Its covariance is that of the curve's tangent, as in `curve_fit`.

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
    _parameters: Parameters = field(repr=False)

    def predict(self, x: ArrayLike) -> Floats:
        """Return the curve at x."""
        return _values(self._parameters, self._curve, _checked(x), self.theta)[()]

    @np.errstate(all="ignore")
    def prediction_interval(
        self, x: ArrayLike, level: float = 0.95, noise: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """Return the (low, high) that a new target at x falls between, with chance `level`.

        It uses Student's t unless the noise was given, and takes the curve to be linear in its
        parameters over their errors. If each point had its own noise, give the new points' too.
        """
        if noise is None and np.ndim(self.noise):
            raise ValueError("Each point had its own noise, so give the new points' as noise=")
        if noise is not None and self.degrees_of_freedom < math.inf:
            raise ValueError("noise= needs a fit whose noise was known. Give it to fit_curve too")
        curve = partial(_values, self._parameters, self._curve, _checked(x))
        y, J = curve(self.theta), jacobian(curve, self.theta, self._parameters)
        sigma = self.noise if noise is None else _inputs.noise(noise, y.shape, x).astype(float)
        doubt = ((J @ self.covariance) * J).sum(axis=1).reshape(y.shape)
        scale = np.sqrt(sigma**2 + doubt)
        return _intervals.interval(y, scale, level, self.degrees_of_freedom)

    def _drop(self, level: float) -> float:
        if (freedom := self.degrees_of_freedom) == math.inf:
            return super()._drop(level)
        points = freedom + len(self._parameters.free)
        _, t = _intervals.interval(0, 1, level, freedom)  # so that it is exact for a straight line
        return float(points / 2 * math.log1p(t**2 / freedom))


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
        If the data cannot tell the parameters apart, or one of them runs away.

    Examples
    --------
    >>> x, t = [0, 1, 2, 3, 4], [9.8, 6.3, 3.6, 2.1, 1.5]
    >>> print(fit_curve(lambda x, a, k: a * np.exp(-k * x), x, t, {"a": 1, "k": 1}))
       estimate  standard error
    a      9.88            0.19
    k     0.489           0.018
    """
    parameters = Parameters(start, bounds)
    inputs, targets = _checked(x), _inputs.column("t", t)
    if np.squeeze(inputs).ndim < 2:
        inputs, _ = _inputs.lined_up(x, t)
    _inputs.same_index("x and t", x, t)
    N, fitted = len(targets), len(parameters.free)
    if (needed := fitted + (noise is None)) > N:
        raise ValueError(f"This fit needs {needed} points; got {N}. Hold or remove a parameter")
    sigma = np.array(1.0 if noise is None else _inputs.noise(noise, (N,), x, t), float)
    targets = targets / np.atleast_1d(sigma)
    if (y := _values(parameters, curve, inputs, parameters.start)).shape != (N,):
        raise ValueError(f"curve must give one value for each of {N} targets; got shape {y.shape}")
    if len(gaps := np.flatnonzero(~np.isfinite(y))):
        raise ValueError(
            f"curve is NaN or infinite at start, for {len(gaps)} of the points, first at x = "
            f"{np.asarray(inputs)[gaps[0]]}. Choose another start, or drop those points"
        )

    def scaled(theta: Floats) -> Floats:
        return np.asarray(_values(parameters, curve, inputs, theta) / sigma)

    def log_likelihood(*vector: Floats, **named: float) -> Floats:
        squares = (scaled(vector[0] if vector else np.array([*named.values()])) - targets) ** 2
        variance = max(_inputs.TINY, squares.mean()) if noise is None else 1
        return np.asarray(-(squares / variance + np.log(2 * np.pi * variance * sigma**2)) / 2)

    model = Model(parameters, curve=log_likelihood)
    theta, covariance = _maximise(scaled, targets, model)
    freedom = N - fitted if noise is None else math.inf
    misfit = np.linalg.norm(scaled(theta) - targets)
    variance = (misfit > rounding(targets)) * misfit**2 / freedom if noise is None else 1
    covariance = covariance if isinstance(covariance, str) else variance * covariance
    height, own = model(theta), (sigma * math.sqrt(variance), freedom, curve, parameters)
    return CurveFit(theta, height, parameters.names, covariance, model, height, *own)


def _maximise(curve: Curve, t: Floats, model: Model) -> tuple[Floats, Floats | str]:
    if (start := mended_start(curve, t, model.parameters)) is not None:
        with suppress(NoMaximumError):  # the start as given may yet serve
            return _maximise_from(start, curve, t, model)
    return _maximise_from(model.parameters.start, curve, t, model)


def _maximise_from(
    start: Floats, curve: Curve, t: Floats, model: Model
) -> tuple[Floats, Floats | str]:
    """Use least squares, and leave any bound, kink or plateau to the general search."""
    theta, covariance = least_squares(curve, t, start, model.parameters)
    if covariance is None:
        if isinstance(why_none := search(hill := Hill(model, theta)), str):
            return hill.theta, why_none
        theta, covariance = least_squares(curve, t, hill.theta, model.parameters)
    return theta, KINK if covariance is None else covariance


def _checked(x: Any) -> Any:
    """Return the inputs as an array, or as a DataFrame whose columns the curve may name."""
    inputs = _inputs.array("x", x)
    return x if len(getattr(x, "columns", ())) > 1 else inputs


def _values(parameters: Parameters, curve: Function, x: Any, theta: Floats) -> Floats:
    if (y := parameters.call(curve, theta, x.astype(float))).dtype == np.float32:
        raise TypeError("curve gives float32, too coarse for its derivatives. Work in float64")
    y = y.astype(float, casting="same_kind")
    return y if y.ndim or not x.ndim else np.full(len(x), y)  # a constant may come as one number
