"""The user's side of a fit: the parameters, their bounds, and the functions to add up."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlemap import _inputs
from mlemap._inputs import EPSILON, Floats
from mlemap.numeric._skipped import skipped_terms

MAX_PARAMETERS = 100

Function = Callable[..., ArrayLike]
Start = ArrayLike | Mapping[str, float]
Limits = tuple[float | None, float | None]
Bounds = Sequence[Limits] | Mapping[str, Limits] | None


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


class Parameters:
    """Names, starting values and bounds."""

    def __init__(self, start: Start, bounds: Bounds) -> None:
        self.named = isinstance(start, Mapping)
        values = list(start.values()) if isinstance(start, Mapping) else start
        self.start = _inputs.column("start", values).astype(float)
        if not 1 <= (size := len(self.start)) <= MAX_PARAMETERS:
            raise ValueError(f"start must hold 1 to {MAX_PARAMETERS} parameters; got {size}")
        keys = list(start) if isinstance(start, Mapping) else list(range(size))
        self.names = [str(key) if self.named else f"theta[{key}]" for key in keys]
        if bounds is None or isinstance(bounds, Mapping):
            if unknown := [key for key in bounds or {} if key not in keys]:
                raise ValueError(f"bounds names {unknown[0]!r}, but start has only {keys}")
            bounds = [dict[Any, Limits](bounds or {}).get(key, (None, None)) for key in keys]
        pairs = np.array(bounds, dtype=object)
        if pairs.shape != (size, 2):
            raise ValueError(
                f"bounds must hold {size} (low, high), one for each parameter in start; "
                f"got {bounds}. Write None for no limit"
            )
        self.bounds: Floats = np.where(pairs == None, [-np.inf, np.inf], pairs).astype(float).T  # noqa: E711
        self.free = np.flatnonzero(self.bounds[0] < self.bounds[1])
        self.units = np.where(self.start, abs(self.start), 1)
        for key, value, (low, high) in zip(keys, self.start, self.bounds.T, strict=True):
            if not low <= value <= high:
                raise ValueError(
                    f"start[{key!r}] must lie within its bounds, ({low}, {high}); got {value}. "
                    "Move the start, or correct the bounds"
                )

    def call(self, function: Function, theta: Floats, *data: Floats) -> Floats:
        """Call a function by name, or with a copy of the vector, in case it writes to it."""
        if self.named:
            result = function(*data, **dict(zip(self.names, theta, strict=True)))
        else:
            result = function(*data, theta.copy())
        if type(result).__name__ == "NAType":  # pandas' own NaN
            result = math.nan
        return np.asarray(result.filled(np.nan) if np.ma.isMaskedArray(result) else result)

    def refusal(self, theta: Floats, why: str, which: Iterable[int] = ()) -> NoMaximumError:
        """Say what some parameters did, by default the three whose size changed most, and why."""
        change = abs(np.log(abs(theta / self.units) + (self.start == 0)))
        seen = []
        for j in list(which)[:3] or np.argsort(-change * (theta != self.start))[:3]:
            name, start, end = self.names[j], f"{self.start[j]:g}", f"{theta[j]:g}"
            went = f"{'rose' if theta[j] > self.start[j] else 'fell'} from {start} to {end}"
            seen.append(
                f"{name} stayed at its start, {start}" if end == start else f"{name} {went}"
            )
        return NoMaximumError(f"{', '.join(seen)}, and no maximum was found: {why}", theta)


class Model:
    """The sum of the user's functions. It is NaN wherever one of them is undefined."""

    def __init__(self, parameters: Parameters, **functions: Function) -> None:
        self.parameters, self.functions = parameters, functions
        self.error: Exception | None = None  # what the latest call raised
        self.precision = EPSILON
        self.gaps: dict[str, int] = {}  # for each function that can skip terms, how many at start
        for name, function in functions.items():
            self._check(name, function)

    def __call__(self, theta: Floats) -> float:
        self.error = None
        try:
            total = sum(self.total(name, theta) for name in self.functions)
        except (ArithmeticError, ValueError) as error:  # how `math` and `linalg` say NaN
            self.error, total = error, math.nan
        return total if total < math.inf else math.nan

    def total(self, name: str, theta: Floats) -> float:
        """Add up one function's terms. It is NaN if the function skipped more than at the start."""
        if name not in self.gaps:
            terms = self.parameters.call(self.functions[name], theta)
        else:
            with skipped_terms() as skipped:
                terms = self.parameters.call(self.functions[name], theta)
            if skipped.total() > self.gaps[name]:
                return math.nan
        return float(terms.sum(dtype=float) if terms.ndim else terms)

    def _check(self, name: str, function: Function) -> None:
        if not callable(function):
            raise TypeError(f"{name} must be a function; got {type(function).__name__}")
        with skipped_terms() as skipped:
            terms = self.parameters.call(function, self.parameters.start)
        if skipped:  # np.nansum and masks are chosen, and may stand for gaps in the data
            self.gaps[name] = skipped.total()
        if terms.size == 0 or terms.squeeze().ndim > 1:
            raise TypeError(
                f"{name} must return one term a point, or their sum; got an array of shape "
                f"{terms.shape}. Check the data's shape. If a point has many terms, add them up"
            )
        if terms.dtype.kind not in "iuf":
            raise TypeError(f"{name} must return a real number; got {terms.item(0)!r}")
        total, gaps = float(terms.sum(dtype=float)), np.flatnonzero(~np.isfinite(terms))
        if skipped["pandas"] or not math.isfinite(total):
            seen = (
                "has NaN terms, which pandas leaves out of a sum,"
                if skipped["pandas"]
                else f"is {total}"
            )
            where = f", in {len(gaps)} of its terms, first at {gaps[0]}" if len(gaps) else ""
            raise ValueError(
                f"{name} {seen} at start{where * (terms.size > 1)}. Choose a start at which the "
                "model is possible, such as a positive spread, and drop any gaps from the data"
            )
        if terms.dtype.kind == "f":
            self.precision = max(self.precision, float(np.finfo(terms.dtype).eps))
