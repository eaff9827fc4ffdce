"""Exact amounts in columns."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._basics import whole_number


def _largest(units: NDArray[Any]) -> int:
    return max(int(units.max()), -int(units.min())) if units.size else 0


def _exactly(
    operation: Callable[[Any, Any], Any], a: NDArray[Any], b: NDArray[Any]
) -> NDArray[Any]:
    """Adds or multiplies in 64 bits if the result must fit, and otherwise in Python's integers."""
    most_a, most_b = _largest(a), _largest(b)
    kind = np.int64 if max(operation(most_a, most_b), most_a, most_b) < 2**63 else object
    return np.asarray(operation(a.astype(kind, copy=False), b.astype(kind, copy=False)), kind)


def _decimal(units: int, places: int) -> Decimal:
    while places > 0 and units % 10 == 0:
        units, places = units // 10, places - 1
    return Decimal(f"{units}e-{places}")


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(self: Amounts, other: Any) -> Any:
        a, b, _ = self._aligned(other)
        return np.asarray(compare(a, b), bool)

    return apply


class Amounts:
    """A column of decimals, held as whole numbers of the last place.

    Sums, products and comparisons are exact and never overflow, and the other operand can be an
    integer, a `Decimal` or an array of those. Only `round` and `divide` round. A float means the
    shortest digits that identify it.

        stake = (accounts[ledger.Account.balance] * Decimal("0.05")).round(2, "down")
    """

    __array_priority__ = 100

    def __init__(self, units: Any, places: int) -> None:
        self.units: NDArray[Any] = np.asarray(units)
        """Each amount times `10**places`."""
        self.places = places
        if self.units.dtype.kind not in "iO" or places < 0:
            raise TypeError(
                "Amounts takes signed integers and their places: use Amounts.of for other numbers"
            )

    @staticmethod
    def of(numbers: Any) -> Amounts:
        """Converts integers, decimals, floats or strings, with as many places as they need."""
        if isinstance(numbers, Amounts):
            return numbers
        array = np.asarray(numbers)
        if array.dtype.kind in "iub":
            return Amounts(array.astype(object if array.dtype == np.uint64 else np.int64), 0)
        try:
            exact = [Decimal(str(number)) for number in array.flat]
            places = max([0, *(-int(number.as_tuple().exponent) for number in exact)])
        except (ArithmeticError, ValueError):
            raise ValueError("an amount must be a finite number") from None
        ratios = (number.as_integer_ratio() for number in exact)
        units = np.array([top * 10**places // bottom for top, bottom in ratios], object)
        return Amounts(
            units.reshape(array.shape).astype(np.int64 if _largest(units) < 2**63 else object),
            places,
        )

    def _scaled(self, places: int) -> NDArray[Any]:
        if places == self.places:
            return self.units
        return _exactly(operator.mul, self.units, np.array(10 ** (places - self.places), object))

    def _aligned(self, other: Any) -> tuple[NDArray[Any], NDArray[Any], int]:
        given = Amounts.of(other)
        places = max(self.places, given.places)
        return self._scaled(places), given._scaled(places), places

    def __add__(self, other: Any) -> Amounts:
        a, b, places = self._aligned(other)
        return Amounts(_exactly(operator.add, a, b), places)

    def __mul__(self, other: Any) -> Amounts:
        factor = Amounts.of(other)
        return Amounts(
            _exactly(operator.mul, self.units, factor.units), self.places + factor.places
        )

    def __neg__(self) -> Amounts:
        return self * -1

    def __abs__(self) -> Amounts:
        return self.maximum(-self)

    def __sub__(self, other: Any) -> Amounts:
        return self + -Amounts.of(other)

    def __rsub__(self, other: Any) -> Amounts:
        return -self + other

    def __truediv__(self, other: Any) -> Amounts:
        raise TypeError('a quotient must be rounded: use amounts.divide(divisor, places, "down")')

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __eq__(self, other: Any) -> Any:
        return _comparison(operator.eq)(self, other)

    def __ne__(self, other: Any) -> Any:
        return ~(self == other)

    def divide(self, divisor: Any, places: int, mode: str = "half_even") -> Amounts:
        """Divides, and rounds once. `mode` is as for `round`."""
        top, bottom, _ = (self * 10 ** whole_number("places", places))._aligned(divisor)
        if (bottom == 0).any():
            raise ZeroDivisionError("an amount is divided by zero")
        is_negative = np.asarray((top < 0) != (bottom < 0), bool)
        top, bottom = (
            abs(side.astype(object if max(_largest(top), _largest(bottom)) >= 2**62 else np.int64))
            for side in (top, bottom)
        )
        whole, twice = top // bottom, 2 * (top % bottom)
        grows = {
            "half_even": (twice > bottom) | ((twice == bottom) & (whole % 2 == 1)),
            "half_up": twice >= bottom,
            "down": False,
            "up": twice > 0,
            "floor": (twice > 0) & is_negative,
            "ceiling": (twice > 0) & ~is_negative,
        }
        if mode not in grows:
            raise ValueError(f"the rounding mode must be one of {', '.join(grows)}, not {mode!r}")
        return Amounts(whole + np.asarray(grows[mode], np.int64), places) * np.where(
            is_negative, -1, 1
        )

    def round(self, places: int = 0, mode: str = "half_even") -> Amounts:
        """Rounds. `mode` is "half_even", "half_up", "down", "up", "floor" or "ceiling"."""
        return self.divide(1, places, mode)

    def where(self, condition: Any, otherwise: Any) -> Amounts:
        """Returns these amounts where `condition` holds, and `otherwise` elsewhere."""
        a, b, places = self._aligned(otherwise)
        return Amounts(np.where(condition, a, b), places)

    def minimum(self, other: Any) -> Amounts:
        """Returns the smaller of each pair."""
        return self.where(self <= other, other)

    def maximum(self, other: Any) -> Amounts:
        """Returns the larger of each pair."""
        return self.where(self >= other, other)

    def sum(self, axis: None = None, out: None = None) -> Decimal:
        """Returns the exact total. `np.sum` passes the two arguments."""
        fits = _largest(self.units) * self.units.size < 2**63
        return _decimal(int(self.units.sum(dtype=np.int64 if fits else object)), self.places)

    def mean(self, axis: None = None, dtype: None = None, out: None = None) -> Decimal:
        """Returns the mean, rounded to the column's places or to eight, whichever is more."""
        return Amounts.of(self.sum()).divide(self.units.size, max(self.places, 8)).sum()

    def min(self, axis: None = None, out: None = None) -> Decimal:
        """Returns the smallest amount."""
        return _decimal(int(self.units.min()), self.places)

    def max(self, axis: None = None, out: None = None) -> Decimal:
        """Returns the largest amount."""
        return _decimal(int(self.units.max()), self.places)

    def floats(self) -> NDArray[np.float64]:
        """Returns approximate values, for statistics and plots."""
        return self.units.astype(np.float64) / 10.0**self.places

    def __len__(self) -> int:
        return len(self.units)

    def __bool__(self) -> bool:
        return bool(self.units)

    def __getitem__(self, index: Any) -> Any:
        units = self.units[index]
        return (
            Amounts(units, self.places)
            if isinstance(units, np.ndarray)
            else _decimal(int(units), self.places)
        )

    def __iter__(self) -> Iterator[Decimal]:
        return (_decimal(units, self.places) for units in self.units.reshape(-1).tolist())

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        return np.array(list(self), dtype or object).reshape(self.units.shape)

    def __repr__(self) -> str:
        shown = np.array2string(
            self.units,
            separator=", ",
            formatter={"all": lambda units: f"{_decimal(int(str(units)), self.places):f}"},
        )
        return f"Amounts({shown})"
