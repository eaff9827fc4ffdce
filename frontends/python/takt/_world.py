"""Reading a world: row by row, as columns, or as frames."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _basics, _takt
from ._arrays import read
from ._basics import Entity, Error
from ._expressions import Field
from ._frames import Rows, rows_in
from ._records import Table, attribute_for, class_of, native_type, type_of_hint

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


class View:
    """A derived view, as `Model.view` declares it. Read it with `ctx.view(it)`."""

    def __init__(self, hint: Any, plan: Any) -> None:
        self._declaration = hint, plan

    def __getstate__(self) -> dict[str, Any]:
        return {"_declaration": self._declaration}

    def _get(self, source: Any) -> Any:
        if "_native" not in vars(self):
            self._native = _takt.View(type_of_hint(self._declaration[0]), self._declaration[1])
        return self._native.get(source)


class Columns:
    """The entities that have some components, and a read-only array for each of their fields.

    `columns[Purse.coins]` is one array, and `columns[Purse]` a `Purse` whose fields are arrays.
    Decimals are `Amounts`. The arrays are copies, so they stay valid for as long as you keep them.
    """

    def __init__(self, source: Any, components: tuple[Any, ...]) -> None:
        found = {each: _takt.rows(source, native_type(each)) for each in components}
        for component, (places, _) in found.items():
            if not isinstance(places, np.ndarray):
                raise TypeError(f"columns takes components, and {component.__name__} is not one")
        if not found:
            raise TypeError("columns needs at least one component")
        entities = found[components[0]][0]
        for places, _ in list(found.values())[1:]:
            entities = (
                entities
                if np.array_equal(entities, places)
                else entities[np.isin(entities, places)]
            )
        entities.flags.writeable = False
        self.entities: NDArray[np.int64] = entities
        """The entities, in the order of the arrays."""
        self._found = found
        self._read: dict[Any, Any] = {}

    def __len__(self) -> int:
        return len(self.entities)

    def __getitem__(self, target: Any) -> Any:
        if isinstance(target, Field):
            return getattr(self[target.owner], attribute_for(target.name))
        if target not in self._found:
            raise KeyError(
                "these columns hold "
                f"{', '.join(each.__name__ for each in self._found)}, and not {target!r}"
            )
        if target not in self._read:
            places, values = self._found[target]
            if len(places) != len(self):
                values = values.take(np.flatnonzero(np.isin(places, self.entities)))
            self._read[target] = read(values, values.type)
        return self._read[target]

    def positions(self, entities: Any) -> NDArray[np.intp]:
        """Returns where these entities are in the arrays, to look up each agent's partner."""
        wanted = np.asarray(entities, np.int64)
        found = np.searchsorted(self.entities & 0xFFFFFFFF, wanted & 0xFFFFFFFF)
        is_missing = np.append(self.entities, -2)[found] != wanted
        if is_missing.any():
            missing = int(wanted[is_missing].flat[0])
            raise KeyError(
                f"{'no entity' if missing == -1 else Entity(missing)} is not in these columns"
            )
        return found

    def __repr__(self) -> str:
        return f"<{', '.join(each.__name__ for each in self._found)} of {len(self)} entities>"


