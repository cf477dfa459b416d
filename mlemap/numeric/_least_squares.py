"""Climb and verify for a sum of squares, whose residuals tell more than its value."""

import math
from collections.abc import Callable

import numpy as np
from numpy.linalg import norm
from scipy import optimize

from mlemap._inputs import EPSILON, TINY, Floats
from mlemap.numeric._diagnose import FAR, RIDGE, RUNAWAY
from mlemap.numeric._model import NoMaximumError, Parameters

Curve = Callable[[Floats], Floats]  # from the parameters to one value a point

ATTEMPTS, MOST_STEPS = 100, 40  # and steps in each
STRIDES, LONGEST_STRIDE = 30, 30  # and the most by which one multiplies a parameter
LEAST_CHANGE = 1e-6  # a smaller part off the residuals counts as none
LEVEL = 1e-4  # if strides shrink them by ever less, and by under this, a parameter is running away
MOSTLY = 0.1  # of the residuals: if one parameter alone leaves less, its start was far out
RESIZES = 12  # tries at the step for a derivative
MOST_BEND = 1e-4  # over that step, the curve's bend is under this part of its change
LEAST_SIGNAL = 1e9  # and its change is over this many rounding errors
ROUNDING = 100  # rounding errors that may pile up in the curve's value
LEAST_DIFFERENCE = 1e-8  # parameters whose effects on the curve differ by less cannot be told apart
SETTLED, NEAR = 1e-2, 1e-3  # standard errors: the most left to go, and the length of a probe
MERGED = "Out there, the data cannot tell some parameters apart. "


def least_squares(
    curve: Curve, t: Floats, theta: Floats, parameters: Parameters
) -> tuple[Floats, Floats | None]:
    """Return the best parameters, and if they are at a smooth peak their covariance for noise 1."""
    free, (low, high) = parameters.free, parameters.bounds
    if not len(free):
        return theta, np.diag(0 * theta)
    for _ in range(ATTEMPTS):
        origin, (theta, finished) = theta, _descend(curve, t, theta, parameters)
        if finished:
            break
        theta = _stride(curve, t, theta, origin, parameters)
        if norm(curve(theta) - t) > (1 - LEAST_CHANGE) * norm(curve(origin) - t):
            break

    J, residuals = jacobian(curve, theta, parameters)[:, free], curve(theta) - t
    if not (effects := norm(J, axis=0)).all():
        return theta, None
    shapes, sizes, turn = np.linalg.svd(J / effects, full_matrices=False)
    if sizes[-1] < LEAST_DIFFERENCE:
        raise _ridge(parameters, theta, turn[-1])
    root = (turn / sizes[:, None] / effects) @ np.eye(len(theta))[free]
    if norm(residuals) < rounding(t):  # the curve goes through every point
        return theta, root.T @ root
    # At a peak the next step of Gauss and Newton is nil, and the tangent holds for a little way.
    noise = max(norm(residuals) / math.sqrt(len(t)), rounding(t) / NEAR)
    is_peak = norm(residuals @ shapes) < SETTLED * noise and all(
        np.all((low <= probe) & (probe <= high)) and norm(curve(probe) - t - residuals) < noise
        for probe in theta + NEAR * noise * np.vstack([root, -root])
    )
    return theta, root.T @ root if is_peak else None


def rounding(t: Floats) -> float:
    """Return the length of the residuals that rounding alone could leave."""
    return float(ROUNDING * EPSILON * norm(t)) + TINY


def _ridge(parameters: Parameters, theta: Floats, direction: Floats) -> NoMaximumError:
    if (ran_far := abs(theta) > FAR * np.maximum(parameters.units, 1)).any():
        return parameters.refusal(theta, RUNAWAY.format(MERGED), np.flatnonzero(ran_far))
    return parameters.refusal(theta, RIDGE, [parameters.free[abs(direction).argmax()]])


