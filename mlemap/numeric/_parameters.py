"""The user's parameters, laid out as the one flat vector, theta, that the search works on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlemap import _inputs
from mlemap._inputs import Floats

MAX_PARAMETERS = 100
PAIR = "(low, high), with None for no limit"

Function = Callable[..., ArrayLike]
Start = ArrayLike | Mapping[str, ArrayLike]
Limits = tuple[float | None, float | None]
Bounds = Sequence[Limits] | Mapping[str, Limits] | None


class Parameters:
    """The name, start and bounds of each entry of theta."""

    def __init__(self, start: Start, bounds: Bounds) -> None:
        self.named = isinstance(start, Mapping)
        self.names: list[str] = []
        self.positions: dict[Any, Any] = {}  # for each key of `start`, its index or indices
        values: list[float] = []
        entries = start if isinstance(start, Mapping) else enumerate(_inputs.column("start", start))
        for key, value in dict[Any, Any](entries).items():
            array = _inputs.array(f"start[{key!r}]", value)
            self.positions[key] = len(values) + np.arange(array.size).reshape(array.shape)
            self.names += _names(key, value) if self.named else [f"theta[{key}]"]
            values.extend(array.flat)
        if not 1 <= len(values) <= MAX_PARAMETERS:
            raise ValueError(f"start must hold 1 to {MAX_PARAMETERS} parameters; got {len(values)}")
        self.start = np.array(values, float)
        self.units = self.sizes(self.start)
        self.low, self.high = self._limits(bounds)
        self.free = np.flatnonzero(self.low < self.high)
        if not self.within_bounds(self.start):
            j = np.argmin((self.low <= self.start) & (self.start <= self.high))
            raise ValueError(
                f"The start of {self.names[j]} must lie within its bounds, ({self.low[j]}, "
                f"{self.high[j]}); got {self.start[j]}. Move the start, or correct the bounds"
            )

    def call(self, function: Function, theta: Floats, *data: Any) -> Any:
        """Call a function as `start` was given: by name or with a vector. It gets copies."""
        if self.named:
            return function(*data, **{str(key): theta[at] for key, at in self.positions.items()})
        return function(*data, theta.copy())

    def sizes(self, theta: Floats) -> Floats:
        """Return each entry's size, here or at the start. One that has hardly left 0 gets 1."""
        has_size = (self.start != 0) | (abs(theta) > 1e-9)
        return np.where(has_size, np.maximum(abs(theta), abs(self.start)), 1)

    def within_bounds(self, theta: Floats) -> bool:
        return bool(np.all((self.low <= theta) & (theta <= self.high)))

    def _limits(self, bounds: Bounds) -> Floats:
        """Return the low and the high bounds. An entry's own pair replaces its array's."""
        limits = np.tile([-np.inf, np.inf], (len(self.start), 1))
        positions = self.positions | {name: j for j, name in enumerate(self.names)}
        if bounds is not None and not isinstance(bounds, Mapping):
            if np.array(bounds, dtype=object).shape != limits.shape:
                raise ValueError(f"bounds must be {PAIR}, one for each parameter; got {bounds}")
            bounds = dict(zip(self.names, bounds, strict=True))
        for key, pair in sorted((bounds or {}).items(), key=lambda item: item[0] in self.names):
            if key not in positions:
                raise ValueError(f"bounds names {key!r}, but start has only {self.names}")
            ends = np.array(pair, dtype=object)
            if ends.shape != (2,) or any(map(np.ndim, ends)):
                raise ValueError(f"bounds of {key} must be {PAIR}; got {pair}")
            limits[positions[key]] = np.where(ends == None, [-np.inf, np.inf], ends)  # noqa: E711
        return limits.T


def _names(key: str, value: Any) -> list[str]:
    """Return "sigma" for a number, "w[0]", "w[1]" for an array, and "w[age]" for a Series."""
    labels = [", ".join(map(str, index)) for index in np.ndindex(np.shape(value))]
    if hasattr(value, "iloc") and value.ndim == 1 and value.index.is_unique:
        labels = list(value.index)
    return [f"{key}[{label}]" for label in labels] if np.ndim(value) else [str(key)]
