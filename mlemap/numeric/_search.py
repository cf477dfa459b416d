"""The three steps in order, and the profile likelihood, which repeats them."""

import math
from contextlib import suppress

from scipy import optimize

from mlemap._inputs import Floats
from mlemap.numeric._climb import SAFETY, climb
from mlemap.numeric._diagnose import UNFINISHED, diagnose, look_for_hidden_ridge
from mlemap.numeric._hill import LEAST_GAIN, VISIBLE, Hill
from mlemap.numeric._model import NoMaximumError
from mlemap.numeric._rough import climb_rough_ground
from mlemap.numeric._verify import misjudged_noise, verify

ATTEMPTS = 10
PROFILE_STEPS = 60
UNLIMITED = 1e6  # an interval that reaches this many times a parameter's size has no end
KINK = "the maximum is at a kink, an edge or a flat top, or on a sharply bent ridge"


def search(hill: Hill) -> Floats | str:
    """Take the hill to a maximum. Return the covariance there, or the reason why it has none."""
    rough, parameters = False, hill.model.parameters
    for _ in range(ATTEMPTS):
        before = hill.value
        (climb_rough_ground if rough else climb)(hill)
        smooth, reached = verify(hill), hill.value
        settled = smooth or (rough and reached - before < max(LEAST_GAIN, SAFETY * hill.noise()))
        if not smooth:
            diagnose(hill, thorough=settled)
        if settled:
            look_for_hidden_ridge(hill)
        if hill.value > reached or (not smooth and misjudged_noise(hill)):
            hill.reset_axes()  # it may yet be smooth, so start afresh
            rough = False
        elif not settled:
            rough = True
        elif on_bounds := list(filter(hill.on_bound, hill.movable)):
            return f"{parameters.names[on_bounds[0]]} is on a bound"
        else:
            return hill.axes.T @ hill.axes if smooth else KINK
    raise parameters.refusal(hill.theta, UNFINISHED)


def profile_limit(top: Hill, j: int, step: Floats, drop: float) -> float:
    """Follow parameter j from the top, refitting the rest, until the function falls by `drop`."""
    inside, end = top, top.high[j] if step[j] > 0 else top.low[j]
    endless = UNLIMITED * max(abs(step[j]), abs(top.theta[j]))

    def refit(part: float) -> Hill:
        theta = (inside.theta + part * step).clip(top.low, top.high)
        other = top.holding(j, theta, top.height(theta))
        if other.value > -math.inf:
            with suppress(NoMaximumError):  # the height of a plateau serves as well as a peak's
                search(other)
        if other.value > top.value + max(VISIBLE, SAFETY * top.noise()):
            why = "that point is higher than this fit. Fit again from the error's theta"
            raise top.model.parameters.refusal(other.theta, why, [j])
        return other

    def excess(part: float) -> float:
        """The square root makes a parabola a straight line, whose root is quick to find."""
        fall = min(max(top.value - refit(part).value, 0), 4 * drop)
        return math.sqrt(fall) - math.sqrt(drop)

    for _ in range(PROFILE_STEPS):
        outside = refit(1)
        if outside.value == -math.inf:  # the rest must follow in smaller steps, or this is an edge
            step = step / 2
        elif outside.value < top.value - drop:
            return float(inside.theta[j] + optimize.brentq(excess, 0, 1, xtol=1e-7) * step[j])
        elif outside.theta[j] == end or abs(step[j]) > endless:
            return float(end)
        else:
            inside, step = outside, 2 * (outside.theta - inside.theta)
    return float(inside.theta[j])
