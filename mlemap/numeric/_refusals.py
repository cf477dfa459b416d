"""What a refusal says: where the parameters went, what was seen there, and the usual causes."""

import numpy as np

from mlemap._inputs import Floats
from mlemap.numeric._objective import NAN_ADVICE
from mlemap.numeric._state import State

RISING = (
    "the function is still rising, perhaps without limit. A variance may be shrinking to zero "
    "around constant data or a single point, or the function may be a loss that needs a minus "
    "sign. Check the data and the sign, then try bounds, another start, or a prior"
)
LEVEL = (
    "the function levels off instead of falling. Either the data cannot tell some parameters "
    "apart, or the best fit lies at infinity, as for separable classes, or the start is poor. "
    "Hold a parameter with equal bounds, try another start, or add a prior with fit_map"
)
UNDEFINED = (
    "the function is NaN just beyond. If the model ends there, give bounds, or return -inf "
    "beyond. If a probability has rounded to 0 or 1, as for separable classes, work with "
    f"logarithms throughout. {NAN_ADVICE}"
)
STEPPED = (
    "the function changes with it only in steps, and the next is about as high or higher. If it "
    "is a whole number, hold it at each value in turn with equal bounds, and keep the best fit"
)
MAY_SKIP = (
    "on the way, the function jumps, as a sum does when it begins to skip NaN "
    "terms. Return the terms as a NumPy array, instead of their sum"
)
NOISY = (
    "rounding errors hide the shape of the function. Convert any float32 data with "
    ".astype(float), leave out any huge constant, centre the data, or try a better start"
)


class NoMaximumError(ValueError):
    """No maximum could be verified. The message says what was seen, and what may cause it.

    Attributes
    ----------
    theta
        The parameters at which the search ended. They are not an estimate.
    """

    def __init__(self, message: str, theta: Floats | None = None) -> None:
        super().__init__(message)
        self.theta = theta


def refusal(state: State, seen: str, *which: int) -> NoMaximumError:
    """Report on some parameters: by default, the three that moved furthest for their size."""
    theta, start, names = state.theta, state.parameters.start, state.parameters.names
    furthest = np.argsort(-abs(theta - start) / state.parameters.units)[:3]
    moves = [f"{names[j]} went from {start[j]:g} to {theta[j]:g}" for j in which or furthest]
    return NoMaximumError(f"{', '.join(moves)}, and no maximum was found: {seen}", theta)
