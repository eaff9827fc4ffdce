"""Converts between the engine's rows and one array for each field."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._amounts import Amounts
from ._records import NUMBERS, attribute_for, class_of
from ._takt import Type, Values

_NULL_ENTITY = 0xFFFFFFFF


class Leaf(NamedTuple):
    """One column of a type. A nested record has a column for each field, such as "home.x"."""

    name: str
    type: Type
    offset: int


def leaves(whole: Type, name: str = "", offset: int = 0, alone: str = "value") -> Iterator[Leaf]:
    """Lists a type's columns. A type that is not a record has one, which is named `alone`."""
    if whole.kind != "record":
        yield Leaf(name or alone, whole, offset)
    for field, part, at in whole.parts if whole.kind == "record" else []:
        yield from leaves(part, f"{name}.{field}" if name else field, offset + at)


def halves(stored: Type) -> list[tuple[Type, list[Leaf]]]:
    """Returns a table's key and value, or else just the row, each with its columns."""
    if stored.kind != "table":
        return [(stored, list(leaves(stored)))]
    return [
        (stored.key, list(leaves(stored.key, alone="key"))),
        (stored.element, list(leaves(stored.element))),
    ]


def _view(values: Values, dtype: Any, offset: int) -> NDArray[Any]:
    if len(values) == 0:
        return np.empty(0, dtype)
    return np.ndarray(len(values), dtype, values.bytes(), offset, values.type.size)


def object_array(objects: list[Any]) -> NDArray[Any]:
    """Keeps each object whole, where NumPy would make a list another dimension."""
    return np.fromiter(objects, object, len(objects))


def read(values: Values, part: Type, offset: int = 0, editable: bool = False) -> Any:
    """Returns one field of all rows: an array, `Amounts`, or a record of those."""
    if part.kind == "record":
        cls = class_of(part)
        record = object.__new__(part.editable if editable else cls)
        for name, field, at in part.parts:
            object.__setattr__(
                record, attribute_for(name), read(values, field, offset + at, editable)
            )
        return record
    if part.kind in NUMBERS:
        array = _view(values, NUMBERS[part.kind], offset)
        array = array.copy() if editable else array
    elif part.kind == "entity":
        bits = _view(values, np.int64, offset)
        array = np.where(bits == _NULL_ENTITY, -1, bits)
    elif part.kind == "decimal":
        array, high = _view(values, np.int64, offset).copy(), _view(values, np.int64, offset + 8)
        if (high != array >> 63).any():
            array = high.astype(object) * 2**64 + array.view(np.uint64).astype(object)
    else:
        array = object_array(values.objects(part, offset))
    array.flags.writeable = editable
    return Amounts(array, part.places) if part.kind == "decimal" else array


def _whole_numbers(array: NDArray[Any], part: Type) -> NDArray[Any]:
    limits = np.iinfo(NUMBERS[part.kind])
    if array.size and not np.can_cast(array.dtype, limits.dtype):
        # The second bound is a power of two, which a float holds exactly.
        with np.errstate(invalid="ignore"):
            fits = (array >= limits.min) & (
                array - (limits.max // 2 + 1.0) < limits.max // 2 + 1.0
                if array.dtype.kind == "f"
                else array <= limits.max
            )
            fits &= array % 1 == 0
        if not fits.all():
            row = int(np.argmin(fits))
            raise ValueError(
                f"row {row}: {array[row]} is not a whole number that fits in {part.name}"
            )
    return array


def _write_amounts(values: Values, part: Type, offset: int, given: Amounts) -> None:
    exact = given.round(part.places, "down") if given.places > part.places else given
    if exact is not given and (inexact := np.atleast_1d(exact != given)).any():
        row = int(np.argmax(inexact))
        raise ValueError(
            f"row {row}: {list(given)[row]} has more than {part.places} "
            "decimal places: round it first"
        )
    units = exact._scaled(part.places)
    if units.dtype == object:
        values.assign(part, offset, tuple(exact))
    else:
        _view(values, np.int64, offset)[:] = units
        _view(values, np.int64, offset + 8)[:] = units >> 63


def is_column(part: Type, given: Any) -> bool:
    """Returns whether `given` has a value for each row, rather than being one value."""
    if part.kind == "record":
        names = vars(given) if isinstance(given, class_of(part)) else None
        if names is not None:
            return any(
                is_column(field, names.get(attribute_for(name))) for name, field, _ in part.parts
            )
    if part.kind in ("vector", "array") and not hasattr(given, "dtype"):
        return False
    return isinstance(given, (list, tuple, range)) or (
        hasattr(given, "__array__") and np.ndim(getattr(given, "units", given)) > 0
    )


def write(values: Values, part: Type, offset: int, given: Any) -> None:
    """Sets one field of all rows, from a column or from one value for them all."""
    if not is_column(part, given):
        values.assign(part, offset, (next(iter(given)) if isinstance(given, Amounts) else given,))
    elif part.kind == "record" and isinstance(given, class_of(part)):
        if len(vars(given)) != len(part.parts):
            given._refuse_other_fields()
        for name, field, at in part.parts:
            write_named(
                values,
                Leaf(f"{part.name}.{name}", field, offset + at),
                getattr(given, attribute_for(name)),
            )
    elif len(given) != len(values):
        raise ValueError(f"expected {len(values)} values, but got {len(given)}")
    else:
        _write_column(values, part, offset, given)


def _write_column(values: Values, part: Type, offset: int, given: Any) -> None:
    is_plain = part.kind in (*NUMBERS, "entity", "decimal") and not isinstance(given, Amounts)
    array = np.asarray(given) if is_plain else None
    numbers = array.dtype.kind if array is not None and array.ndim == 1 else "O"
    if part.kind == "decimal" and (isinstance(given, Amounts) or numbers in "iu"):
        _write_amounts(values, part, offset, Amounts.of(given))
    elif array is not None and part.kind == "entity" and numbers == "i":
        bits = _view(values, np.int64, offset)
        bits[:] = array
        bits[array == -1] = _NULL_ENTITY
    elif (
        array is not None
        and part.kind in NUMBERS
        and numbers in ("b" if part.kind == "bool" else "iubf")
    ):
        _view(values, NUMBERS[part.kind], offset)[:] = (
            _whole_numbers(array, part) if part.kind[0] in "iu" else array
        )
    else:
        values.assign(part, offset, tuple(given))


def write_named(values: Values, leaf: Leaf, given: Any) -> None:
    """Like `write`, but an error names the column."""
    try:
        write(values, leaf.type, leaf.offset, given)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{leaf.name}: {error}" if leaf.name else str(error)) from None


def without_masked(part: Type, given: Any, mask: NDArray[np.bool_]) -> Any:
    """Replaces the values that a mask leaves out, which may be invalid, with one that it keeps."""
    if not is_column(part, given):
        return given
    if part.kind == "record" and isinstance(given, class_of(part)):
        record = object.__new__(class_of(part))
        for name, field, _ in part.parts:
            kept = without_masked(field, getattr(given, attribute_for(name)), mask)
            object.__setattr__(record, attribute_for(name), kept)
        return record
    if len(given) != len(mask):
        return given
    column = given if isinstance(given, (Amounts, np.ndarray)) else object_array(list(given))
    return column[np.where(mask, np.arange(len(mask)), np.argmax(mask))]


def rows_from(part: Type, given: Any, count: int, name: str = "") -> Values:
    """Converts a column of `count` values, or else one value, which then stands for them all."""
    values = Values(part, count if is_column(part, given) else 1)
    write_named(values, Leaf(name, part, 0), given)
    return values
