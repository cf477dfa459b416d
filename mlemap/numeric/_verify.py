"""Step 2, verify: test the second-order conditions for a maximum, and that they can be trusted."""

import math

import numpy as np
from numpy.polynomial.chebyshev import chebpts2
from scipy.fft import dct

from mlemap._inputs import TINY, Floats
from mlemap.numeric._climb import update_active_set
from mlemap.numeric._differences import coordinate_axes, whiten
from mlemap.numeric._state import NEGLIGIBLE, State

TRIES, MOST_PIECES = 4, 300
SETTLED_STEP = 0.2  # Newton's last step, as a part of the length of the finite differences
SMOOTH = 1 / 300  # of the drop: the most that a smooth function strays from a cubic
MOST_CONDITION = 1e12  # of the scaled axes: beyond this, the curvature is only rounding
STEEP = 4  # a function that falls this many times as far as its parabola may hide a kink
MOST_ROUNDING = 1e-6  # the most that rounding changes a sum, as a part of it


def verify(state: State) -> bool:
    """Say if this is a smooth maximum, within the active set. If so, the axes give its covariance.

    The Hessian must be negative definite, Newton's step must be tiny, the function must be smooth
    over the finite differences, and it must be lower a standard error away along every axis.
    On the way it takes Newton's steps, and moves to any higher point that it sees.
    """
    drop = state.least_drop
    for _ in range(TRIES if state.noise < NEGLIGIBLE else 0):
        if not len(state.axes):
            return not update_active_set(state)
        gradient, definite = whiten(state, drop)
        newton = state.theta + gradient @ state.axes
        if definite and abs(gradient).max() < SETTLED_STEP * math.sqrt(drop):
            line = math.sqrt(drop) * np.linspace(2.6, 1, len(gradient)) @ state.axes  # none cancels
            smooth = _roughness(_along(state, newton - line, newton + line)) < SMOOTH * drop
            singular = np.linalg.cond(state.axes / (state.errors + TINY)) > MOST_CONDITION
            if singular or not smooth:
                return False
            state.try_move(newton, -drop)
            if not update_active_set(state):
                return all(_falls_smoothly(state, axis) for axis in state.axes)
        else:
            state.try_move(newton, -state.noise)
    return False


def _falls_smoothly(state: State, axis: Floats) -> bool:
    """Say if the function is lower a standard error each way, with no sharp kink in between."""
    ends = state.theta - axis, state.theta + axis
    falls = [state.value - state.value_at(end) for end in ends]
    if min(falls) < NEGLIGIBLE:
        state.try_move(ends[np.argmin(falls)], NEGLIGIBLE)
        return False
    steep = STEEP < sum(falls) < math.inf
    return not (steep and first_rough_piece(state, *ends, halvings=10, limit=1e-6))


def measure_noise(state: State) -> None:
    """Take the rounding noise to be the roughness of the shortest line on which the value changes.

    So short a line seldom holds a kink. It lies off the top, where a rounded value is constant.
    """
    step = coordinate_axes(state).sum(axis=0) / 2
    a = state.theta + step
    found = (_roughness(_along(state, a, a + part * step)) for part in np.logspace(-4.4, -0.4, 5))
    if (noise := next(filter(None, found), 0)) < MOST_ROUNDING * max(abs(state.value), 100):
        state.set_noise(2 * noise)


def first_rough_piece(
    state: State, a: Floats, b: Floats, halvings: int, limit: float
) -> list[Floats]:
    """Return the ends of the piece nearest to a that is still rough after some halvings.

    This is piecewise Chebyshev interpolation. Halving cuts its error by orders of magnitude where
    the function is smooth, by half at a kink, and not at all at a jump. Return nothing if no piece
    is, among the first `MOST_PIECES`.
    """
    pieces = [(a, b, halvings)]
    for _ in range(MOST_PIECES):
        a, b, halvings = pieces.pop()
        values = _along(state, a, b, points=17)
        rounding = max(10 * state.noise, 1000 * state.objective.precision * abs(values).max())
        slight = MOST_ROUNDING / 10 * (state.value - values.max())  # far down, more is allowed
        if not _roughness(values) < max(limit, rounding, slight):
            if not halvings:
                return [a, b]
            pieces += [((a + b) / 2, b, halvings - 1), (a, (a + b) / 2, halvings - 1)]
        if not pieces:
            break
    return []


def _along(state: State, a: Floats, b: Floats, points: int = 7) -> Floats:
    """Return the objective at the Chebyshev points of a line."""
    line = a + np.outer((1 + chebpts2(points)) / 2, b - a)
    return np.array([state.value_at(theta) for theta in line.clip(state.low, state.high)])


def _roughness(values: Floats) -> float:
    """Return the largest of the last three Chebyshev coefficients: of seven, those past a cubic."""
    return float(abs(dct(values - values[0], type=1)[-3:]).max() / (len(values) - 1))
