"""Loads the rows of frames into a simulation, as `takt run --init` loads those of files."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _takt
from ._arrays import Leaf, halves, object_array, rows_from, write_named
from ._basics import Entity, Error, as_list, log
from ._records import ENTITY, attribute_for, class_of, native_type
from ._takt import Type, Values


def is_path(source: Any) -> bool:
    return isinstance(source, (str, os.PathLike))


def columns_of(frame: Any) -> dict[str, Any]:
    """Returns the columns of a pandas or Polars frame, an Arrow table or a dict, by name."""
    if isinstance(frame, Mapping):
        for name, column in frame.items():
            if isinstance(column, str) or not hasattr(column, "__len__"):
                raise TypeError(f"column {name!r} must be a list or an array, not {column!r}")
        return {
            name: column if hasattr(column, "__array__") else object_array(list(column))
            for name, column in frame.items()
        }
    names = getattr(frame, "column_names", None) or getattr(frame, "columns", None)
    if names is None:
        raise TypeError(
            f"expected a data frame or a dict of columns, but got {type(frame).__name__}"
        )
    if len(set(names)) != len(names):
        raise ValueError("two columns of the frame have the same name")
    columns = {str(name): frame[name] for name in names}
    if (index := getattr(getattr(frame, "index", None), "name", None)) in ("name", "entity"):
        columns.setdefault(index, frame.index)
    return columns


def _with_gaps_as_none(column: Any) -> Any:
    """NumPy alone would turn a column of integers that has gaps into floats."""
    if hasattr(column, "isna") and (is_missing := np.asarray(column.isna())).any():
        objects = np.array(column.astype(object), object)
        objects[is_missing] = None
        return objects
    gaps = getattr(column, "null_count", 0)
    if gaps() if callable(gaps) else gaps:
        return object_array(column.to_pylist() if hasattr(column, "to_pylist") else list(column))
    return column if hasattr(column, "places") else np.asarray(column)


def _labels(column: Any) -> list[Any]:
    """Returns names and handles as they were written: pandas makes 7 a float if there are gaps."""
    cells = np.asarray(_with_gaps_as_none(column)).tolist()
    return [
        None if cell == "" else int(cell) if isinstance(cell, float) and cell.is_integer() else cell
        for cell in cells
    ]


def _write_defaults(values: Values, fields: set[str]) -> None:
    """Gives these fields the defaults of their Python class, where that has any."""
    if values.type.kind != "record":
        return
    for each, (name, part, offset) in zip(
        dataclasses.fields(class_of(values.type)), values.type.parts
    ):
        default: Any = each.default_factory() if callable(each.default_factory) else each.default
        # In a class that was pickled, `MISSING` is another object.
        if name in fields and not isinstance(default, type(dataclasses.MISSING)):
            values.assign(part, offset, (default,))


class _Frame:
    """One frame, and the types that are read from it."""

    def __init__(self, targets: Any, frame: Any, mapping: Mapping[str, str]) -> None:
        self.types = [native_type(each) for each in as_list(targets)]
        self.columns = columns_of(frame)
        self.count = next((len(column) for column in self.columns.values()), 0)
        self.fields = [
            leaf.name for each in self.types for _, part in halves(each) for leaf in part
        ]
        self._mapping = mapping

    def column_for(self, field: str, stored: Type | None = None) -> str | None:
        if field in self._mapping and self._mapping[field] not in self.columns:
            hint = _takt.nearest_of(self._mapping[field], list(self.columns))
            raise Error(f"there is no column {self._mapping[field]!r}: {hint}")
        names = (
            self._mapping.get(field),
            None if stored is None else f"{stored.name}.{field}",
            field,
            attribute_for(field),
        )
        return next((name for name in names if name in self.columns), None)

    def labels(self, field: str) -> list[Any]:
        column = self.column_for(field)
        return [None] * self.count if column is None else _labels(self.columns[column])

    def check_columns(self) -> None:
        """A field with no column keeps its default, so a misspelt column must be reported."""
        found = {
            field: {self.column_for(field, each) for each in self.types} - {None}
            for field in self.fields
        }
        used = {
            "entity",
            self.column_for("name"),
            *(name for names in found.values() for name in names),
        }
        missing = [field for field, names in found.items() if not names]
        unused = [name for name in self.columns if name not in used]
        if missing and unused:
            problem = f"{self.types[0].name}: there is no column for {', '.join(missing)}"
            if len(missing) == len(found):
                raise Error(f"{problem}: {_takt.nearest_of(missing[0], unused)}")
            log(False, f"{problem}, and these are ignored: {', '.join(unused)}")


class Population:
    """The frames of one load. A name, or a value of the column `entity`, is one entity in all."""

    def __init__(self, sim: Any, mapping: Mapping[str, str]) -> None:
        self._sim = sim
        self._mapping = mapping
        self._by_old_handle: dict[int, int] = {}
        self._has_numbers_for_names = False

    def load(self, init: Mapping[Any, Any]) -> None:
        frames = [_Frame(targets, frame, self._mapping) for targets, frame in init.items()]
        fields = ["name", *(field for frame in frames for field in frame.fields)]
        for field in self._mapping:
            if field not in fields:
                raise Error(f"map: there is no field {field!r}: {_takt.nearest_of(field, fields)}")
        self._earlier = self._sim.world()
        for frame, entities in [(frame, self._entities_of(frame)) for frame in frames]:
            frame.check_columns()
            for stored in frame.types:
                *keys, rows = (self._filled(frame, stored, *half) for half in halves(stored))
                places = None if entities is None else rows_from(ENTITY, entities, frame.count)
                loaded = self._sim.load(stored, keys[0] if keys else places, rows)
                entities = loaded if len(loaded) else None

    def _entities_of(self, frame: _Frame) -> Any:
        """Spawns the entities that the rows name, so that any row can refer to any of them."""
        stored = frame.types[0]
        if (
            stored.kind == "table"
            or self._sim.usage(stored)[0]
            or not (frame.column_for("name") or "entity" in frame.columns)
        ):
            return None
        names, handles = frame.labels("name"), frame.labels("entity")
        self._has_numbers_for_names |= any(isinstance(name, int) for name in names)
        for labels in names, handles:
            rows: dict[Any, int] = {}
            for row, label in enumerate(labels):
                if label is not None and rows.setdefault(label, row) != row:
                    raise Error(f"{stored.name}: {label!r} is in rows {rows[label]} and {row}")
        entities = np.array([self._by_old_handle.get(handle, -1) for handle in handles], np.int64)
        new = [
            row
            for row in np.flatnonzero(entities == -1).tolist()
            if (names[row], handles[row]) != (None, None)
        ]
        entities[new] = self._sim.entities_named(
            ["" if names[row] is None else str(names[row]) for row in new], False, True
        )
        self._by_old_handle.update(
            (old, now) for old, now in zip(handles, entities.tolist()) if old is not None
        )
        return entities

    def _filled(self, frame: _Frame, stored: Type, whole: Type, part: list[Leaf]) -> Values:
        values = Values(whole, frame.count)
        found = {leaf: name for leaf in part if (name := frame.column_for(leaf.name, stored))}
        _write_defaults(values, {leaf.name.partition(".")[0] for leaf in part if leaf not in found})
        references = self._resolved(
            stored,
            {leaf: frame.columns[name] for leaf, name in found.items() if leaf.type is ENTITY},
        )
        for leaf, name in found.items():
            convert: Any = np.asarray if leaf.type.kind in ("f32", "f64") else _with_gaps_as_none
            column = references[leaf] if leaf in references else convert(frame.columns[name])
            write_named(values, leaf._replace(name=f"column {name!r} of {stored.name}"), column)
        return values

    def _resolved(self, stored: Type, columns: dict[Leaf, Any]) -> dict[Leaf, Any]:
        """Turns names and handles into entities, and spawns in the order that a file would."""
        spawns = self._sim.usage(stored)[1]
        numbers_are_names = self._has_numbers_for_names or (spawns and not self._by_old_handle)
        cells = {leaf: _labels(column) for leaf, column in columns.items()}
        labels = dict.fromkeys(
            label for row in zip(*cells.values()) for label in row if label is not None
        )
        names = [
            label
            for label in labels
            if not isinstance(label, int) or (numbers_are_names and not isinstance(label, Entity))
        ]
        entities: dict[Any, int] = {
            None: -1,
            **dict(
                zip(names, self._sim.entities_named(list(map(str, names)), True, spawns).tolist())
            ),
        }
        for label in labels:
            if entities.get(label) == -1:
                raise Error(f"{stored.name}: no entity is named {label!r}")
            if label not in entities:
                entities[label] = self._by_old_handle.get(label, label)
                if (
                    label != -1
                    and label not in self._by_old_handle
                    and not _takt.alive(self._earlier, label)
                ):
                    raise Error(
                        f"{stored.name}: entity {Entity(label)} is in neither the world "
                        "nor a column 'entity'"
                    )
        return {
            leaf: np.array([entities[label] for label in column], np.int64)
            for leaf, column in cells.items()
        }
