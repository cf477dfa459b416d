"""Measure a hill's slope and curvature by differences, over steps that suit its own scale."""

import math
from itertools import combinations

import numpy as np

from mlemap._inputs import TINY, Floats
from mlemap.numeric._hill import Hill

SLACK, QUICK_SLACK = 4, 30  # the factor by which a step may miss the drop that was asked for
STRETCHES = 8  # tries at the length of a step
MAX_STRETCH = 1e3  # the most that one try changes it
LEVEL_BEND = 1e-6  # a bend below this, beside the other axes' bends of 1, is rounding
ROUND_BEND = 0.1  # if every bend is above this, the axes already suited the hill
LONGEST_AXIS = 1e8  # an axis this many times the hill's thickness lies along a ridge


def survey(hill: Hill, drop: float, quick: bool = False) -> tuple[Floats, bool]:
    """Turn and stretch the axes until the curvature is 1 along each.

    Return the slope along them, which is then also Newton's step, and whether the hill is round:
    whether it bent down in every direction, about as the old axes foretold.
    """
    unit, limits = math.sqrt(drop), zip(hill.axes, _room(hill), strict=True)
    found = [_stretch(hill, unit * axis, drop, quick, room) for axis, room in limits]
    steps, ahead, behind = map(np.array, zip(*found, strict=True))
    clear = np.isfinite(ahead + behind)
    slope = np.where(clear, (ahead - behind) / 2, ahead.clip(0) - behind.clip(0))
    curvature = np.diag(-(ahead + behind))
    measured = np.flatnonzero(clear & ((ahead != 0) | (behind != 0)))
    for i, j in combinations(measured.tolist(), 2):
        cross = ahead[i] + ahead[j] - hill.rise(steps[i] + steps[j])
        if not quick:  # twice the work, to cancel the cubic term
            cross = (cross + behind[i] + behind[j] - hill.rise(-steps[i] - steps[j])) / 2
        curvature[i, j] = curvature[j, i] = cross if math.isfinite(cross) else 0

    bends, turn, block = np.ones(len(steps)), np.eye(len(steps)), (measured[:, None], measured)
    bends[measured], turn[block] = np.linalg.eigh(curvature[block] / drop)
    lengths, slope = np.maximum(abs(bends), LEVEL_BEND) ** -0.5, slope @ turn
    slope[(bends < -ROUND_BEND) & (abs(slope) < drop)] = unit  # do not rest in a hollow
    axes, slope = (turn * lengths).T @ steps / unit, slope * lengths / unit
    is_round = len(measured) == len(steps) and bool(bends.min() > ROUND_BEND)
    # On a round hill any turn would do, and the least keeps each parameter near an axis of its own.
    hill.axes, slope = (turn @ axes, turn @ slope) if is_round else (axes, slope)
    return slope, is_round


def step_alone(hill: Hill, j: int, drop: float) -> tuple[Floats, float, float]:
    """Stretch a step in parameter j. Return it pointing the higher way, and both ends' rises."""
    step, ahead, behind = _stretch(hill, np.diag(hill.widths)[j] * math.sqrt(drop), drop)
    hill.widths[j] = step[j] / math.sqrt(drop) or hill.widths[j]
    return (step, ahead, behind) if ahead >= behind else (-step, behind, ahead)


def unit_steps(hill: Hill) -> Floats:
    """Return, for each parameter alone, a step of about one standard error."""
    return np.array([step_alone(hill, j, 1)[0] for j in hill.movable])


def _room(hill: Hill) -> Floats:
    """Limit each slanting axis, or one along a ridge would grow until rounding bent it."""
    shape = np.nan_to_num(hill.axes / hill.spread())
    thinness = abs(shape * np.linalg.norm(np.linalg.pinv(shape), axis=1)).max(axis=1)
    return np.where((shape != 0).sum(axis=1) > 1, LONGEST_AXIS / thinness, math.inf)


def _stretch(
    hill: Hill, step: Floats, drop: float, quick: bool = False, most: float = math.inf
) -> tuple[Floats, float, float]:
    """Resize a step until the function bends by about `drop`. Add the rise at each end."""
    slack, size = QUICK_SLACK if quick else SLACK, math.inf
    least = MAX_STRETCH / (abs(step) / np.spacing(abs(hill.theta))).max()  # moves some digits
    short, scale, long = 0.0, min(max(least, 1), most), math.inf
    for _ in range(STRETCHES):
        exact = (hill.theta + scale * step) - hill.theta  # a step that floats take exactly
        was_flat, ahead, behind = size == 0, hill.rise(exact), hill.rise(-exact)
        size = abs(ahead + behind) + abs(ahead - behind) / MAX_STRETCH  # a slope never bends
        if not math.isfinite(size):
            size = abs(max(ahead, behind))  # beside an edge, go by the side that exists
        if quick and was_flat and size > drop:  # a wall beyond a plain is no guide to the peak
            return step, 0.0, 0.0
        if drop / slack < size < drop * slack:
            return exact, ahead, behind
        short, long = (scale, long) if size < drop else (short, scale)
        scale *= min(max(math.sqrt(drop / (size or TINY)), 1 / MAX_STRETCH), MAX_STRETCH)
        if short > most / 2:
            return exact, 0.0, 0.0
        if not short < (scale := min(scale, most)) < long:
            scale = math.sqrt(short * long)
    return step * (long if long < math.inf else scale if size else 1), 0.0, 0.0