class Reader:
    """What a `World` and a rule's `Context` have in common. Every row that it returns is a copy."""

    __slots__ = ("_handle",)

    def __init__(self, handle: Any) -> None:
        self._handle = handle

    @property
    def tick(self) -> int:
        """The number of the running tick or, between ticks, of the last. The first tick is 1."""
        return _takt.tick(self._handle)

    @overload
    def try_get(self, place: Any, target: type[T]) -> T | None: ...

    @overload
    def try_get(self, place: Any, target: Any) -> Any: ...

    def try_get(self, place: Any, target: Any) -> Any:
        """Returns a row or a field, or `None` if the row is absent.

        `place` is an entity, `takt.resource`, or a key of the table `target`.
        """
        return _takt.get(self._handle, place, target)

    @overload
    def get(self, place: Any, target: type[T]) -> T: ...

    @overload
    def get(self, place: Any, target: Any) -> Any: ...

    def get(self, place: Any, target: Any) -> Any:
        """Like `try_get`, but raises `Error` if the row is absent."""
        found = _takt.get(self._handle, place, target)
        owner = target.owner if found is None and isinstance(target, Field) else target
        if found is None and (owner is target or not self.has(place, owner)):
            is_gone = (
                isinstance(place, Entity) and not isinstance(owner, Table) and not self.alive(place)
            )
            raise Error(
                f"there is no {owner.__name__} at "
                f"{place!r}{', which is gone' if is_gone else ''}: use try_get"
            )
        return found

    def has(self, place: Any, target: Any) -> bool:
        """Returns whether a row exists."""
        return _takt.get(self._handle, place, target) is not None

    def resource(self, cls: type[T]) -> T:
        """Returns a resource, such as the model's parameters."""
        return self.get(_basics.resource, cls)

    def alive(self, entity: Entity | None) -> bool:
        """Returns `False` for an entity that has been destroyed."""
        return _takt.alive(self._handle, entity)

    def find(self, name: str) -> Entity | None:
        """Returns the entity that has this name."""
        return _takt.find(self._handle, name)

    def name_of(self, entity: Entity | None) -> str:
        """Returns an entity's name, which is empty if it has none."""
        return _takt.name_of(self._handle, entity)

    def count(self, target: Any = None) -> int:
        """Counts the rows of a component or a table or, with no argument, all entities."""
        return _takt.count(self._handle, target)

    def each(self, *components: Any) -> Iterator[tuple[Any, ...]]:
        """Yields each entity that has all the components, followed by those rows."""
        columns = self.columns(*components)
        entities = [Entity(bits) for bits in columns.entities.tolist()]
        return iter(
            [(entity, *(self.get(entity, each) for each in components)) for entity in entities]
        )

    def rows(
        self,
        table: Table,
        low: Any = None,
        high: Any = None,
        *,
        backwards: bool = False,
        limit: int | None = None,
    ) -> list[tuple[Any, Any]]:
        """Returns a table's keys and values in order, from `low` up to but not including `high`."""
        return _takt.range_of(
            self._handle,
            native_type(table),
            low,
            high,
            backwards,
            2**63 if limit is None else limit,
        )

    def view(self, view: View) -> Any:
        """Returns a derived view, which is built again only after what it read has changed."""
        return view._get(self._handle)

    def columns(self, *components: Any) -> Columns:
        """Returns the fields of the entities that have all these components, as arrays."""
        return Columns(self._handle, components)

    def arrow(self, target: Any, *, names: bool | None = None) -> Rows:
        """Returns the columns of `frame` for Polars, PyArrow or DuckDB."""
        return rows_in(self._handle, native_type(target), names)

    def frame(self, target: Any, *others: Any, names: bool | None = None) -> pd.DataFrame:
        """Returns the rows of a component, a resource or a table as a pandas frame.

        Components are indexed by entity, and several are joined. There is a column `name` if
        `names` is true or, by default, if any entity has a name.
        """
        frame = self.arrow(target, names=names).to_pandas()
        for other in others:
            more = self.arrow(other, names=False).to_pandas()
            if frame.index.name != "entity" or more.index.name != "entity":
                raise TypeError("only components can be joined into one frame")
            more.columns = [f"{other.__name__}.{name}" if name in frame else name for name in more]
            frame = frame.join(more, how="inner")
        return frame


class World(Reader):
    """All the state of a simulation at one moment. It never changes, and is cheap to keep."""

    __slots__ = ()

    def hash(self) -> str:
        """Returns the hash that the `takt` command prints, which is equal for equal worlds."""
        return f"{self._native().hash():016x}"

    def json(self) -> Any:
        """Returns what `takt run --dump` writes, parsed."""
        return json.loads(self._native().json(), parse_float=Decimal)

    def __deepcopy__(self, memo: Any) -> World:
        return self

    def __copy__(self) -> World:
        return self

    def __reduce__(self) -> Any:
        _basics.refuse_pickling(self)

    def _native(self) -> Any:
        if isinstance(self._handle, int):
            raise Error("a rule can only read this world")
        return self._handle

    def _counts(self) -> dict[str, int]:
        return {
            native.name: 1 if is_resource else self.count(class_of(native))
            for native, is_resource in self._native().types()
            if not native.name.startswith("takt.")
        }

    def __repr__(self) -> str:
        if isinstance(self._handle, int):
            return "<the world of a rule>"
        rows = "".join(f", {count} {name}" for name, count in self._counts().items())
        return f"<World at tick {self.tick}: {self.count()} entities{rows}>"

    def _repr_html_(self) -> str:
        return html_table(
            f"World at tick {self.tick}, with {self.count()} entities", self._counts()
        )


def html_table(caption: str, cells: dict[str, Any]) -> str:
    """Returns a table of names and values, for a notebook."""
    rows = "".join(
        f"<tr><th>{html.escape(name)}</th><td>{html.escape(str(value))}</td></tr>"
        for name, value in cells.items()
    )
    return f"<table><caption>{html.escape(caption)}</caption>{rows}</table>"
