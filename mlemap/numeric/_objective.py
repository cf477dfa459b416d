"""The objective: the user's functions, added up, and NaN wherever one of them is undefined."""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import numpy as np

from mlemap._inputs import EPSILON, Floats, unmasked
from mlemap.numeric._parameters import Parameters

DOMAIN_ERRORS = ArithmeticError, ValueError  # how `math` and `linalg` say NaN
NAN_ADVICE = "A NaN counts even if a sum skips it. If one is harmless, return an array of terms"
SKIP_NAN = ("pandas", "xarray")  # libraries whose sums leave out NaN unasked
SAME = 1e-6  # two calls at one point may differ by this much, as if they solve by iterating
NEARBY = 1e-6  # of the way back to the start


class Total:
    """The sum of one function's terms, guarded against sums that skip a NaN.

    Such a sum leaves out the very points that rule the parameters out, and so looks better. It
    shows as fewer terms than at the start, or as more invalid operations reported by NumPy.
    """

    def __init__(
        self, name: str, function: Callable[[Floats], Any], parameters: Parameters
    ) -> None:
        self.function, self.start = function, parameters.start
        terms, invalid = self._evaluate(self.start)
        if terms.size == 0 or terms.squeeze().ndim > 1:
            raise TypeError(
                f"{name} must return one term a point, or their sum; got an array of shape "
                f"{terms.shape}. Check the data's shape. If a point has many terms, add them up"
            )
        if terms.dtype.kind not in "iuf":
            raise TypeError(f"{name} must return a real number; got {terms.item(0)!r}")
        self.size, self.invalid, self.at_start = terms.size, len(invalid), terms.sum(dtype=float)
        self.precision = float(np.finfo(terms.dtype).eps) if terms.dtype.kind == "f" else 0
        # A later NaN shows against the start, so the start itself must have none that is skipped.
        total = math.nan if set(invalid) & set(SKIP_NAN) else self.at_start
        if not math.isfinite(total):
            gaps = np.flatnonzero(~np.isfinite(terms) & (terms.size > 1))
            where = f", in {len(gaps)} of its terms, first at {gaps[0]}" if len(gaps) else ""
            raise ValueError(
                f"{name} is {total} at start{where}. Choose a start at which the model is "
                f"possible, and drop any gaps from the data. {NAN_ADVICE}"
            )
        with suppress(*DOMAIN_ERRORS):  # (-1)**p is invalid except at a whole number
            terms, invalid = self._evaluate(np.nextafter(self.start, parameters.high))
            if math.isclose(terms.sum(), total):
                self.invalid = max(self.invalid, len(invalid))

    def __call__(self, theta: Floats) -> float:
        terms, invalid = self._evaluate(theta)
        total = float(terms.sum(dtype=float))
        skipped = terms.size != self.size or len(invalid) > self.invalid
        if total == 0 and self.at_start != 0:  # if it stays at 0, it is a sum of no terms at all
            nearby = theta + NEARBY * (self.start - theta)
            skipped |= self._evaluate(nearby)[0].tolist() == 0
        return math.nan if skipped and total > -math.inf else total

    def _evaluate(self, theta: Floats) -> tuple[Floats, list[str]]:
        """Return the terms, and the library behind each invalid operation that they may hide."""
        invalid: list[str] = []

        def record(*_: object) -> None:
            frame: Any = inspect.currentframe()
            invalid.append(frame.f_back.f_globals.get("__name__", "").partition(".")[0])

        with np.errstate(invalid="call", call=record):
            result = self.function(theta)
        terms = unmasked(result)
        self.may_be_summed = terms.size == 1 or hasattr(result, "groupby")  # as a Series has
        return terms, invalid if self.may_be_summed else []


class Objective:
    """The log-likelihood, plus the log-prior if there is one, as a function of theta."""

    def __init__(self, parameters: Parameters, **functions: Callable[[Floats], Any]) -> None:
        self.parameters = parameters
        self.totals = {name: Total(name, f, parameters) for name, f in functions.items()}
        self.precision = max(EPSILON, *(total.precision for total in self.totals.values()))
        self.require_repeatable()

    def __call__(self, theta: Floats) -> float:
        return self.evaluate(theta)[0]

    def evaluate(self, theta: Floats) -> tuple[float, Exception | None]:
        """Return the value, and the domain error that made it NaN, if one did."""
        try:
            value = sum(total(theta) for total in self.totals.values())
        except DOMAIN_ERRORS as error:
            return math.nan, error
        return (value if value < math.inf else math.nan), None

    def require_repeatable(self) -> None:
        """Raise unless each function still has the value at the start that it had at first."""
        for name, total in self.totals.items():
            again = total(total.start)
            if not math.isclose(again, total.at_start, rel_tol=1000 * self.precision, abs_tol=SAME):
                raise ValueError(
                    f"{name} gave {total.at_start} at start, and later {again}. It must not draw "
                    "random numbers or change its data: draw them beforehand, and work on copies"
                )

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # a lambda cannot be pickled, so a pickled fit has None instead

    def __deepcopy__(self, memo: object) -> Self:
        return self
