"""Step 1, climb: advance until nothing is gained, and hurry a parameter that has far to go."""

import math

import numpy as np

from mlemap._inputs import EPSILON, Floats
from mlemap.numeric._advance import advance, release
from mlemap.numeric._hill import HUGE, LEAST_GAIN, VISIBLE, Hill

ROUNDS, REFIT_ROUNDS = 30, 3  # of a climb, and of one that starts from a good guess
MOST_IDLE = 2  # rounds without gain, after which leaving a bound is not tried again
SAFETY = 10  # times the best drop, since a quick survey may fall short of what it asks
FINE_SHARE = 1e-4  # the part of the height that may be taken as yet to climb
SLOWEST = 0.05  # a round that gains less of the way to a goal will not reach it
VANISHING = 1e-3  # a parameter that shrinks to this part of itself may belong at 0
MOST_POWER, MOST_POWER_IF_LEVELLING = 40, 3  # of 2, by which one stride multiplies a parameter


def climb(hill: Hill, goal: float | None = None, rounds: int = ROUNDS) -> None:
    """Climb as far as derivatives lead, or until the height reaches `goal`."""
    gain, idle, drift = 0.0, 0, 0 * hill.theta
    for _ in range(rounds):
        before, origin = hill.value, hill.theta
        # Far from the top, long steps do as well, and are safer from rounding.
        left = min(gain, FINE_SHARE * abs(before)) if goal is None else goal - before
        drop = max(SAFETY * hill.best_drop(), VISIBLE * left)
        is_round, arrived = advance(hill, drop, quick=True)
        if (vanishing := abs(hill.theta) < VANISHING * abs(origin)).any():
            hill.move(np.where(vanishing, 0, hill.theta), gain=-hill.noise())
        if goal is not None and not 0 < SLOWEST * (goal - hill.value) < hill.value - before:
            return  # the goal is reached, or out of reach
        earlier, drift = drift, hill.theta - origin
        if not arrived and (steady := (drift * earlier > 0) & (hill.theta * origin > 0)).any():
            lead = int(np.where(steady, abs(np.log(hill.theta / origin)), 0).argmax())
            _stride(hill, lead, origin, rounds=REFIT_ROUNDS if goal is None else 0)
            if hill.is_endless():
                return
        gain = hill.value - before
        idle = 0 if gain > max(LEAST_GAIN if is_round else VISIBLE, hill.noise()) else idle + 1
        done = idle > (0 if is_round else 1)  # newly turned axes get a second try
        if (done and (idle > MOST_IDLE or not release(hill))) or abs(hill.theta).max() > HUGE:
            return


def refit(hill: Hill, j: int, value: float, guide: Floats, goal: float, rounds: int) -> Hill:
    """Hold parameter j at `value`, and let the others make up for it until they reach `goal`.

    They start from the best of four guesses: where they are, or on the way through the point
    `guide`, taking them to be linear in parameter j, in its reciprocal or in its logarithm.
    """
    best, height, here, there = hill.place(j, value), -math.inf, hill.theta[j], guide[j]
    linear = (value - here) / (there - here)
    parts = 0, linear, linear * there / value, np.log(value / here) / np.log(there / here)
    for part in parts if len(hill.movable) > 1 else [0]:
        theta = (hill.theta + part * (guide - hill.theta)).clip(hill.low, hill.high)
        theta[j] = value
        if height < goal and np.isfinite(theta).all() and (found := hill.height(theta)) > height:
            best, height = theta, found
    other = hill.holding(j, best, height)
    if -math.inf < height < goal:
        release(other)
        climb(other, goal, rounds)
    return other


def _stride(hill: Hill, j: int, origin: Floats, rounds: int) -> None:
    """Multiply parameter j by ever higher powers of 2 while that pays, or close in on an edge.

    This crosses orders of magnitude, and follows a bent ridge, where Newton's steps would crawl.
    """
    power, slope, at_edge = np.log2(hill.theta[j] / origin[j]).clip(-1, 1), 0.0, False
    while abs(power) > EPSILON and 1 / HUGE < abs(hill.theta[j]) < HUGE:
        other = refit(hill, j, hill.theta[j] * 2**power, origin, hill.value + VISIBLE, rounds)
        if (gain := other.value - hill.value) == -math.inf:
            at_edge, rounds = True, 0
        elif gain < (LEAST_GAIN if at_edge else VISIBLE):
            return
        else:
            origin, hill.theta, hill.value = hill.theta, other.theta, other.value
            if np.count_nonzero(hill.theta - origin) > 1 and hill.move(hill.place(j, origin[j])):
                return  # the gain was all the others'
        # On ground that is levelling off, a long stride would land where rounding rules.
        earlier, slope = slope, gain / abs(power)
        most = MOST_POWER if slope > earlier / 2 else MOST_POWER_IF_LEVELLING
        power = power / 2 if at_edge else min(max(2 * power, -most), most)
