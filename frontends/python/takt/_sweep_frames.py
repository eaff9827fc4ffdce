"""Reads a sweep's files back into frames."""

from __future__ import annotations

import json
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from . import _takt
from ._arrays import halves
from ._basics import as_list, in_python_words
from ._records import NUMBERS, native_type
from ._running import Wanted
from ._takt import Type

_TEXT = Type.scalar("string")
_OWN_COLUMNS = {
    "hash": _TEXT,
    "reasons": _TEXT,
    "model": _TEXT,
    "experiment": _TEXT,
    "error": _TEXT,
    "run": _TEXT,
}


class SweepFrame(pd.DataFrame):  # type: ignore[misc]
    """A row for each run. `metrics`, `panels` and `events` have rows for each tick."""

    _metadata = ["metrics", "panels", "events"]

    @property
    def _constructor(self) -> type[SweepFrame]:
        return SweepFrame


def _entity_of(text: str) -> int:
    index, _, generation = text[1:].partition(".")
    return int(index) + (int(generation or 0) << 32) if text else -1


def _numbers_or_text(cells: pd.Series) -> Any:
    """A metric has no declared type. Its numbers become floats only if that loses no digit."""
    distinct = [cell for cell in cells.unique() if cell]
    if distinct and set(distinct) <= {"true", "false"}:
        return cells.map({"true": True, "false": False, "": None})
    try:
        floats = [float(cell) for cell in distinct]
    except ValueError:
        return cells.map(_takt.unescaped)
    if all(cell.lstrip("-").isdigit() for cell in cells.unique()):
        return cells.map(int)
    is_lossless = all(
        number != number or Decimal(repr(number)) == Decimal(cell)
        for number, cell in zip(floats, distinct)
    )
    return cells.map(
        {"": np.nan, **dict(zip(distinct, floats if is_lossless else map(Decimal, distinct)))}
    )


def _converted(cells: pd.Series, kind: Type | None) -> Any:
    if kind is None or kind.kind in ("optional", "fixed", "bool"):
        return _numbers_or_text(cells)
    if kind.kind in NUMBERS:
        return cells.to_numpy(str).astype(NUMBERS[kind.kind])
    parsers: dict[str, Any] = {
        "decimal": Decimal,
        "entity": _entity_of,
        "string": _takt.unescaped,
        "enum": lambda cell: (kind.bound or {}).get(cell, _takt.unescaped(cell)),
    }
    parse = parsers.get(kind.kind, json.loads)
    return cells.map({cell: parse(cell) for cell in cells.unique()})


def _read(path: str, kinds: dict[str, Type]) -> pd.DataFrame:
    cells = pd.read_csv(path, dtype=object, keep_default_na=False, encoding="utf-8")
    return pd.DataFrame(
        {_takt.unescaped(name): _converted(cells[name], kinds.get(name)) for name in cells}
    )


def _kinds_of(target: Any) -> dict[str, Type]:
    return {leaf.name: leaf.type for _, part in halves(native_type(target)) for leaf in part}


def read_results(
    options: dict[str, Any], parameters: dict[str, Type], wanted: Wanted
) -> SweepFrame:
    # A parameter is a coordinate to group and plot by, so a decimal is a float if that is exact.
    known = {
        **{name: kind for name, kind in parameters.items() if kind.kind != "decimal"},
        **_OWN_COLUMNS,
    }
    frame = SweepFrame(_read(options["out"], known))
    frame["error"] = frame["error"].map(in_python_words)
    if wanted.metrics:
        frame.metrics = _read(options["metrics"], known)
    for name, own in (
        ("panels", {"id": Type.scalar("entity"), "name": _TEXT}),
        ("events", {"actor": _TEXT}),
    ):
        files = zip(as_list(getattr(wanted, name)), options[name])
        if found := {
            target: _read(path, {**known, **_kinds_of(target), **own}).rename(
                columns={"id": "entity"}
            )
            for target, (_, path) in files
        }:
            setattr(frame, name, found)
    return frame
