"""The profile-likelihood interval: the values at which the profile has not yet fallen too far."""

import math
from copy import copy

import numpy as np

from mlemap.numeric._climb import SAFETY, bfgs
from mlemap.numeric._diagnose import refuse_skipped_terms
from mlemap.numeric._differences import coordinate_axes, forward_gradient
from mlemap.numeric._refusals import LEVEL, UNDEFINED, NoMaximumError, refusal
from mlemap.numeric._ridge import CLOSE, follow_ridge
from mlemap.numeric._search import search
from mlemap.numeric._state import NEGLIGIBLE, SIGNAL_TO_NOISE, State

PROBE = 0.1  # of a standard error: this far from a refit, the function must be lower
UNLIMITED = 1e6  # an interval that reaches this many times a parameter's size has no end


def profile_interval(fit: State, j: int, fall: float, smooth: bool) -> tuple[float, float]:
    """Return the two values of parameter j at which its profile is `fall` below the fit."""
    if j not in fit.free:
        return float(fit.theta[j]), float(fit.theta[j])
    top = copy(fit)
    top.set_axes(top.axes if smooth else coordinate_axes(top))
    return _end(top, j, -1, fall, smooth), _end(top, j, 1, fall, smooth)


def _end(top: State, j: int, sign: int, fall: float, smooth: bool) -> float:
    """Return one end: where the profile has fallen by `fall`, or a bound, or an edge of -inf."""
    doubts: list[str | None] = []

    def refit(point: State) -> None:
        doubts.append(_refit_others(point, smooth))
        if point.value > top.value + max(NEGLIGIBLE, SAFETY * top.noise):
            raise refusal(point, "that is higher than this fit. Refit from the error's theta", j)

    step = sign * top.errors[j] * top.tangent(j)
    _, inside, end = follow_ridge(top, j, step, fall, refit, UNLIMITED, CLOSE)
    last = end if end and end.value > -math.inf else inside
    refuse_skipped_terms(top, last.theta)
    if end is None:
        return float(top.high[j] if sign > 0 else top.low[j])
    if doubts[-1] or top.value - end.value < fall - NEGLIGIBLE:
        raise ValueError(
            f"The interval of {top.parameters.names[j]} reaches {end.theta[j]:g}, but its end was "
            f"not found: {doubts[-1] or 'the other parameters could not be refitted'}"
        )
    return float(last.theta[j])


def _refit_others(point: State, smooth: bool) -> str | None:
    """Maximise over the other parameters. Return what went wrong, if the value is in doubt."""
    if point.value == -math.inf:
        return UNDEFINED if math.isnan(point.objective(point.theta)) else None
    drop = SIGNAL_TO_NOISE * point.noise
    # The fit's own Hessian may be near enough, and a new one costs n² calls.
    if smooth and bfgs(point, forward_gradient(point, drop), drop, CLOSE / 10):
        steps = PROBE * np.vstack([point.axes, -point.axes])
        if all(point.gain(step) < -NEGLIGIBLE for step in steps):
            return None
    try:
        search(point)
    except NoMaximumError as error:
        return None if LEVEL in str(error) else str(error)  # a plateau's value serves as well
    return None
