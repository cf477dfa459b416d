"""Step 3, diagnose: refuse a point at which the function is rising, undefined, noisy or level.

A test that finds a higher point moves there instead, and the search goes on.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from mlemap._inputs import Floats
from mlemap.numeric._climb import ROUNDS, SAFETY, climb
from mlemap.numeric._differences import coordinate_axes, difference_in
from mlemap.numeric._nonsmooth import GRID, edges
from mlemap.numeric._refusals import LEVEL, MAY_SKIP, NOISY, RISING, STEPPED, UNDEFINED, refusal
from mlemap.numeric._ridge import follow_ridge
from mlemap.numeric._state import HUGE, NEGLIGIBLE, TOLERANCE, State
from mlemap.numeric._verify import MOST_ROUNDING, first_rough_piece

LAST_DIGITS = 30  # spacings of floats
CLEAR = 0.01  # a profile that changes by this much has risen or fallen
FAR = 100  # a profile that is level for this many times a parameter's size is level for ever
NUDGE = 1e-5  # of a standard error: a step so short that it seldom crosses a kink


def diagnose(state: State, stalled: bool) -> None:
    """Test a point that is no smooth maximum. Test harder once the nonsmooth climb has stalled."""
    if abs(state.theta).max() > HUGE or _on_pole(state):
        raise refusal(state, RISING)
    for j, step in (at_edges := edges(state)).items():
        value, error = state.objective.evaluate(state.theta + step)
        if math.isnan(value):
            seen = f"just beyond, the function raised {error!r}" if error else UNDEFINED
            raise refusal(state, seen, j) from error
    if state.noise > (TOLERANCE if stalled else NEGLIGIBLE):  # less could still pass for a kink
        raise refusal(state, NOISY)
    if stalled:
        for j, value in _next_pieces(state):
            piece = state.fixing(j, value)
            loss = state.value - piece.value
            climb(piece)
            if state.value - piece.value < loss / 10:  # the others make up for the step
                raise refusal(state, STEPPED, j)
        _set_axes_from_sampled_gradients(state)
    elif at_edges or any(_next_pieces(state)):
        return  # the nonsmooth climb may find higher points along or over them
    # Predictions are cheap, so make them for every profile, and correct only the likeliest ridge.
    if not any(_test_profile(state, j, rounds=0) for j in state.free):
        _test_profile(state, _largest_relative_error(state))


def refuse_hidden_ridge(state: State) -> None:
    """Raise if what passed for a maximum is where a level ridge meets a bound, or curves away.

    If the ridge rises instead, move to the higher point.
    """
    for j in state.on_bounds:
        step, gain, *_ = difference_in(state, j, SAFETY * state.least_drop)
        # Twice as far in, a slope falls twice as much, and the side of a ridge four times.
        if state.gain(2 * step) < 3 * gain:
            _test_profile(state, j)
    if len(state.axes) > 1:
        j = _largest_relative_error(state)
        step = state.errors[j] * state.tangent(j)
        fits = any(state.parameters.within_bounds(state.theta + k * step) for k in (1, -1))
        falls = (-state.gain(k * step) / k**2 for k in ((1, -1) if fits else (0.03, -0.03)))
        if not any(0.1 < fall < 10 for fall in falls):  # a parabola's is 1/2
            _test_profile(state, j)


def refuse_skipped_terms(top: State, other: Floats) -> None:
    """Raise if a sum may have skipped NaN terms that NumPy never reported, such as SciPy's.

    A sum jumps as it loses a term. So between the maximum and another point it may jump only as a
    change point does: by a finite step, at a value of one parameter that the rest do not affect.
    """
    total, f = top.objective.totals.get("log_likelihood"), top.value_at
    if total is None or not total.may_be_summed:
        return
    if piece := first_rough_piece(top, top.theta, other, halvings=40, limit=NEGLIGIBLE):
        low, high = sorted(piece, key=f)
        below, jump, above = abs(np.diff([f(low + k * (high - low)) for k in (-1, 0, 1, 2)]))
        asides = NUDGE * (other - top.theta) * (1 - np.eye(len(other)))  # in all but one parameter
        stays = any(f(high + aside) - f(low + aside) > jump / 2 for aside in asides)
        jumps = above < NEGLIGIBLE and MOST_ROUNDING * abs(f(high)) < jump < math.inf
        if jumps and not (stays and below < NEGLIGIBLE):
            raise refusal(top, MAY_SKIP)


def _test_profile(state: State, j: int, rounds: int = ROUNDS) -> bool:
    """Follow parameter j's profile each way. Raise if it is level. If it rises, move and say so.

    A level stretch may be a flat top, as between two middle points. But that is straight, and ends
    in a real fall: not in NaN, nor because another parameter has met its bound. Each point on the
    profile gets `rounds` of Newton's method: with 0, it is only predicted.
    """
    here, low, high = state.theta[j], state.low[j], state.high[j]
    least = min(abs(difference_in(state, j, 1).step[j]), high - low) / 10  # less proves nothing
    onward = math.copysign(max(abs(here) / 2, 2 * least), here - state.parameters.start[j])
    refit, level, blocked = partial(climb, rounds=rounds), False, False
    for move in onward, -onward:
        if (high - here if move > 0 else here - low) < least:
            continue
        step = move * state.tangent(j)
        highest, inside, end = follow_ridge(state, j, step, CLEAR, refit, FAR, close=2)
        if state.try_move(highest.theta, CLEAR):
            return True
        midway = state.value_at((state.theta + inside.theta) / 2)
        curved = midway < min(state.value, inside.value) - NEGLIGIBLE
        level |= inside is not state
        beyond = (inside.theta + step).clip(state.low, state.high)
        alone = np.where(np.arange(len(beyond)) == j, beyond, inside.theta)
        met_bound = end and set(end.on_bounds) - set(state.on_bounds)
        blocked |= bool(met_bound) or math.isnan(state.objective(beyond) + state.objective(alone))
        if end is None or curved or (level and blocked):
            raise refusal(state, LEVEL, j)
    return level and not rounds and _test_profile(state, j)  # refits may keep it level for longer


def _on_pole(state: State) -> bool:
    """Say if the last digits of a parameter change the value, as on a pole too thin for floats."""
    last_digits = LAST_DIGITS * np.maximum(np.spacing(abs(state.theta)), 1 / HUGE)
    for step in np.diag(last_digits)[state.free]:
        ahead, behind = state.gain(step), state.gain(-step)
        # A mere jump is level on one side, and a mere slope has no second difference.
        if min(abs(ahead), abs(behind), abs(ahead + behind)) > max(CLEAR, state.least_drop):
            return True
    return False


def _next_pieces(state: State) -> Iterator[tuple[int, float]]:
    """Yield each parameter in which the function is piecewise constant, and a value past a jump."""
    for j, sign in product(state.free, (1, -1)):
        steps = sign * GRID * np.diag(state.parameters.sizes(state.theta))[j]
        step = next(filter(state.gain, steps), steps[0])  # the shortest that changes anything
        change = state.gain(step)
        if NEGLIGIBLE < abs(change) < math.inf and change == state.gain((1 + NUDGE) * step):
            yield j, state.theta[j] + step[j]


def _largest_relative_error(state: State) -> int:
    return int(np.argmax(state.errors / np.maximum(abs(state.theta), state.parameters.units)))


def _set_axes_from_sampled_gradients(state: State) -> None:
    """Choose axes by gradient sampling: under kinks, a ridge is orthogonal to every gradient."""
    steps, size, f = coordinate_axes(state), len(state.free), state.value_at
    points = state.theta + np.random.default_rng(0).normal(size=(2 * size, size)) @ steps
    gradients = [[f(point + d) - f(point - d) for d in NUDGE * steps] for point in points]
    _, singular_values, directions = np.linalg.svd(np.nan_to_num(gradients, posinf=0, neginf=0))
    state.set_axes(NUDGE * directions / (singular_values[:, None] + state.noise) @ steps)
