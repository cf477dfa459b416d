"""A function that is known only by its values, and the best point on it so far.

The hill carries a set of axes, each about one standard error long. Along them every smooth peak
looks like the same round hill, whatever the units of the parameters. So differences give good
derivatives, and SciPy's optimisers need no scaling from the user.
"""

import math
from copy import copy

import numpy as np
from scipy import linalg

from mlemap._inputs import Floats
from mlemap.numeric._model import Model

VISIBLE = 1e-3  # a smaller change of height has no statistical meaning
LEAST_GAIN = 1e-5  # a step that gains less has moved under 0.005 standard errors
CLEARANCE = 1000  # a change of height is trusted if it is this many times the noise
FIRST_STEP = 1e-4  # as a part of the start
HUGE = 1e100  # a parameter beyond this has run away
LAST_DIGITS = 30  # spacings of floats
SPIKE_BEND, SPIKE_SHARE = 0.01, 1e-8  # a spike bends so much over them, and this part of its height


class Hill:
    def __init__(self, model: Model, theta: Floats) -> None:
        self.model, (self.low, self.high) = model, model.parameters.bounds
        self.movable: list[int] = model.parameters.free.tolist()
        self.theta, self.value, self.roughness = theta, model(theta), 0.0
        # Each parameter's standard error if the rest were known. At first it is only a guess.
        self.widths = FIRST_STEP * np.where(theta, abs(theta), 1) / math.sqrt(self.best_drop())
        self.reset_axes()

    def reset_axes(self) -> None:
        """Give each parameter an axis of its own. Each is a row, and none moves a held one."""
        self.axes = np.diag(self.widths)[self.movable]

    def height(self, theta: Floats) -> float:
        if np.count_nonzero(theta < self.low) or np.count_nonzero(theta > self.high):
            return -math.inf
        return max(-math.inf, self.model(theta))  # in this order, max turns NaN into -inf

    def rise(self, step: Floats) -> float:
        return self.height(self.theta + step) - self.value

    def move(self, theta: Floats, gain: float = 0.0) -> bool:
        """Go to a point, or as near as the bounds allow, if it is higher by more than `gain`."""
        theta = theta.clip(self.low, self.high)
        if better := (value := self.height(theta)) - self.value > gain:
            self.theta, self.value = theta, value
        return better

    def place(self, j: int, value: float) -> Floats:
        """Return the current point, with another value for parameter j."""
        theta = self.theta.copy()
        theta[j] = value
        return theta

    def noise(self) -> float:
        """Return the size of the function's rounding errors."""
        return max(self.roughness, self.model.precision * max(abs(self.value), 1) / 2)

    def best_drop(self) -> float:
        """Return the drop over which differences give the best derivatives."""
        return max(math.sqrt(self.noise()), CLEARANCE * self.noise())

    def spread(self) -> Floats:
        """Return how far the axes reach in each parameter."""
        return np.asarray(np.hypot.reduce(abs(self.axes), initial=0))

    def path(self, j: int) -> Floats:
        """Return the step that adds 1 to parameter j, while the others make up for it."""
        if reach := self.spread()[j]:
            return np.asarray(self.axes[:, j] / reach @ self.axes / reach)
        return np.asarray(np.eye(len(self.theta))[j])

    def hold(self, j: int) -> None:
        """Keep only the directions that leave parameter j as it is."""
        if (reach := self.spread()[j]) > 0:
            self.axes = linalg.null_space([self.axes[:, j] / reach]).T @ self.axes
            self.axes[:, j] = 0

    def holding(self, j: int, theta: Floats, value: float) -> "Hill":
        """Return a copy that stands at another point, with parameter j fixed there."""
        other = copy(self)
        other.theta, other.value, other.widths = theta, value, self.widths.copy()
        other.low, other.high = np.where(np.arange(len(theta)) == j, theta, [self.low, self.high])
        other.movable = [i for i in self.movable if i != j]
        other.hold(j)
        return other

    def nearest_bound(self, j: int) -> float:
        return float(min(self.low[j], self.high[j], key=lambda end: abs(end - self.theta[j])))

    def on_bound(self, j: int) -> bool:
        return bool(abs(self.nearest_bound(j) - self.theta[j]) <= np.spacing(abs(self.theta[j])))

    def is_endless(self) -> bool:
        """Say if a parameter has run away, or the top is a spike too thin for floats."""
        digits = LAST_DIGITS * np.maximum(np.spacing(abs(self.theta)), 1 / HUGE)
        rises = ((self.rise(step), self.rise(-step)) for step in np.diag(digits)[self.movable])
        least = max(SPIKE_BEND, self.best_drop(), SPIKE_SHARE * abs(self.value))
        # A mere jump is level on one side, and a mere slope does not bend.
        return bool(abs(self.theta).max() > HUGE) or any(
            min(abs(ahead), abs(behind), abs(ahead + behind)) > least for ahead, behind in rises
        )
