"""The ends of a profile-likelihood interval: hold one parameter ever further out, and refit."""

import math
from contextlib import suppress
from copy import copy

import numpy as np

from mlemap._inputs import Floats
from mlemap.numeric._climb import SAFETY, refit
from mlemap.numeric._hill import VISIBLE, Hill
from mlemap.numeric._model import NoMaximumError
from mlemap.numeric._search import search

STEPS = 300
CLOSE = 1e-7  # of the first step: an end that is so near has been found
UNLIMITED = 1e6  # an interval that reaches this many times a parameter's size has no end
LONG_WAY, EARLIER = 4, 0.8  # nor has one that is level so many steps out, from this part of the way
SIDESTEPS = np.logspace(-1, 2, 60)  # lengths of tries at a way round an edge, beside the step's


def profile_limit(top: Hill, j: int, step: Floats, drop: float) -> float:
    """Follow parameter j from the top, refitting the rest, until the function falls by `drop`.

    A refit that fails looks like a fall. So each starts from the furthest point known to be inside
    the interval, and one that lands outside only shortens the next step.
    """
    inside, guide, length = copy(top), top.theta + step, float(step[j])
    end, first = float(top.high[j] if length > 0 else top.low[j]), abs(length)
    falls, was_inside = {0.0: 0.0}, True  # the fall at each distance inside

    def depth(hill: Hill) -> float:  # the square root makes a parabola a straight line
        return math.sqrt(max(top.value - hill.value, 0) / drop)

    for _ in range(STEPS):
        here = inside.theta[j]
        if abs(length := min(length, end - here, key=abs)) < CLOSE * first or here + length == here:
            return float(here + length)
        other = _refit_fully(top, inside, j, np.clip(here + length, top.low[j], top.high[j]), guide)
        slope = depth(other) - depth(inside)
        share = (1 - depth(inside)) / slope if slope > 0 else math.inf  # of the step, to the end
        if abs(length * (share - 1)) < CLOSE * first:
            return float(here + share * length)
        if share < 1:
            length *= min(max(share, 1 / 4), 1 if was_inside else 3 / 4)
            was_inside = False
            continue
        guide, inside.theta, inside.value = inside.theta, other.theta, other.value
        length, was_inside = length * min(share - 1, 2), True
        distance, fall = abs(inside.theta[j] - top.theta[j]), top.value - inside.value
        earlier = falls[max(known for known in falls if known <= EARLIER * distance)]
        levelled = distance > LONG_WAY * first and top.best_drop() < abs(fall - earlier) < VISIBLE
        if levelled or distance > UNLIMITED * max(first, abs(top.theta[j])):
            return end
        falls[distance] = fall
    raise ValueError(
        f"The interval reaches past {inside.theta[j]:g}, but the other parameters could not be "
        "refitted beyond that. Write the model in others, such as their logarithms"
    )


def _refit_fully(top: Hill, inside: Hill, j: int, value: float, guide: Floats) -> Hill:
    other = refit(inside, j, value, guide, top.value, rounds=0)
    if other.value == -math.inf and other.movable:  # the rest may have to give way
        sizes = top.widths * abs(value - inside.theta[j]) / top.widths[j]
        tries = np.random.default_rng(0).normal(size=(len(SIDESTEPS), len(sizes)))
        for theta in inside.theta + SIDESTEPS[:, None] * sizes * tries:
            other.move(theta)
    if other.value > -math.inf:
        with suppress(NoMaximumError):  # the height of a plateau serves as well as a peak's
            search(other)
    if other.value > top.value + max(VISIBLE, SAFETY * top.noise()):
        why = "that point is higher than this fit. Fit again from the error's theta"
        raise top.model.parameters.refusal(other.theta, why, [j])
    return other
