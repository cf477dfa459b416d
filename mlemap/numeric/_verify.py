"""Step 2, verify: accept a peak that is a parabola close up, and lower a standard error away."""

import math
from itertools import pairwise

import numpy as np

from mlemap._inputs import Floats
from mlemap.numeric._advance import release
from mlemap.numeric._hill import VISIBLE, Hill
from mlemap.numeric._survey import survey, unit_steps

TRIES = 4
SETTLED_STEP = 0.2  # Newton's last step, as a part of the length over which the slope was measured
SMOOTH = 1 / 300  # of the drop: the most that a smooth function strays from a cubic
ZOOM = 30  # a curved peak is a parabola only close up, so try a drop this many times smaller
PLACES = np.array([-2, -1.57, -1.03, -0.46, 0, 0.53, 0.94, 1.48, 2])  # uneven, unlike rounding
CUBICS = np.linalg.qr(np.vander(PLACES, 4)).Q
LENGTHS = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1]  # in standard errors
NOISE_RATIO = 5  # two measures of the same noise seldom differ by more than this factor
MOST_ROUNDING = 1e-6  # the most that rounding changes a sum, as a part of it
STEEP = 4  # a peak that falls this many times as fast as its parabola may hide a kink
HALVINGS = 4  # of the length, over which a kink is told from a parabola


def verify(hill: Hill) -> bool:
    """Say if this is a smooth peak. If so, step to its very top, where the axes give the errors."""
    if release(hill, VISIBLE):  # a longer step than the climb's, in case rounding misled it
        return False
    if not len(hill.axes):
        return True
    drop = hill.best_drop()
    for _ in range(TRIES):
        slope, is_round = survey(hill, drop)
        if not is_round or hill.noise() > VISIBLE:
            return False
        if abs(slope).max() < SETTLED_STEP * math.sqrt(drop):
            if _roughness(hill, math.sqrt(drop) * hill.axes.sum(axis=0)) < SMOOTH * drop:
                hill.move(hill.theta + slope @ hill.axes, gain=-drop)
                return all(_falls_away(hill, axis) for axis in hill.axes)
            if SMOOTH * (drop := drop / ZOOM) < ZOOM * hill.noise():
                return False
        hill.move(hill.theta + slope @ hill.axes, gain=-hill.noise())
    return False


def misjudged_noise(hill: Hill) -> bool:
    """Measure the rounding errors, and say if steps of the wrong length were taken.

    Rounding is as rough on a short line as on a long one. Kinks and jumps are not. The lines lie
    on the hill's side, since at its very top a rounded height does not change at all.
    """
    line, assumed = unit_steps(hill).sum(axis=0) / 2, hill.noise()
    harmless = SMOOTH * hill.best_drop() / NOISE_RATIO
    most = max(VISIBLE / 10, MOST_ROUNDING * abs(hill.value))
    for short, long in pairwise(_roughness(hill, part * line, 1 / part) for part in LENGTHS):
        if short / NOISE_RATIO < long < min(short * NOISE_RATIO, most):
            hill.roughness = short + long
            break
    return max(hill.noise(), assumed) > max(harmless, 2 * min(hill.noise(), assumed))


def _roughness(hill: Hill, line: Floats, offset: float = 0) -> float:
    """Return how far the function strays from a cubic along a line."""
    rises = np.array([hill.rise(part * line) if part else 0 for part in PLACES + offset])
    rises -= rises[0]
    return math.hypot(*rises - CUBICS @ (rises @ CUBICS)) / math.sqrt(len(PLACES) - 4)


def _falls_away(hill: Hill, axis: Floats) -> bool:
    """Say if the function is lower a standard error each way, with no sharp kink in between."""
    ahead, behind = hill.rise(axis), hill.rise(-axis)
    if max(ahead, behind) > -VISIBLE:
        hill.move(hill.theta + (axis if ahead > behind else -axis), VISIBLE)
        return False
    centre, bends = 0 * axis, [math.inf, -ahead - behind]  # 1, for a parabola
    if bends[-1] < STEEP:
        return True
    # Close in on the sharpest bend. Half the length has a quarter of it, or half at a kink.
    rises = np.array([behind, 0, ahead])
    while max(hill.best_drop(), VISIBLE) < bends[-1] < bends[-2]:
        axis = axis / 2
        rises = np.insert(rises, [1, 2], [hill.rise(centre - axis), hill.rise(centre + axis)])
        k = int(np.diff(rises, 2).argmin())
        centre, rises = centre + (k - 1) * axis, rises[k : k + 3]
        bends.append(-np.diff(rises, 2)[0])
    if len(bends) <= HALVINGS:
        return True
    at_kink, at_parabola = 2**HALVINGS, 4**HALVINGS
    return not at_kink / 4 < bends[-1 - HALVINGS] / bends[-1] < at_parabola / 4
