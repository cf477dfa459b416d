"""Climb where derivatives mislead: over steps, kinks and edges."""

import math

import numpy as np
from scipy import optimize

from mlemap._inputs import Floats
from mlemap.numeric._advance import LEAST_SHARE, advance, release
from mlemap.numeric._climb import ROUNDS
from mlemap.numeric._hill import HUGE, LEAST_GAIN, VISIBLE, Hill
from mlemap.numeric._survey import step_alone, unit_steps

SCAN_RANGE, SCAN_RATIO = 100, 1.2  # standard errors, and the ratio of one step to the next
DROPS = np.logspace(-1, -8, 8)  # over a large drop, a survey sees across kinks
SEARCH_RADIUS, POPULATION = 1e4, 10  # standard errors, and points for each parameter
EVOLUTION = {"strategy": "randtobest1bin", "mutation": (0.6, 1.1), "recombination": 1, "tol": 0}
GENERATIONS = 400


def climb_rough_ground(hill: Hill) -> None:
    for j in hill.movable:
        origin, width = hill.theta[j], abs(step_alone(hill, j, 1)[0][j])
        size, end = max(width / SCAN_RANGE, 1 / HUGE), max(width * SCAN_RANGE, abs(origin) or 1)
        while (size := size * SCAN_RATIO) < end:
            for value in (origin + size, origin - size):
                hill.move(hill.place(j, value), hill.noise())
    hill.reset_axes()
    for drop in DROPS[hill.noise() < DROPS]:
        heights = [-math.inf, hill.value]
        for _ in range(ROUNDS):
            advance(hill, drop, quick=False)
            release(hill)
            heights.append(hill.value)
            if heights[-1] - heights[-3] <= max(LEAST_SHARE * drop, hill.noise()):
                break
    if edges(hill):  # one may run at any angle, and only a population of points follows it well
        axes, rng, size = unit_steps(hill), np.random.default_rng(0), len(hill.movable)
        best = optimize.differential_evolution(
            lambda z: -hill.rise(z @ axes),
            [(-SEARCH_RADIUS, SEARCH_RADIUS)] * size,
            init=np.vstack([np.zeros(size), rng.normal(size=(POPULATION * size, size))]),
            seed=rng,
            atol=hill.noise() + LEAST_GAIN**2,
            maxiter=GENERATIONS,
            polish=False,
            **EVOLUTION,
        )
        hill.move(hill.theta + best.x @ axes)


def edges(hill: Hill) -> list[Floats]:
    """Return short steps that stay within the bounds, but end where the model is impossible."""
    steps = []
    for j in hill.movable:
        step, _, behind = step_alone(hill, j, max(VISIBLE, hill.best_drop()))
        if behind == -math.inf and hill.low[j] < hill.theta[j] - step[j] < hill.high[j]:
            steps.append(-step)
    return steps
