"""Derivatives by finite differences, each over a step that suits the function's own scale.

For the objective, a step's length is set by its *drop*: the second difference that it should give.
Along a whitened axis, that is a step of √drop standard errors.
"""

import math
from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from mlemap._inputs import TINY, Floats
from mlemap.numeric._state import State

RESIZES, MOST_RESIZE = 8, 1e3  # tries at a step's length, and the most that one changes it
SLACK, ROUGH_SLACK = 4, 30  # the factor by which a step may miss the drop that was asked for
LEAST_EIGENVALUE = 1e-6  # beside the others, which are near 1, a smaller one is rounding
SAFE_EIGENVALUE = 0.1  # if all are larger, the old axes already suited the Hessian


class Difference(NamedTuple):
    step: Floats
    ahead: Any  # f(θ + step) - f(θ)
    behind: Any  # f(θ - step) - f(θ)
    accepted: bool


def central_difference(
    change: Callable[[Floats], Any], theta: Floats, step: Floats, resize: Callable[..., float]
) -> Difference:
    """Measure a change both ways, multiplying the step by `resize(ahead, behind)` until that is 1.

    Once one length has proved too short and another too long, the search bisects between them.
    """
    shortest = MOST_RESIZE / (abs(step) / np.spacing(abs(theta))).max()  # changes some digits
    too_short, length, too_long = 0.0, max(shortest, 1), math.inf
    for _ in range(RESIZES):
        exact = (theta + length * step) - theta  # a step that floats take exactly
        ahead, behind = change(exact), change(-exact)
        if (factor := resize(ahead, behind)) == 1:
            break
        too_short, too_long = (length, too_long) if factor > 1 else (too_short, length)
        length *= min(max(factor, 1 / MOST_RESIZE), MOST_RESIZE)
        if not too_short < length < too_long:
            length = math.sqrt(too_short * too_long)
    return Difference(exact, ahead, behind, factor == 1)


def difference_along(state: State, axis: Floats, drop: float, slack: float = SLACK) -> Difference:
    """Find the step whose second difference is about `drop`. If none is, report no change."""

    def resize(ahead: float, behind: float) -> float:
        size = abs(ahead + behind) + abs(ahead - behind) / MOST_RESIZE  # a straight line has none
        if not math.isfinite(size):
            size = abs(max(ahead, behind))  # beside an edge, go by the side that exists
        return 1 if drop / slack < size < drop * slack else math.sqrt(drop / (size or TINY))

    first = math.sqrt(drop) * axis
    found = central_difference(state.gain, state.theta, first, resize)
    if found.accepted:
        return found
    responded = 0 < abs(found.ahead) < math.inf or 0 < abs(found.behind) < math.inf
    # A parameter still at a start of 0 has no size, so `first` may leave the domain both ways.
    no_size = not (state.theta @ axis or state.parameters.start @ axis)
    overshot = no_size and 0 < abs(found.step).max() < abs(first).max()
    return Difference(found.step if responded or overshot else first, 0.0, 0.0, False)


def difference_in(state: State, j: int, drop: float) -> Difference:
    """Return the difference in parameter j alone, pointing uphill."""
    axis = np.diag(state.parameters.sizes(state.theta))[j] / 10
    step, ahead, behind, accepted = difference_along(state, axis, drop)
    if ahead < behind:
        step, ahead, behind = -step, behind, ahead
    return Difference(step, ahead, behind, accepted)


def coordinate_axes(state: State) -> Floats:
    """Return, for each parameter alone, a step of about one standard error."""
    return np.array([difference_in(state, j, 1).step for j in state.free])


def forward_gradient(state: State, drop: float) -> Floats:
    """Return the gradient along the axes, by one-sided differences less the known curvature."""
    gradient = np.zeros(len(state.axes))
    for i, axis in enumerate(state.axes):
        for length in math.sqrt(drop), -math.sqrt(drop):  # the second is for use beside a bound
            if math.isfinite(gain := state.gain(length * axis)):
                gradient[i] = gain / length + length / 2
                break
    return gradient


def whiten(state: State, drop: float, rough: bool = False) -> tuple[Floats, bool]:
    """Measure the Hessian, and choose new axes along which it is -I, from its eigenvectors.

    A positive eigenvalue is taken as negative (saddle-free Newton), so that the step goes uphill.
    Return the gradient along the new axes, and whether the Hessian was safely negative definite.
    """
    slack = ROUGH_SLACK if rough else SLACK
    found = [difference_along(state, axis, drop, slack) for axis in state.axes]
    steps, ahead, behind, accepted = map(np.array, zip(*found, strict=True))
    two_sided = np.isfinite(ahead + behind)  # beside an edge, a slope counts only if it leads away
    gradient = np.where(two_sided, (ahead - behind) / 2, ahead.clip(0) - behind.clip(0))
    measured = accepted & two_sided
    hessian = np.diag(np.where(measured, ahead + behind, -drop))
    for i, j in combinations(np.flatnonzero(measured).tolist(), 2):
        mixed = state.gain(steps[i] + steps[j]) - ahead[i] - ahead[j]
        if not rough:  # twice the work, to cancel the cubic term
            mixed = (mixed + state.gain(-steps[i] - steps[j]) - behind[i] - behind[j]) / 2
        hessian[i, j] = hessian[j, i] = mixed if math.isfinite(mixed) else 0

    eigenvalues, eigenvectors = np.linalg.eigh(-hessian / drop)
    whitening = (eigenvectors / np.sqrt(drop * np.maximum(abs(eigenvalues), LEAST_EIGENVALUE))).T
    definite = bool(measured.all() and eigenvalues.min() > SAFE_EIGENVALUE)
    if definite:  # rotate back (ZCA), which keeps each parameter near an axis of its own
        whitening = eigenvectors @ whitening
    state.set_axes(whitening @ steps)
    return whitening @ gradient, definite
