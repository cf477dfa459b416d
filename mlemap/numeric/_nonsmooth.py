"""Climb where derivatives mislead: over jumps, at kinks, and along an edge of the domain."""

import math

import numpy as np
from scipy import optimize

from mlemap._inputs import Floats
from mlemap.numeric._climb import climb
from mlemap.numeric._differences import coordinate_axes, difference_in
from mlemap.numeric._state import NEGLIGIBLE, TOLERANCE, State

GRID = np.logspace(-13, 2, 200)[:, None]  # steps, as parts of a parameter's size
DROPS = np.logspace(-1, -8, 8)
SEARCH_RADIUS, POPULATION = 1e4, 10  # standard errors, and points for each parameter
EVOLUTION = {"strategy": "randtobest1bin", "mutation": (0.6, 1.1), "recombination": 1, "tol": 0}
GENERATIONS = 400
FEW = 5  # parameters: with more, evolution is too slow unless an edge leaves no choice


def climb_nonsmooth(state: State) -> None:
    """Try a grid search for jumps, implicit filtering for kinks, and differential evolution."""
    for axis in np.diag(state.parameters.sizes(state.theta))[state.free]:
        for theta in state.theta + np.vstack([GRID, -GRID]) * axis:
            state.try_move(theta, state.noise)
    state.set_axes(coordinate_axes(state))
    for drop in DROPS[state.noise < DROPS]:
        climb(state, drop)
    if 1 < len(state.free) <= FEW or edges(state):
        _differential_evolution(state)


def edges(state: State) -> dict[int, Floats]:
    """Return, for each parameter that has one, a short step in bounds that ends on NaN or -inf."""
    steps = {}
    for j in state.free:
        step, _, behind, _ = difference_in(state, j, max(NEGLIGIBLE, state.least_drop))
        if behind == -math.inf and state.low[j] < state.theta[j] - step[j] < state.high[j]:
            steps[j] = -step
    return steps


def _differential_evolution(state: State) -> None:
    """Follow an edge or a kink, which may run at any angle, with a population of points."""
    axes, rng, size = coordinate_axes(state), np.random.default_rng(0), len(state.free)
    best = optimize.differential_evolution(
        lambda z: -state.gain(z @ axes),
        [(-SEARCH_RADIUS, SEARCH_RADIUS)] * size,
        init=np.vstack([np.zeros(size), rng.normal(size=(POPULATION * size, size))]),
        seed=rng,
        atol=state.noise + TOLERANCE**2,
        maxiter=GENERATIONS,
        polish=False,
        **EVOLUTION,
    )
    state.try_move(state.theta + best.x @ axes)
