"""Rows of the world as pandas frames and Arrow streams."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _takt
from ._amounts import Amounts
from ._arrays import leaves, object_array, read
from ._records import ENTITY, NUMBERS, attribute_for, typed
from ._takt import Type, Values

if TYPE_CHECKING:
    import pandas as pd

WHOLE = Type.scalar("i64")
TEXT = Type.scalar("string")

_FORMATS = dict(zip(NUMBERS, "bcsilCSILfg"))


class Rows:
    """Named columns of equal length, with their types.

    It has Arrow's stream interface, so `polars.DataFrame(rows)` and `pyarrow.table(rows)` read it.
    """

    def __init__(self, index: str | None = None) -> None:
        self._columns: dict[str, tuple[Type | None, Any]] = {}
        self._index = index

    def _add(self, name: str, kind: Type | None, column: Any, owner: str = "") -> None:
        while name in self._columns:
            name = f"{owner}.{name}"
        self._columns[name] = kind, column

    def _add_fields(self, values: Values, owner: str, alone: str = "value") -> None:
        for leaf in leaves(values.type, alone=alone):
            column = read(values, leaf.type, leaf.offset)
            if isinstance(column, np.ndarray):
                column.flags.writeable = True  # A frame has these values to itself.
            self._add(leaf.name, leaf.type, column, owner)

    def __len__(self) -> int:
        return next((len(column) for _, column in self._columns.values()), 0)

    def __repr__(self) -> str:
        return f"<{len(self)} rows of {', '.join(self._columns)}>"

    def to_pandas(self) -> pd.DataFrame:
        """Returns a frame. Decimals become `decimal.Decimal`, and no entity is -1."""
        import pandas as pd

        columns = {
            name: np.asarray(column) if isinstance(column, Amounts) else column
            for name, (_, column) in self._columns.items()
        }
        index = (
            None
            if self._index is None
            else pd.Index(columns.pop(self._index), name=self._index, copy=False)
        )
        return pd.DataFrame(columns, index=index, copy=False)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        children = [
            _arrow(name, kind or _type_of_objects(column), column)
            for name, (kind, column) in self._columns.items()
        ]
        return _takt.arrow_stream(("", "+s", len(self), 0, [None], children))


def rows_in(source: Any, stored: Type, names: bool | None) -> Rows:
    """Returns the rows of a component, a resource or a table. `names` is as for `Reader.frame`."""
    places, values = _takt.rows(source, stored)
    rows = Rows("entity" if isinstance(places, np.ndarray) else None)
    if isinstance(places, Values):
        rows._add_fields(places, stored.name, "key")
    elif places is not None:
        rows._add("entity", ENTITY, places)
        if names or (names is None and _takt.has_names(source, places)):
            rows._add("name", TEXT, object_array(_takt.names(source, places)))
    rows._add_fields(values, stored.name)
    return rows


def stacked(by_tick: list[tuple[int, Rows]]) -> Rows:
    """Joins the rows of several ticks into a panel."""
    panel = Rows()
    panel._add(
        "tick", WHOLE, np.repeat([tick for tick, _ in by_tick], [len(rows) for _, rows in by_tick])
    )
    for name, (kind, first) in by_tick[-1][1]._columns.items():
        parts = [rows._columns[name][1] for _, rows in by_tick if len(rows)] or [first]
        if isinstance(first, Amounts):
            panel._add(
                name,
                kind,
                Amounts(np.concatenate([part.units for part in parts]), first.places),
                "row",
            )
        else:
            panel._add(name, kind, np.concatenate(parts), "row")
    return panel


def _type_of_objects(objects: Iterable[Any]) -> Type:
    found = [typed(each)[0] for each in objects if each is not None]
    return max(found, key=lambda kind: (kind.kind == "f64", kind.places), default=WHOLE)


def _bitmap(flags: Any) -> NDArray[np.uint8]:
    return np.packbits(np.asarray(flags, bool), bitorder="little")


def _offsets(sizes: list[int]) -> NDArray[np.int64]:
    return np.cumsum([0, *sizes], dtype=np.int64)


def _text_of(value: Any) -> bytes:
    return str(value.name if isinstance(value, enum.Enum) else value).encode("utf-8", "replace")


def _arrow(name: str, kind: Type, column: Any) -> tuple[Any, ...]:
    """Describes one Arrow array. A map is a list of pairs, and a variant is its `repr`."""
    kind = kind.element if kind.kind == "optional" else kind
    if isinstance(column, Amounts) or (isinstance(column, np.ndarray) and column.dtype != object):
        present = column != -1 if kind is ENTITY else np.ones(len(column), bool)
        filled: Any = column
    else:
        present = np.array([each is not None for each in column], bool)
        blank = (
            0
            if kind.kind in (*NUMBERS, "entity", "fixed", "decimal")
            else None
            if kind.kind == "record"
            else ""
        )
        filled = [blank if each is None else each for each in column]
    layout, buffers, children = _arrow_parts(kind, filled)
    return name, layout, len(column), int((~present).sum()), [_bitmap(present), *buffers], children


def _arrow_parts(kind: Type, column: Any) -> tuple[str, list[Any], list[Any]]:
    number = {"entity": "i64", "fixed": "f64"}.get(kind.kind, kind.kind)
    if number in NUMBERS:
        return (
            _FORMATS[number],
            [_bitmap(column) if number == "bool" else np.asarray(column, NUMBERS[number])],
            [],
        )
    if kind.kind == "decimal":
        units = Amounts.of(column).round(kind.places).units
        words = np.stack(
            [units, units >> 63]
            if units.dtype != object
            else [(units + 2**63) % 2**64 - 2**63, units >> 64],
            axis=1,
        )
        return f"d:38,{kind.places}", [words.astype(np.int64)], []
    if kind.kind == "record":
        return (
            "+s",
            [],
            [
                _arrow(field, part, [getattr(each, attribute_for(field), None) for each in column])
                for field, part, _ in kind.parts
            ],
        )
    if kind.kind in ("vector", "array", "map"):
        items = [item for each in column for item in each]
        if kind.kind == "map":
            values = [each[key] for each in column for key in each]
            child: Any = (
                "item",
                "+s",
                len(items),
                0,
                [None],
                [_arrow("key", kind.key, items), _arrow("value", kind.element, values)],
            )
        else:
            child = _arrow("item", kind.element, items)
        return "+L", [_offsets([len(each) for each in column])], [child]
    texts = [_text_of(each) for each in column]
    return (
        "U",
        [_offsets([len(each) for each in texts]), np.frombuffer(b"".join(texts), np.uint8)],
        [],
    )
