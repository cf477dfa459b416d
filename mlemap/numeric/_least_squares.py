"""Climb and verify for a sum of squares, whose residuals tell more than its value."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.linalg import norm
from scipy import linalg, optimize

from mlemap._inputs import EPSILON, TINY, Floats
from mlemap.numeric._differences import MOST_RESIZE, central_difference
from mlemap.numeric._objective import DOMAIN_ERRORS, Objective
from mlemap.numeric._parameters import Parameters
from mlemap.numeric._refusals import LEVEL, refusal
from mlemap.numeric._search import KINK, search_and_recheck
from mlemap.numeric._state import State

Curve = Callable[[Floats], Floats]  # from theta to one value a point

MOST_CALLS, POLISHES = 2000, 50  # by Levenberg–Marquardt for each parameter; Gauss–Newton steps
SECANT = 1e-4  # of the start: the step from which a coordinate step is extrapolated
LEAST_SINGULAR_VALUE = 1e-8  # of the scaled Jacobian: below this, it is rank-deficient
CONVERGED = 1e-10  # of the residuals: the most that is left in the Jacobian's column space
SETTLED, NEAR = 1e-2, 1e-3  # standard errors: the most left to go, and the length of a probe
MOST_CURVATURE = 1e-4  # a curve's second difference is under this part of its first
LEAST_SIGNAL = 1e7  # and its first is this many times its rounding


class LeastSquares:
    """The problem of bringing a curve near to targets t, both in units of their noise."""

    def __init__(self, curve: Curve, t: Floats, parameters: Parameters) -> None:
        self._curve, self.t, self.parameters = curve, t, parameters
        self.rounding = float(100 * EPSILON * norm(t)) + TINY  # the misfit that rounding can leave

    def curve(self, theta: Floats) -> Floats:
        with suppress(*DOMAIN_ERRORS):
            return self._curve(theta)
        return np.nan * self.t

    def misfit(self, theta: Floats) -> float:
        return float(norm(self.curve(theta) - self.t))

    def solve(self, objective: Objective) -> tuple[State, str]:
        """Return the best fit, with axes for noise of 1, and why it has no errors, if it has none.

        Any bound, kink or plateau is left to the general search.
        """
        theta = self.parameters.start
        for start in self.starts() if len(self.parameters.free) else []:
            theta = self.levenberg_marquardt(start)
            if self.gauss_newton(state := State(objective, theta)):
                return state, ""
        why_no_errors = search_and_recheck(state := State(objective, theta))
        if state.free and not why_no_errors and not self.gauss_newton(state):
            return state, KINK
        return state, why_no_errors

    def starts(self) -> list[Floats]:
        """Return the start, after the best step in one parameter alone if it halves the misfit."""
        start, low, high = self.parameters.start, self.parameters.low, self.parameters.high
        best, y = start, self.curve(start)
        least = norm(self.t - y) / 2
        for step in SECANT * np.diag(self.parameters.units)[self.parameters.free]:
            change = self.curve((start + step).clip(low, high)) - y
            guess = start + step * (change @ self.t - change @ y) / (change @ change)
            if self.parameters.within_bounds(guess) and (misfit := self.misfit(guess)) < least:
                best, least = guess, misfit
        return [start] if best is start else [best, start]

    def levenberg_marquardt(self, start: Floats) -> Floats:
        """Run MINPACK in units of the start, reflecting any point that passes a bound."""
        free, low, high = self.parameters.free, self.parameters.low, self.parameters.high
        units = self.parameters.sizes(start)[free]

        def theta(z: Floats) -> Floats:
            full = start.copy()
            full[free] = z * units
            return np.asarray(np.clip(2 * full.clip(low, high) - full, low, high))

        z, *_ = optimize.leastsq(
            lambda z: self.curve(theta(z)) - self.t,
            start[free] / units,
            maxfev=MOST_CALLS * len(free),
            full_output=True,  # or it warns when it stops early
            ftol=1e-10,
            diag=np.ones(len(free)),
            factor=0.5,  # so that the first step does not carry every parameter across zero
        )
        return theta(z)

    def gauss_newton(self, state: State) -> bool:
        """Polish a solution, whiten its axes, and say if it is a smooth minimum of full rank."""
        free, left = state.free, math.inf
        for _ in range(POLISHES):
            theta, y = state.theta, self.curve(state.theta)
            # The QR factorisation of [J, residuals] has Qᵀ residuals in its last column.
            augmented = np.array([*(self.derivative(theta, y, j) for j in free), self.t - y]).T
            _, R = linalg.qr(augmented, overwrite_a=True, mode="raw", check_finite=False)
            R, projected, misfit = R[: len(free), :-1], R[: len(free), -1], norm(R[:, -1])
            if not np.isfinite(R / (sizes := norm(R, axis=0))).all():
                return False
            U, singular_values, Vt = np.linalg.svd(R / sizes)
            if singular_values[-1] < LEAST_SINGULAR_VALUE:
                if misfit < self.rounding:  # no search can improve on an exact fit
                    raise refusal(state, LEVEL, free[abs(Vt[-1]).argmax()])
                return False
            state.set_axes(Vt / singular_values[:, None] / sizes @ np.eye(len(theta))[free])
            previous, left = left, float(norm(projected))
            better = theta + projected @ U @ state.axes
            if left >= previous or not state.try_move(better, -len(y) * self.rounding / misfit):
                break
            if left < CONVERGED * misfit * math.sqrt(len(y)):  # each step leaves about 1/√N
                break
        return bool(misfit < self.rounding) or self._is_minimum(state, y, left)

    def _is_minimum(self, state: State, y: Floats, left: float) -> bool:
        """Say if the next step is nil, and each profile is smooth and rises. JᵀJ cannot tell."""
        misfit = norm(y - self.t)
        noise = max(misfit / math.sqrt(len(y)), self.rounding / NEAR)
        for j in state.free:
            step = NEAR * noise * state.errors[j] * state.tangent(j)
            if not self.parameters.within_bounds(state.theta + np.array([step, -step])):
                return False
            ahead, behind = self.curve(state.theta + step), self.curve(state.theta - step)
            rises = norm(ahead - self.t) + norm(behind - self.t) > 2 * misfit - self.rounding
            # By the Jacobian, the change is twice NEAR * noise, unless floats lose the step.
            least = NEAR * noise if step[j] > 10 * np.spacing(abs(state.theta[j])) else 0
            if not (rises and least <= norm(ahead - behind) < noise):
                return False
        return bool(left < SETTLED * noise)

    def derivative(self, theta: Floats, y: Floats, j: int) -> Floats:
        """Return column j of the Jacobian at theta, where the curve is y."""

        def change(step: Floats) -> Floats:
            if self.parameters.within_bounds(theta + step):
                return self.curve(theta + step) - y
            if self.parameters.within_bounds(theta - step):  # extend the other side's parabola
                return 3 * change(-step) - 8 * change(-step / 2)
            return np.nan * y

        def resize(ahead: Floats, behind: Floats) -> float:
            first, second = norm(ahead - behind), norm(ahead + behind)
            if second <= self.rounding:
                return 1 if first > LEAST_SIGNAL * self.rounding else MOST_RESIZE
            return 1 if second < MOST_CURVATURE * first else 0.01

        first = EPSILON ** (1 / 3) * np.diag(self.parameters.sizes(theta))[j]
        step, ahead, behind, _ = central_difference(change, theta, first, resize)
        return np.asarray((ahead - behind) / (2 * step[j]))
