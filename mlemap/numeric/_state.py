"""The state of a search, which other modules read, and change only through its methods."""

import math
from copy import copy

import numpy as np
from scipy import linalg

from mlemap._inputs import Floats
from mlemap.numeric._objective import Objective

NEGLIGIBLE = 1e-3  # a smaller change in a log-likelihood has no statistical meaning
TOLERANCE = 1e-5  # a step that gains less has moved under 0.005 standard errors
SIGNAL_TO_NOISE = 1000  # a change is trusted if it is this many times the rounding error
FIRST_STEP = 1e-4  # as a part of a parameter's size
HUGE = 1e100  # a parameter beyond this has diverged


class State:
    """The best point so far, and the whitened axes there.

    Each row of `axes` is a direction, and the Hessian along them is about -I. So each is a standard
    error long, the gradient along them is also Newton's step, and `axes.T @ axes` is the
    covariance. None of them moves a parameter of the active set, which stays on its bound.
    """

    def __init__(self, objective: Objective, theta: Floats) -> None:
        self.objective, self.parameters = objective, objective.parameters
        self.low, self.high = self.parameters.low, self.parameters.high
        self.free: list[int] = self.parameters.free.tolist()
        self.theta, self.value, self._measured_noise = theta, objective(theta), 0.0
        first_steps = np.diag(FIRST_STEP * self.parameters.sizes(theta))[self.free]
        self.axes = first_steps / math.sqrt(self.least_drop)

    @property
    def noise(self) -> float:
        """The size of the objective's rounding errors."""
        return max(self._measured_noise, self.objective.precision * max(abs(self.value), 1) / 2)

    @property
    def least_drop(self) -> float:
        """The second difference, or *drop*, at which finite differences are most accurate."""
        return max(math.sqrt(self.noise), SIGNAL_TO_NOISE * self.noise)

    @property
    def errors(self) -> Floats:
        """The standard errors that the axes imply: 0 in the active set."""
        return np.asarray(np.hypot.reduce(abs(self.axes), initial=0))

    @property
    def on_bounds(self) -> list[int]:
        gaps = np.minimum(self.theta - self.low, self.high - self.theta)
        return [j for j in self.free if gaps[j] <= np.spacing(abs(self.theta[j]))]

    def value_at(self, theta: Floats) -> float:
        """Return the objective, or -inf out of bounds and where it is NaN."""
        if np.count_nonzero(theta < self.low) or np.count_nonzero(theta > self.high):
            return -math.inf
        return max(-math.inf, self.objective(theta))  # in this order, max turns NaN into -inf

    def gain(self, step: Floats) -> float:
        return self.value_at(self.theta + step) - self.value

    def tangent(self, j: int) -> Floats:
        """Return the step along the profile of parameter j that adds 1 to it."""
        if error := self.errors[j]:
            return np.asarray(self.axes[:, j] / error @ self.axes / error)
        return np.asarray(np.eye(len(self.theta))[j])

    def try_move(self, theta: Floats, least_gain: float = 0.0) -> bool:
        """Go to a point, projected onto the bounds, if it gains enough. Say if it did."""
        theta = theta.clip(self.low, self.high)
        value = self.value_at(theta)
        if better := value - self.value > least_gain:
            self.theta, self.value = theta, value
        return better

    def set_axes(self, axes: Floats) -> None:
        self.axes = axes

    def set_noise(self, noise: float) -> None:
        self._measured_noise = noise

    def add_to_active_set(self, j: int) -> None:
        """Keep only the directions that leave parameter j as it is."""
        if error := self.errors[j]:
            self.axes = linalg.null_space([self.axes[:, j] / error]).T @ self.axes
            self.axes[:, j] = 0

    def fixing(self, j: int, value: float) -> "State":
        """Return a copy in which parameter j has equal bounds at `value`."""
        other = copy(self)
        other.theta, other.low, other.high = np.array([self.theta, self.low, self.high])
        other.theta[j] = other.low[j] = other.high[j] = value
        other.value = other.value_at(other.theta)
        other.free = [i for i in self.free if i != j]
        other.add_to_active_set(j)
        return other
