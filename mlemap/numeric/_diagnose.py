"""Step 3, diagnose: at a point that is no smooth peak, look for a reason why there is none.

Mostly this follows one parameter's profile: it moves that one a long way, and refits the rest.
If the height holds all the way back to the start, the data do not fix the parameter. If it holds
only onward, the parameter is running away.
"""

import math

import numpy as np

from mlemap._inputs import Floats
from mlemap.numeric._climb import REFIT_ROUNDS, ROUNDS, SAFETY, refit
from mlemap.numeric._hill import LEAST_GAIN, VISIBLE, Hill
from mlemap.numeric._rough import edges
from mlemap.numeric._survey import step_alone, unit_steps

FAR = 1000  # a function that is level for this many times a parameter's size is level for ever
RAN_FAR = 100  # a parameter that has grown by this factor is known to be far from 0
BLUR = 0.1  # so far out, rounding may take this much off the height
LEAST_MOVE = 0.1  # of a parameter's width: a shorter move proves nothing
HIGHER = 0.01  # a probe that gains this much shows that the climb was not over
USUAL_FALL = 0.1, 10  # a standard error from a true peak; a parabola falls by 1/2
NEARLY_ALL = 0.99  # of the way to a bound, where the function may be undefined
RETREATS = 6  # tries at a step that stays clear of NaN, each a tenth of the last
NUDGE = 1e-5  # of a standard error: a step so short that it seldom crosses a kink
CLASSES = np.arange(2, 11)  # the values of K for which a classifier is recognised

ENDLESS = (
    "the function rises without limit. A spread may be shrinking to zero around constant data or "
    "a single point, a parameter may have left its range, or the function may be a loss that needs "
    "a minus sign. Check the data and the sign, then try bounds, another start, or a prior"
)
UNDEFINED = (
    "the function rises until it is NaN or infinite. {}If the model ends there, give bounds, or "
    "return -inf beyond. If a probability has rounded to 0 or 1, work with logarithms throughout. "
    "Otherwise try another start"
)
RUNAWAY = (
    "the function levels off that way instead of falling. {}The best fit may lie at infinity, or "
    "a poor start may have led onto a plateau. Try another start, hold the parameter with equal "
    "bounds, or add a prior with fit_map"
)
UNUSED = (
    "the function does not change with it. The start may be so poor that the model misses the "
    "data: try one read from a plot. Otherwise the parameter is unused, or the data cannot tell "
    "some parameters apart"
)
RIDGE = (
    "other values fit as well once the rest make up for them, so the data cannot tell some "
    "parameters apart here. Hold one with equal bounds, or remove it. If none is redundant, try "
    "another start"
)
UNFINISHED = "the function was still rising. Start again from there, or from a better guess"
SKIPPED = "A NaN or masked term counts, even in a sum that would skip it. "
SEPARABLE = "The classes may be separable, so that larger weights always fit better. "
BLURRED = (
    "rounding errors of about {:.0e} hide the shape of the function. Convert any float32 data "
    "with .astype(float), leave out any huge constant, centre the data, or try a better start"
)


def diagnose(hill: Hill, thorough: bool) -> None:
    """Raise NoMaximumError if the function rises for ever, turns NaN, or is level in some way."""
    refusal = hill.model.parameters.refusal
    if hill.is_endless():
        raise refusal(hill.theta, ENDLESS)
    for step in (walls := edges(hill)):
        if math.isnan(hill.model(hill.theta + step)):
            error = hill.model.error
            why = UNDEFINED.format(SKIPPED * bool(hill.model.gaps) + _separable(hill))
            why = f"just past that point, the function raised {error!r}" if error else why
            raise refusal(hill.theta, why, np.flatnonzero(step)) from error
    if hill.noise() > (LEAST_GAIN if thorough else VISIBLE):  # less could still pass for a kink
        raise refusal(hill.theta, BLURRED.format(hill.noise()))
    if any(hill.move(hill.place(j, hill.theta[j] / 2), HIGHER) for j in hill.movable):
        return  # the climb had overshot onto a plain
    if _grows_freely(hill):
        raise refusal(hill.theta, RUNAWAY.format(_separable(hill)))
    if thorough:
        _turn_axes_by_slopes(hill)
    elif walls:
        return  # there may be higher ground along the edge
    # Guesses at the other parameters are cheap, so use them on every profile, and refit on one.
    reached = hill.value
    for j, rounds in [*((j, 0) for j in hill.movable), (_most_doubtful(hill), ROUNDS)]:
        if hill.value == reached:
            _follow_profile(hill, j, rounds)


