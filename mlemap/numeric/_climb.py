"""Step 1, climb: Newton's method with BFGS updates, a line search and an active set of bounds."""

import math

import numpy as np
from scipy import optimize

from mlemap._inputs import EPSILON, Floats
from mlemap.numeric._differences import difference_in, forward_gradient, whiten
from mlemap.numeric._state import NEGLIGIBLE, SIGNAL_TO_NOISE, TOLERANCE, State

ROUNDS = 60
SAFETY = 10  # times the least drop, since a rough difference may fall short of what it asks
LEAST_GAIN = 0.01  # of the drop: a smaller gain is not worth a step
SHORT_STEP = 0.02  # if the line search takes less of Newton's step, the Hessian is unreliable
LEAST_CURVATURE = 0.2  # Powell's damping: the least part of the curvature that an update leaves
TO_BOUND = 1 - 1e-5  # a step stops just short of a bound, on which a model may be singular


def climb(state: State, drop: float = 0.0, rounds: int = ROUNDS) -> None:
    """Measure the Hessian and go on by BFGS, until the gradient is 0 or two rounds gain nothing.

    A `drop` makes this implicit filtering: long differences smooth over any finer detail, and
    only the lack of gain ends the climb.
    """
    values, converged = [-math.inf, state.value], False
    for _ in range(rounds if state.value > -math.inf else 0):
        changed = update_active_set(state)
        if (converged and not changed) or not len(state.axes):
            return
        this_drop = drop or SAFETY * state.least_drop
        gradient, definite = whiten(state, this_drop, rough=not drop)
        settled = bfgs(state, gradient, this_drop, max(TOLERANCE, drop))
        converged = settled and definite and not drop
        values.append(state.value)
        least_gain = LEAST_GAIN * drop or (TOLERANCE if definite else NEGLIGIBLE)
        if values[-1] - values[-3] <= max(least_gain, state.noise):
            return


def bfgs(state: State, gradient: Floats, drop: float, tolerance: float) -> bool:
    """Take quasi-Newton steps. Say if the predicted gain fell below `tolerance`."""
    for _ in range(2 * len(gradient) + 4):
        step = _bounded_step(state, gradient)
        predicted = float(step @ gradient - step @ step / 2)  # the gain, by the quadratic model
        length = _line_search(state, step @ state.axes, predicted, drop)
        if predicted < tolerance:
            return True
        if length < SHORT_STEP:
            return False
        gradient = _update_axes(state, length * step, gradient, forward_gradient(state, drop))
    return False


def _bounded_step(state: State, gradient: Floats) -> Floats:
    """Maximise the quadratic model within the bounds, by bounded-variable least squares."""
    room = TO_BOUND * (np.array([state.low, state.high]) - state.theta)
    newton = gradient @ state.axes
    if not np.any((newton < room[0]) | (room[1] < newton)):
        return gradient
    moving = state.errors > 0
    errors = state.errors[moving]
    to_axes = np.linalg.pinv(state.axes[:, moving] / errors).T
    best = optimize.lsq_linear(to_axes, gradient, room[:, moving] / errors, method="bvls")
    return np.asarray(to_axes @ best.x)


def _line_search(state: State, step: Floats, predicted: float, drop: float) -> float:
    """Backtrack: halve a step until it gains, and take it. Return the part taken, or 0."""
    length = 1.0
    while length > EPSILON and length * predicted > LEAST_GAIN * min(drop, state.least_drop):
        # After a step that overshot, the next may be across a valley, so look halfway too.
        no_valley = length == 1 or state.gain(length * step / 2) > 0
        if no_valley and state.try_move(state.theta + length * step):
            return length
        length /= 2
    return 0


def _update_axes(state: State, step: Floats, before: Floats, after: Floats) -> Floats:
    """Fold the damped BFGS update into the axes. Return the gradient `after` along the new ones."""
    s, y = step / np.linalg.norm(step), (before - after) / np.linalg.norm(step)
    if s @ y < LEAST_CURVATURE:
        y = s + (y - s) * (1 - LEAST_CURVATURE) / (1 - s @ y)
    # The update is B = I - ssᵀ + yyᵀ/(s·y), and this is a square root of its inverse.
    root = np.eye(len(s)) + np.outer(s / math.sqrt(s @ y) - y / (s @ y), s)
    if not np.isfinite(root).all():
        return after
    state.set_axes(root @ state.axes)
    return np.asarray(root @ after)


def update_active_set(state: State) -> bool:
    """Free any parameter that gains inward, and hold any that gains on a bound. Say if one did."""
    held = state.errors == 0
    for j in state.free:
        bound = min(state.low[j], state.high[j], key=lambda end: abs(end - state.theta[j]))
        if held[j]:
            step, gain, *_ = difference_in(state, j, state.least_drop)
            if gain >= 0 or j not in state.on_bounds:
                state.set_axes(np.vstack([state.axes, step / math.sqrt(state.least_drop)]))
                state.try_move(state.theta + step)
        elif abs(bound - state.theta[j]) < state.errors[j]:
            theta = state.theta + (bound - state.theta[j]) * state.tangent(j)
            for value in bound, np.nextafter(bound, state.theta[j]):  # on it, 0 ln 0 is NaN
                theta[j] = value
                if state.try_move(theta, -state.least_drop / SIGNAL_TO_NOISE):
                    state.add_to_active_set(j)
                    break
    return bool(np.any(held != (state.errors == 0)))