def mended_start(curve: Curve, t: Floats, parameters: Parameters) -> Floats | None:
    """Move one parameter, such as a baseline, if that alone removes most of the misfit."""
    J, residuals = jacobian(curve, parameters.start, parameters), curve(parameters.start) - t
    steps = np.diag(np.nan_to_num(-residuals @ J / norm(J, axis=0) ** 2))
    guesses = (parameters.start + steps).clip(*parameters.bounds)
    left = np.nan_to_num([norm(curve(guess) - t) for guess in guesses], nan=math.inf)
    return guesses[left.argmin()] if left.min() < MOSTLY * norm(residuals) else None


def _descend(
    curve: Curve, t: Floats, start: Floats, parameters: Parameters, held: int = -1
) -> tuple[Floats, bool]:
    """Run SciPy on the free parameters, in units of their starts. Say if it finished."""
    bounds, free = parameters.bounds, parameters.free[parameters.free != held]
    units = _sizes(start, parameters)[free]

    def theta(z: Floats) -> Floats:
        full = start.copy()
        full[free] = z * units
        return full.clip(*bounds)

    result = optimize.least_squares(
        lambda z: curve(theta(z)) - t,
        start[free] / units,
        lambda z: jacobian(curve, theta(z), parameters)[:, free] * units,
        bounds[:, free] / units,
        ftol=EPSILON,
        xtol=EPSILON,
        gtol=None,
        max_nfev=MOST_STEPS,
    )
    return theta(result.x), result.success


def _stride(
    curve: Curve, t: Floats, theta: Floats, origin: Floats, parameters: Parameters
) -> Floats:
    """Follow a bent ridge, along which SciPy crawls: hurry one parameter, and refit the rest."""
    ratios = np.where(theta * origin > 0, theta / origin, 1)
    j, gain = int(abs(np.log(ratios)).argmax()), 0.0
    for k in range(STRIDES if len(parameters.free) > 1 else 0):
        guess = theta.copy()
        guess[j] *= np.clip(ratios[j] ** 2**k, 1 / LONGEST_STRIDE, LONGEST_STRIDE)
        if not np.isfinite(curve(guess := guess.clip(*parameters.bounds))).all():
            break
        guess, _ = _descend(curve, t, guess, parameters, held=j)
        earlier, gain = gain, 1 - norm(curve(guess) - t) / norm(curve(theta) - t)
        if abs(gain) < min(earlier, LEVEL) and abs(guess[j]) > FAR * parameters.units[j]:
            raise parameters.refusal(guess, RUNAWAY.format(MERGED), [j])
        if not gain > LEAST_CHANGE:
            break
        theta = guess
    return theta


def jacobian(curve: Curve, theta: Floats, parameters: Parameters) -> Floats:
    """Return the curve's derivatives, each over a step that suits its parameter's own scale."""
    y, bounds = curve(theta).ravel(), parameters.bounds
    J, blur = np.zeros((len(y), len(theta))), EPSILON * norm(y)
    steps = np.diag(_sizes(theta, parameters) * EPSILON ** (1 / 3))
    for j in parameters.free:
        step, shrunk = steps[j], False
        for _ in range(RESIZES):
            a, b = (theta - step).clip(*bounds), (theta + step).clip(*bounds)
            behind, ahead = curve(a).ravel(), curve(b).ravel()
            middle = y if (a + b)[j] / 2 == theta[j] else curve((a + b) / 2).ravel()
            change, bend = map(norm, (ahead - behind, ahead + behind - 2 * middle))
            if 0 < change < math.inf:
                J[:, j] = (ahead - behind) / (b[j] - a[j])
            if not bend <= MOST_BEND * change + ROUNDING * blur:
                step, shrunk = step / 10, True
            elif change < LEAST_SIGNAL * blur and not shrunk:
                step = step * 100
            else:
                break
    return J


def _sizes(theta: Floats, parameters: Parameters) -> Floats:
    """Return each parameter's size. One that has all but vanished keeps its start's."""
    return np.where(abs(theta) > EPSILON**2 * parameters.units, abs(theta), parameters.units)
