"""Loads the rows of frames into a simulation, as `takt run --init` loads those of files."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _takt
from ._arrays import Leaf, leaves, object_array, rows_from, write_named
from ._basics import Error, as_list, log
from ._records import ENTITY, attribute_for, class_of, native_type
from ._takt import Type, Values


def is_path(source: Any) -> bool:
    return isinstance(source, (str, os.PathLike))


def columns_of(frame: Any) -> dict[str, Any]:
    """Returns the columns of a pandas or Polars frame, an Arrow table or a dict, by name."""
    if isinstance(frame, Mapping):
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
    if getattr(getattr(frame, "index", None), "name", None) == "name":
        columns.setdefault("name", frame.index)
    return columns


def _with_gaps_as_none(column: Any) -> Any:
    is_missing = column.isna() if hasattr(column, "isna") else None
    if is_missing is None or not is_missing.any():
        return column if hasattr(column, "places") else np.asarray(column)
    objects = np.array(column, object)
    objects[np.asarray(is_missing)] = None
    return objects


class Population:
    """The frames for one start. Each name in any of them means one entity."""

    def __init__(self, sim: Any, mapping: Mapping[str, str]) -> None:
        self._sim = sim
        self._mapping = mapping

    def load(self, init: Mapping[Any, Any]) -> None:
        frames = [
            ([native_type(each) for each in as_list(targets)], columns_of(frame))
            for targets, frame in init.items()
        ]
        fields = [
            leaf.name
            for kinds, _ in frames
            for kind in kinds
            for part in self._parts(kind)
            for leaf in part
        ]
        for field in self._mapping:
            if field not in (*fields, "name"):
                raise Error(f"map: there is no field {field!r}: {_takt.nearest_of(field, fields)}")
        owners = [self._named_entities(kinds[0], columns) for kinds, columns in frames]
        for (kinds, columns), entities in zip(frames, owners):
            self._check_columns(kinds, columns)
            for kind in kinds:
                entities = self._load(kind, columns, entities)

    @staticmethod
    def _parts(kind: Type) -> list[list[Leaf]]:
        if kind.kind == "table":
            return [list(leaves(kind.key, alone="key")), list(leaves(kind.element))]
        return [list(leaves(kind))]

    def _column_for(self, field: str, columns: dict[str, Any]) -> str | None:
        if field in self._mapping and self._mapping[field] not in columns:
            hint = _takt.nearest_of(self._mapping[field], list(columns))
            raise Error(f"there is no column {self._mapping[field]!r}: {hint}")
        return next(
            (
                name
                for name in (self._mapping.get(field), field, attribute_for(field))
                if name in columns
            ),
            None,
        )

    def _named_entities(self, kind: Type, columns: dict[str, Any]) -> Any:
        column = self._column_for("name", columns)
        if column is None or kind.kind == "table" or self._sim.usage(kind)[0]:
            return None
        names = ["" if name is None else str(name) for name in _with_gaps_as_none(columns[column])]
        seen: dict[str, int] = {}
        for row, name in enumerate(names):
            if name and seen.setdefault(name, row) != row:
                raise Error(f"{kind.name}: the name {name!r} is in rows {seen[name]} and {row}")
        entities = np.full(len(names), -1)
        entities[list(seen.values())] = self._sim.entities_named(list(seen), False, True)
        return entities

    def _check_columns(self, kinds: list[Type], columns: dict[str, Any]) -> None:
        fields = [leaf.name for kind in kinds for part in self._parts(kind) for leaf in part]
        used = {self._column_for(field, columns) for field in (*fields, "name")}
        missing = [field for field in fields if self._column_for(field, columns) is None]
        unused = [name for name in columns if name not in used]
        if missing and unused and len(missing) == len(fields):
            raise Error(
                f"{kinds[0].name}: there is no column {missing[0]!r}: "
                f"{_takt.nearest_of(missing[0], unused)}"
            )
        if missing and unused:
            log(
                False,
                f"{kinds[0].name}: there is no column for {', '.join(missing)}, and "
                f"these are ignored: {', '.join(unused)}",
            )

    def _load(self, kind: Type, columns: dict[str, Any], entities: Any) -> Any:
        count = next((len(column) for column in columns.values()), 0)
        wholes = [kind.key, kind.element] if kind.kind == "table" else [kind]
        filled = [
            self._filled(kind, whole, part, columns, count)
            for whole, part in zip(wholes, self._parts(kind))
        ]
        places = (
            filled[0]
            if kind.kind == "table"
            else None
            if entities is None
            else rows_from(ENTITY, entities, count)
        )
        loaded = self._sim.load(kind, places, filled[-1])
        return loaded if len(loaded) else None

    def _filled(
        self, kind: Type, whole: Type, part: list[Leaf], columns: dict[str, Any], count: int
    ) -> Values:
        values = Values(whole, count)
        _write_defaults(
            values,
            {
                leaf.name.partition(".")[0]
                for leaf in part
                if self._column_for(leaf.name, columns) is None
            },
        )
        found = {
            leaf: name
            for leaf in part
            if (name := self._column_for(leaf.name, columns)) is not None
        }
        given = {
            leaf: np.asarray(columns[name])
            if leaf.type.kind in ("f32", "f64")
            else _with_gaps_as_none(columns[name])
            for leaf, name in found.items()
        }
        given.update(
            self._resolved(
                kind, {leaf: column for leaf, column in given.items() if leaf.type is ENTITY}
            )
        )
        for leaf, column in given.items():
            write_named(
                values, leaf._replace(name=f"column {found[leaf]!r} of {kind.name}"), column
            )
        return values

    def _resolved(self, kind: Type, columns: dict[Leaf, Any]) -> dict[Leaf, Any]:
        """Turns names into entities. New ones are spawned in the order that a file gives."""
        spawns = self._sim.usage(kind)[1]
        named = {
            leaf: column for leaf, column in columns.items() if spawns or column.dtype.kind != "i"
        }
        rows = [
            [None if name is None or name == "" else str(name) for name in row]
            for row in zip(*named.values())
        ]
        names = list(dict.fromkeys(name for row in rows for name in row if name is not None))
        entities: dict[Any, int] = {
            None: -1,
            **dict(zip(names, self._sim.entities_named(names, True, spawns).tolist())),
        }
        for name in names:
            if entities[name] == -1:
                raise Error(f"{kind.name}: no entity is named {name!r}")
        return {
            leaf: np.array([entities[row[i]] for row in rows], np.int64)
            for i, leaf in enumerate(named)
        }


def _write_defaults(values: Values, fields: set[str]) -> None:
    """Gives these fields the defaults of their Python class, where that has any."""
    if values.type.kind != "record":
        return
    for each, (name, part, offset) in zip(
        dataclasses.fields(class_of(values.type)), values.type.parts
    ):
        default: Any = (
            each.default if each.default_factory is dataclasses.MISSING else each.default_factory()
        )
        if name in fields and default is not dataclasses.MISSING:
            values.assign(part, offset, (default,))
