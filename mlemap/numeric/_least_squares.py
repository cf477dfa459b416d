"""Climb, verify and diagnose for a sum of squares, whose residuals tell more than its value."""

import math
from collections.abc import Callable

import numpy as np
from numpy.linalg import norm
from scipy import optimize

from mlemap._inputs import EPSILON, TINY, Floats
from mlemap.numeric._diagnose import FAR, RIDGE, RUNAWAY, UNDEFINED, UNFINISHED, UNUSED
from mlemap.numeric._model import NoMaximumError, Parameters

Curve = Callable[[Floats], Floats]  # from the parameters to one value a point

ATTEMPTS, MOST_STEPS = 100, 40  # and steps in each
STRIDES, LONGEST_STRIDE = 30, 30  # and the most by which one multiplies a parameter
BRISK = 1e-3  # while the residuals shrink by this part, it is too soon to judge
LEVEL = 1e-4  # if strides shrink them by ever less, and by under this, a parameter is running away
RESIZES = 12  # tries at the step for a derivative
MOST_BEND = 1e-4  # over that step, the curve's bend is under this part of its change
LEAST_SIGNAL = 1e9  # and its change is over this many rounding errors
ROUNDING = 100  # rounding errors that may pile up in the curve's value
LEAST_DIFFERENCE = 1e-8  # parameters whose effects on the curve differ by less cannot be told apart
LEAST_CHANGE = 1e-6  # a smaller change of chi-squared counts as none
NEAR_EDGE = 1e-3  # of a standard error: a curve that is NaN so near has run into an edge
MERGED = "Out there, the data cannot tell some parameters apart. "


def least_squares(curve: Curve, t: Floats, parameters: Parameters) -> tuple[Floats, Floats | str]:
    """Return the best parameters, and their covariance for noise of 1 or why they have none."""
    theta, (low, high) = parameters.start, parameters.bounds
    free, rounding = parameters.free, ROUNDING * EPSILON * norm(t) + TINY
    if not len(free):
        return theta, np.diag(0 * theta)

    def residuals(point: Floats) -> Floats:
        return curve(point.clip(low, high)) - t

    def rise(point: Floats) -> float:
        return float(np.sum(residuals(point) ** 2) - least**2)

    for _ in range(ATTEMPTS):
        origin, (theta, finished) = theta, _descend(curve, t, theta, parameters)
        if not finished:
            theta = _stride(curve, t, theta, origin, parameters)
            if norm(residuals(theta)) < (1 - BRISK) * norm(residuals(origin)):
                continue
        J, least = jacobian(curve, theta, parameters), norm(residuals(theta))
        effects = norm(J, axis=0)[free]
        if not effects.all():
            raise parameters.refusal(theta, UNUSED, free[effects == 0])
        _, sizes, turn = np.linalg.svd(J[:, free] / effects, full_matrices=False)
        if sizes[-1] < LEAST_DIFFERENCE:
            raise _ridge(parameters, theta, turn[-1])
        # Move each parameter each way, by its standard error if the rest were known.
        level = max(LEAST_CHANGE * least**2 / len(t), rounding * (least + rounding))
        variance = level / LEAST_CHANGE
        steps = np.eye(len(theta))[free] * math.sqrt(variance) / effects[:, None]
        probes = np.vstack([theta + steps, theta - steps])
        inside, rises = probes.clip(low, high), np.array([rise(probe) for probe in probes])
        for near in theta + NEAR_EDGE * (probes[np.isnan(rises)] - theta):
            if np.all((low < near) & (near < high) | (near == theta)) and math.isnan(rise(near)):
                raise parameters.refusal(theta, UNDEFINED.format(""), np.flatnonzero(near - theta))
        if (rises < -level).any():
            theta = inside[np.nanargmin(rises)]
        elif (flat := (rises < level) & (inside == probes).all(axis=1)).any():
            raise parameters.refusal(theta, RUNAWAY.format(""), np.tile(free, 2)[flat][:1])
        elif finished:
            break
    else:
        raise parameters.refusal(theta, UNFINISHED)

    nearest = np.where(theta - low < high - theta, low, high)
    if (on_bound := abs(theta - nearest) < LEAST_CHANGE * steps.sum(axis=0)).any():
        name = parameters.names[on_bound.argmax()]
        return np.where(on_bound, nearest, theta), f"{name} is on a bound"
    root = (turn / sizes[:, None] / effects) @ np.eye(len(theta))[free]
    # Errors mean nothing if a small part of one, in the least certain direction, spoils the fit.
    step = root[-1] * math.sqrt(level)
    if min(rise(theta + step), rise(theta - step)) > variance:
        raise _ridge(parameters, theta, turn[-1])
    return theta, root.T @ root


def _ridge(parameters: Parameters, theta: Floats, direction: Floats) -> NoMaximumError:
    if (ran_far := abs(theta) > FAR * np.maximum(parameters.units, 1)).any():
        return parameters.refusal(theta, RUNAWAY.format(MERGED), np.flatnonzero(ran_far))
    return parameters.refusal(theta, RIDGE, [parameters.free[abs(direction).argmax()]])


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
    J, rounding = np.zeros((len(y), len(theta))), EPSILON * norm(y)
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
            if not bend <= MOST_BEND * change + ROUNDING * rounding:
                step, shrunk = step / 10, True
            elif change < LEAST_SIGNAL * rounding and not shrunk:
                step = step * 100
            else:
                break
    return J


def _sizes(theta: Floats, parameters: Parameters) -> Floats:
    """Return each parameter's size. One that has all but vanished keeps its start's."""
    return np.where(abs(theta) > EPSILON**2 * parameters.units, abs(theta), parameters.units)
