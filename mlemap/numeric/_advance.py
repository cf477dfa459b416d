"""One round of a climb: survey the hill, take Newton's step, and let SciPy go on from there."""

import math
from contextlib import suppress

import numpy as np
from scipy import optimize

from mlemap._inputs import EPSILON, Floats
from mlemap.numeric._hill import CLEARANCE, VISIBLE, Hill
from mlemap.numeric._survey import step_alone, survey

SMALL_PROMISE = 0.05  # with less than this to gain, Newton's step needs no optimiser
STALE_SHARE = 1e-6  # when gains fall to this part of the first, the hill needs surveying again
MISSES = 4  # so it does after this many steps that fail
DEEPEST_FALL = 0.1  # SLSQP is told of no deeper fall, so that it about halves a step that fails
LEAST_SHARE = 0.01  # of the drop: a smaller gain is not worth a step
LEAST_PART = 0.02  # of Newton's step: if less could be taken, the survey was no guide
SHORT_OF_BOUND = 1e-5  # of the way: a long step stops there, since on it a model may be singular
SAME = 1e-9  # SLSQP repeats the first step to within this


def advance(hill: Hill, drop: float, quick: bool) -> tuple[bool, bool]:
    """Climb for one round. Say if the hill was round, and if the optimiser arrived anywhere."""
    _hold_at_bounds(hill)
    if not len(hill.axes):
        return True, True
    slope, is_round = survey(hill, drop, quick)
    origin, before, step, promise = hill.theta, hill.value, slope @ hill.axes, slope @ slope / 2
    part, box = 1.0, origin + (1 - SHORT_OF_BOUND) * (np.array([hill.low, hill.high]) - origin)
    while part > EPSILON and part * promise > LEAST_SHARE * min(drop, hill.best_drop()):
        # After a step that overshot, the next may be across a valley, so look halfway too.
        target = (origin + part * step).clip(*box)
        if (part == 1 or hill.rise((target - origin) / 2) > 0) and hill.move(target):
            break
        part /= 2
    if not SMALL_PROMISE < promise < math.inf:
        return is_round, True
    converged = _quasi_newton(hill, origin, before, slope, part, drop, box)
    return is_round, converged and part > LEAST_PART


def _quasi_newton(
    hill: Hill, origin: Floats, before: float, slope: Floats, part: float, drop: float, box: Floats
) -> bool:
    """Run SLSQP, in units that make its first step the `part` of Newton's that was taken."""
    length = float(np.linalg.norm(slope))
    axes, unit, nudges = part * length * hill.axes, part * length**2, math.sqrt(drop) * hill.axes
    point, height, margin, misses = origin, before, abs(nudges).max(axis=0), 0

    def depth(z: Floats) -> float:
        nonlocal point, height, misses
        if misses > MISSES:
            raise StopIteration
        point, misses = (origin + z @ axes).clip(*box), misses + 1
        if abs(z - slope / length).max() < SAME:
            point, height = hill.theta, hill.value
        elif z.any():
            height = hill.height(point)
        return min((before - height) / unit, DEEPEST_FALL)

    def gradient(z: Floats) -> Floats:  # SLSQP asks for one at each point that it accepts
        nonlocal misses
        misses -= 1
        if not z.any():
            return -slope / length
        if height > hill.value:
            hill.theta, hill.value = point, height
        inside = point.clip(hill.low + margin, hill.high - margin)
        base = height if (inside == point).all() else hill.height(inside)
        rises = np.array([hill.height(inside + nudge) - base for nudge in nudges])
        slopes = (rises + drop / 2) / math.sqrt(drop)  # one-sided, less the known bend
        return -np.where(np.isfinite(slopes), slopes, 0) / length

    reach = np.tile(part * length * hill.spread(), 2)  # along turned axes, bounds slant
    room = np.concatenate([origin - box[0], box[1] - origin]) / reach
    walls, room = (np.hstack([axes, -axes]) / reach).T[np.isfinite(room)], room[np.isfinite(room)]
    within = {"type": "ineq", "fun": lambda z: room + walls @ z, "jac": lambda _: walls}
    bounds = within if len(room) else ()
    stop = {"maxiter": 2 * (len(slope) + 2), "ftol": max(2 * VISIBLE / unit, STALE_SHARE)}
    arrived = False
    with suppress(StopIteration):
        arrived = optimize.minimize(
            depth, 0 * slope, jac=gradient, method="SLSQP", constraints=bounds, options=stop
        ).success
    if height > hill.value:
        hill.theta, hill.value = point, height
    return arrived


def _hold_at_bounds(hill: Hill) -> None:
    """Take each parameter that is near a bound onto it, if that is no lower, and hold it there."""
    for j in hill.movable:
        if abs((bound := hill.nearest_bound(j)) - hill.theta[j]) < hill.spread()[j]:
            theta = hill.theta + (bound - hill.theta[j]) * hill.path(j)
            for place in (bound, np.nextafter(bound, hill.theta[j])):  # there, 0 ln 0 is NaN
                theta[j] = place
                if hill.move(theta, gain=-hill.best_drop() / CLEARANCE):
                    hill.hold(j)
                    break


def release(hill: Hill, drop: float = 0.0) -> bool:
    """Free each held parameter that no longer presses on its bound. Say if there was one."""
    drop, before = max(drop, hill.best_drop()), len(hill.axes)
    for j in hill.movable:
        if not hill.spread()[j]:
            step, rise, _ = step_alone(hill, j, drop)
            if rise >= 0 or not hill.on_bound(j):
                hill.axes = np.vstack([hill.axes, step / math.sqrt(drop)])
                while hill.move(hill.theta + step) and abs(step[j]) < hill.widths[j]:
                    step *= 3
    return len(hill.axes) > before
