"""Random draws that are the same on every machine."""

from __future__ import annotations

import math
from collections.abc import MutableSequence
from typing import Any

import numpy as np

from . import _takt
from ._basics import whole_number

Size = int | tuple[int, ...] | None


def _shape_for(size: Size, *parameters: Any) -> tuple[int, ...] | None:
    if size is not None:
        return tuple(
            whole_number("size", each) for each in (size if isinstance(size, tuple) else (size,))
        )
    if all(type(each) in (int, float) for each in parameters):
        return None
    return np.broadcast(*parameters).shape or None


def _check(name: str, value: Any, least: float, most: float = math.inf) -> None:
    is_number = type(value) in (int, float)
    if not (least <= value <= most if is_number else np.all((value >= least) & (value <= most))):
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")


class Rng:
    """A stream of random numbers. Its methods take the arguments of NumPy's `Generator`.

    A rule gets its stream as `ctx.rng`, and a set-up as `sim.rng(name)`. Unlike NumPy's, these
    draws never change between versions or machines.
    """

    __slots__ = ("_source",)

    def __init__(self, seed: int = 0) -> None:
        self._source: Any = _takt.Rng(whole_number("seed", seed))

    @staticmethod
    def _of(source: Any) -> Rng:
        rng = Rng.__new__(Rng)
        rng._source = source
        return rng

    def __copy__(self) -> Rng:
        return Rng._of(_takt.copy_rng(self._source))

    def __deepcopy__(self, memo: Any) -> Rng:
        return self.__copy__()

    def _draw(self, draw: Any, shape: tuple[int, ...] | None, *arguments: Any) -> Any:
        if shape is None:
            return draw(self._source, None, *arguments)
        return draw(self._source, math.prod(shape), *arguments).reshape(shape)

    def random(self, size: Size = None) -> Any:
        """Draws from 0 up to, but not including, 1."""
        return self._draw(_takt.draw_unit, None if size is None else _shape_for(size))

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Size = None) -> Any:
        """Draws floats between `low` and `high`."""
        return low + (high - low) * self._draw(_takt.draw_unit, _shape_for(size, low, high))

    def chance(self, probability: Any, size: Size = None) -> Any:
        """Draws `True` with this probability."""
        _check("a probability", probability, 0, 1)
        return self._draw(_takt.draw_unit, _shape_for(size, probability)) < probability

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None) -> Any:
        """Draws from the normal distribution."""
        _check("scale", scale, 0)
        return loc + scale * self._draw(_takt.draw_normal, _shape_for(size, loc, scale))

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Size = None) -> Any:
        """Draws numbers whose logarithm is normal."""
        return _takt.exp(self.normal(mean, sigma, size))

    def exponential(self, scale: Any = 1.0, size: Size = None) -> Any:
        """Draws from the exponential distribution whose mean is `scale`."""
        _check("scale", scale, 0)
        return scale * self._draw(_takt.draw_exponential, _shape_for(size, scale))

    def integers(self, low: Any, high: Any = None, size: Size = None) -> Any:
        """Draws from `low` up to, but not including, `high`. With no `high`, from 0 up to `low`."""
        low, high = (0, low) if high is None else (low, high)
        shape = _shape_for(size, low, high)
        bound = high - low if shape is None else np.subtract(high, low)
        if type(bound) is not int and np.asarray(bound).dtype.kind not in "iu":
            raise TypeError("the bounds of integers must be whole numbers")
        if shape is None or np.ndim(bound) == 0:
            return low + self._draw(_takt.draw_below, shape, int(bound))
        return low + _takt.draw_below_each(self._source, np.broadcast_to(bound, shape)).reshape(
            shape
        )

    def choice(self, a: Any, size: Size = None, replace: bool = True, p: Any = None) -> Any:
        """Draws items of a sequence, or of `range(a)`. The weights `p` need not add up to 1."""
        count, shape = int(a) if isinstance(a, (int, np.integer)) else len(a), _shape_for(size)
        if p is not None:
            picks = self._weighted(np.asarray(p, float), count, shape, replace)
        elif replace or shape is None:
            picks = self._draw(_takt.draw_below, shape, count)
        else:
            picks = _takt.draw_distinct(self._source, count, math.prod(shape)).reshape(shape)
        if isinstance(a, (int, np.integer)):
            return picks
        if isinstance(a, (list, tuple, range, str)) and shape is None:
            return a[picks]
        return (a if hasattr(a, "places") else np.asarray(a))[picks]

    def _weighted(
        self, weights: Any, count: int, shape: tuple[int, ...] | None, replace: bool
    ) -> Any:
        if (
            weights.shape != (count,)
            or not (weights >= 0).all()
            or not 0 < weights.sum() < math.inf
        ):
            raise ValueError("p needs a weight for each item, with none negative and some above 0")
        if replace or shape is None:
            sums = np.cumsum(weights)
            picks = np.searchsorted(sums / sums[-1], self.random(shape), side="right")
            return int(picks) if shape is None else picks
        if math.prod(shape) > np.count_nonzero(weights):
            raise ValueError("too few items have a weight to draw so many without replacement")
        with np.errstate(divide="ignore"):
            waits = self.exponential(size=count) / weights
        return np.argsort(waits, kind="stable")[: math.prod(shape)].reshape(shape)

    def permutation(self, a: Any) -> Any:
        """Returns the items of a sequence, or of `range(a)`, in a random order."""
        return self.choice(a, int(a) if isinstance(a, (int, np.integer)) else len(a), replace=False)

    def shuffle(self, items: MutableSequence[Any] | np.ndarray[Any, Any]) -> None:
        """Puts a list or an array into a random order, in place."""
        order = self.permutation(len(items))
        items[:] = items[order] if isinstance(items, np.ndarray) else [items[i] for i in order]