def look_for_hidden_ridge(hill: Hill) -> None:
    """Raise if what passed for a peak is where a ridge meets a bound, or bends sharply."""
    for j in filter(hill.on_bound, hill.movable):
        step, rise, _ = step_alone(hill, j, SAFETY * hill.best_drop())
        # Twice as far in, a slope falls twice as much, and the side of a ridge four times.
        if hill.rise(2 * step) < 3 * rise:
            _follow_profile(hill, j, ROUNDS)
    if len(hill.axes) > 1:
        j = _most_doubtful(hill)
        step, (least, most) = hill.spread()[j] * hill.path(j), USUAL_FALL
        if not any(least < -hill.rise(way * step) < most for way in (1, -1)):
            step_alone(hill, j, VISIBLE)  # to measure its width
            _follow_profile(hill, j, ROUNDS)


def _grows_freely(hill: Hill) -> bool:
    """Say if the height holds when all parameters grow in proportion, but not when they shrink."""
    growth = hill.theta * (hill.low < hill.high)
    if np.any((hill.high < hill.theta + FAR * growth) | (hill.theta + FAR * growth < hill.low)):
        return False
    shrunk = growth / RAN_FAR / max(*abs(growth) / hill.model.parameters.units, 1)
    return hill.rise(shrunk - growth) < -VISIBLE < hill.rise(_shortened(hill, FAR * growth)) < 1


def _follow_profile(hill: Hill, j: int, rounds: int) -> None:
    """Raise if the height holds as parameter j goes either way. Move, if it rises."""
    parameters, top, here = hill.model.parameters, hill.value, hill.theta[j]
    start, width = parameters.start[j], min(hill.widths[j], hill.high[j] - hill.low[j])
    if abs(here) > RAN_FAR * parameters.units[j]:
        width = min(width, abs(here))
    onward = math.copysign(max(abs(here) / 2, 2 * LEAST_MOVE * width), here - start)
    for way in (onward, -onward):
        way = _shortened(hill, hill.place(j, here + way) - hill.theta)[j]
        if abs(way) < LEAST_MOVE * width:
            continue
        tangent = hill.theta + way / FAR * hill.path(j)
        end = near = refit(hill, j, here + way, tangent, top - LEAST_GAIN, rounds)
        if near.value > top + HIGHER and hill.move(near.theta):
            return
        if near.value <= top - VISIBLE:
            continue
        # A mere flat top, as between two middle points, is straight and has two ends.
        step = near.theta - hill.theta
        if hill.rise(step / 2) > -VISIBLE:
            far = _shortened(hill, FAR * max(1, width / abs(way)) * step)[j]
            end = refit(hill, j, here + far, near.theta, top - BLUR, rounds)
        if top - BLUR < end.value < top + 1:
            back = refit(hill, j, start or here / FAR, near.theta, top - HIGHER, REFIT_ROUNDS)
            unfixed = UNUSED if np.count_nonzero(step) == 1 else RIDGE
            why = unfixed if back.value > top - HIGHER else RUNAWAY.format(_separable(hill))
            raise parameters.refusal(hill.theta, why, [j])


def _most_doubtful(hill: Hill) -> int:
    doubt = hill.spread() / np.maximum(abs(hill.theta), hill.model.parameters.units)
    return int(doubt.argmax())


def _turn_axes_by_slopes(hill: Hill) -> None:
    """Find a ridge that kinks hide from a survey: all the slopes round about are across it."""
    steps, size = unit_steps(hill), len(hill.movable)
    points = hill.theta + np.random.default_rng(0).normal(size=(2 * size, size)) @ steps
    slopes = [[hill.height(p + d) - hill.height(p - d) for d in NUDGE * steps] for p in points]
    _, sizes, turn = np.linalg.svd(np.nan_to_num(slopes, posinf=0, neginf=0))
    hill.axes = NUDGE * turn / (sizes[:, None] + hill.noise()) @ steps


def _shortened(hill: Hill, step: Floats) -> Floats:
    """Return as much of a step as stays within the bounds, and clear of NaN."""
    room = (np.where(step > 0, hill.high, hill.low) - hill.theta) / step
    step = step * float(np.min(NEARLY_ALL * room[step != 0], initial=1))
    for _ in range(RETREATS):
        if not math.isnan(hill.model(hill.theta + step)):
            break
        step /= 10
    return step


def _separable(hill: Hill) -> str:
    """Offer separation only to a classifier: at weights of 0, N points score N ln(1/K)."""
    N = -hill.height(0 * hill.theta) / np.log(CLASSES)
    return SEPARABLE if ((N > 1) & (abs(N - N.round()) < 1e-12 * N)).any() else ""
