"""The search, which repeats its three steps: climb, verify, diagnose. Start reading here."""

import math

from mlemap.numeric._climb import SAFETY, climb
from mlemap.numeric._diagnose import diagnose, refuse_hidden_ridge
from mlemap.numeric._differences import coordinate_axes
from mlemap.numeric._nonsmooth import climb_nonsmooth
from mlemap.numeric._refusals import RISING, refusal
from mlemap.numeric._state import TOLERANCE, State
from mlemap.numeric._verify import measure_noise, verify

ATTEMPTS = 14
KINK = "the maximum is at a kink, an edge or a flat top, or on a sharply bent ridge"


def search(state: State) -> str:
    """Take the state to a local maximum, and say why it has no standard errors, if it has none.

    If Newton's method ends at no smooth maximum, the nonsmooth methods take over. Their point is
    accepted once they gain nothing more and the diagnosis finds no fault with it.
    """
    before = -math.inf
    climb(state)
    for attempt in range(ATTEMPTS):
        smooth, reached = verify(state), state.value
        stalled = reached - before < max(TOLERANCE, SAFETY * state.noise)
        if not smooth:
            diagnose(state, stalled)
        if smooth or stalled:
            refuse_hidden_ridge(state)
            if state.value == reached:  # no test found a higher point
                bounded = [f"{state.parameters.names[j]} is on a bound" for j in state.on_bounds]
                return ", and ".join(bounded[:3]) or ("" if smooth else KINK)
        moved = state.value > reached
        measure_noise(state)
        if moved and attempt < ATTEMPTS / 2:  # the higher ground may yet be smooth
            before = -math.inf
            state.set_axes(coordinate_axes(state))
            climb(state)
        else:
            before = state.value
            climb_nonsmooth(state)
    raise refusal(state, RISING)


def search_and_recheck(state: State) -> str:
    """Search, and raise if the function has changed meanwhile, which may not show at the start."""
    try:
        return search(state)
    finally:
        state.objective.require_repeatable()
