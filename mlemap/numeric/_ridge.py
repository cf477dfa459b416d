"""Follow a ridge: move one parameter step by step and refit the rest, which traces its profile."""

import math
from collections.abc import Callable

import numpy as np

from mlemap._inputs import Floats
from mlemap.numeric._differences import coordinate_axes
from mlemap.numeric._state import NEGLIGIBLE, State

Refit = Callable[[State], None]

STEPS = 300
CLOSE = 1e-7  # of the first step: an end that is so near has been found
NEARLY_ALL = 0.9  # of the way to a bound, on which the model may be singular
SIDESTEPS = np.logspace(-1, 2, 60)[:, None]  # tries at a way round an edge, beside the step


def follow_ridge(
    top: State, j: int, step: Floats, fall: float, refit: Refit, reach: float, close: float
) -> tuple[State, State, State | None]:
    """Follow parameter j's profile, by predictor–corrector continuation, until it falls by `fall`.

    Each step comes from the secant method on the square root of the fall, which is nearly linear.
    A refit that fails looks like a fall, so each starts from the furthest point inside, and one
    that lands outside only shortens the next step, down to `close` times the first.

    Return the highest point, the furthest inside, and the end. There is no end if the profile
    meets a bound, levels off, or lasts for `reach` times the parameter's size.
    """
    highest = inside = point = top
    previous, length, first = top.theta + step, float(step[j]), abs(step[j])
    bound = top.high[j] if length > 0 else top.low[j]
    for _ in range(STEPS):
        here, was_inside = inside.theta[j], point is inside
        resolution = max(CLOSE * first, np.spacing(abs(here)))
        if abs(bound - here) < 10 * resolution:
            return highest, inside, None
        length = min(length, NEARLY_ALL * (bound - here), key=abs)
        refit(point := _predict(inside, j, here + length, previous))
        highest = max(highest, point, key=lambda state: state.value)
        before, after = (math.sqrt((highest.value - p.value) / fall) for p in (inside, point))
        share = (1 - before) / (after - before) if after > before else math.inf  # to the end
        bracketed = share < 1 and abs(length) < max(close * first, resolution)
        if bracketed or abs(length * (share - 1)) < resolution:
            break
        if share < 1:  # past the end, so try a shorter step from the same point
            length *= np.clip(share, 1 / 4, 1 if was_inside else 3 / 4)
            continue
        distance, change = abs(point.theta[j] - top.theta[j]), abs(point.value - inside.value)
        long_step = 4 * first < distance < 5 * abs(length)
        slowed = top.least_drop < change < min(NEGLIGIBLE, abs(point.value - top.value) / 10)
        if (long_step and slowed) or distance > reach * max(first, abs(top.theta[j])):
            return highest, point, None
        previous, inside = inside.theta, point
        length *= min(share - 1, 2)
    return highest, inside, point


def _predict(state: State, j: int, value: float, previous: Floats) -> State:
    """Fix parameter j at `value`, and guess the others.

    They stay, or else pass through the point `previous` and are linear in parameter j, its
    reciprocal or its logarithm. If all four guesses are past an edge, random ones are tried.
    """
    here, there = state.theta[j], previous[j]
    linear = (value - here) / (there - here)
    point = state.fixing(j, value)
    for weight in linear, linear * there / value, np.log(value / here) / np.log(there / here):
        if point.free and math.isfinite(weight):
            point.try_move(state.theta + weight * (previous - state.theta))
    if point.free and point.value == -math.inf:
        scales = coordinate_axes(state).sum(axis=0)
        tries = np.random.default_rng(0).normal(size=(len(SIDESTEPS), len(scales)))
        for theta in state.theta + SIDESTEPS * tries * scales * (value - here) / scales[j]:
            point.try_move(theta)
    return point
