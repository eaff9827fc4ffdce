"""Update sets: one at a time, or one for each element of an array."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _takt
from ._arrays import rows_from, without_masked
from ._basics import UNSET, Entity, IfAlive, resource
from ._expressions import Expression, comparison_in
from ._records import ENTITY, native_type, target_of, value_type
from ._takt import Type, Values

VERBS = (
    "add",
    "subtract",
    "set",
    "insert",
    "remove",
    "spawn",
    "destroy",
    "require",
    "require_unchanged",
    "emit",
    "apply",
)


def _row_and_target(target: Any, value: Any) -> tuple[Any, Any]:
    return (type(target), target) if value is UNSET else (target, value)


class UpdateSet:
    """A transaction: a list of updates that commits whole or has no effect.

    A *place* is an entity, `takt.if_alive(entity)`, `takt.resource` or a table's key. A *target* is
    a component, a resource or a table, or one of their fields.

        payment = ctx.propose()
        payment.subtract(ann, Purse.coins, 7)
        payment.add(bob, Purse.coins, 7)
    """

    __slots__ = ()
    _handle: int

    def add(self, place: Any, target: Any, amount: Any) -> None:
        """Adds to a number. It never conflicts with another set, but is rejected on overflow."""
        _takt.add(self._handle, place, target, amount)

    def subtract(self, place: Any, target: Any, amount: Any) -> None:
        """Subtracts from a number, as `add` adds."""
        _takt.subtract(self._handle, place, target, amount)

    def set(self, place: Any, target: Any, value: Any = UNSET) -> None:
        """Replaces a field or, as `set(ann, Purse(3))`, a row. It conflicts with other changes."""
        _takt.assign(self._handle, place, *_row_and_target(target, value))

    def insert(self, place: Any, target: Any, value: Any = UNSET) -> None:
        """Creates a row: `insert(ann, Purse(3))` or `insert("iron", Stock, 40)`."""
        _takt.insert(self._handle, place, *_row_and_target(target, value))

    def remove(self, place: Any, target: Any) -> None:
        """Removes a row. The set is rejected if there is none."""
        _takt.remove(self._handle, place, target, None)

    def spawn(self, *components: Any, name: str = "") -> Entity:
        """Creates an entity. Outside an acceptor, the handle is valid only within this set."""
        return _takt.spawn(self._handle, name, components)

    def destroy(self, entity: Entity | IfAlive) -> None:
        """Destroys an entity with all its rows."""
        _takt.destroy(self._handle, entity)

    def require(self, condition: Any, reason: str, *, at: Any = UNSET) -> None:
        """Rejects the set unless the condition holds.

        A plain condition is tested now, against the snapshot. To test the value that earlier sets
        have left, compare a field: `require(Purse.coins >= 5, "too poor", at=ann)`.
        """
        if isinstance(condition, Expression):
            _takt.compare(
                self._handle, _place_for(condition, at), *comparison_in(condition), reason
            )
        elif not condition:
            _takt.refuse(self._handle, reason)

    def require_unchanged(self, place: Any, target: Any) -> None:
        """Rejects the set if an earlier set of this stage has changed the row or the field."""
        _takt.require_unchanged(self._handle, place, target, None)

    def emit(self, event: Any) -> None:
        """Sends an event, which is seen only if the set is accepted."""
        _takt.emit(self._handle, event)

    def apply(self, operation: Any) -> Any:
        """Hands an operation to its acceptor. Within an acceptor, returns the result."""
        return _takt.apply(self._handle, operation)

    @property
    def actor(self) -> Entity | None:
        """The entity on whose behalf the set acts."""
        return _takt.actor(self._handle)

    @property
    def priority(self) -> int:
        """Sets of a higher priority are validated first."""
        return _takt.priority(self._handle)

    @priority.setter
    def priority(self, priority: int) -> None:
        _takt.prioritise(self._handle, priority)


def _place_for(condition: Expression, at: Any) -> Any:
    if at is UNSET:
        raise TypeError(f"require needs to know whose field {condition!r} means: pass at=entity")
    return at


class OpenSet(UpdateSet):
    """An update set that is not also a context."""

    __slots__ = ("_handle",)

    def __init__(self, handle: int) -> None:
        self._handle = handle

    def __repr__(self) -> str:
        return "<UpdateSet>"


class UpdateSets:
    """Many update sets, each of which is accepted or rejected on its own.

    The methods are those of `UpdateSet`. Each argument is one value for all sets, or an array with
    a value for each. A record can have arrays for its fields.

        payments = ctx.propose_each(payers)
        payments.apply(ledger.Transfer(payers, payees, amounts))
        payments.where(amounts > 100).emit(Flagged(payers))
    """

    __slots__ = ("_handle", "_count", "_mask", "_native")

    def __init__(self, handle: int, count: int, mask: NDArray[np.bool_] | None = None) -> None:
        self._handle, self._count, self._mask = handle, count, mask
        self._native = _takt.Sets(handle, count, mask)

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<{self._count} update sets>"

    def where(self, mask: Any) -> UpdateSets:
        """Returns these sets, but makes updates only in those for which `mask` is true.

        Arrays still have an element for every set.
        """
        chosen = np.asarray(mask)
        if chosen.dtype != bool or chosen.shape not in ((), (self._count,)):
            raise TypeError(f"expected a condition for each of the {self._count} sets")
        chosen = np.broadcast_to(chosen, self._count)
        return UpdateSets(
            self._handle, self._count, chosen if self._mask is None else chosen & self._mask
        )

    def _rows(self, kind: Type, given: Any, name: str = "") -> Values:
        if self._mask is not None and not self._mask.any():
            return Values(kind, 1)
        chosen = given if self._mask is None else without_masked(kind, given, self._mask)
        return rows_from(kind, chosen, self._count, name)

    def _update(
        self,
        verb: str,
        places: Any,
        target: Any,
        values: Any = UNSET,
        comparison: int = 0,
        reason: str = "",
    ) -> None:
        stored, _ = target_of(target)
        skips = isinstance(places, IfAlive)
        if places is not resource or stored.kind == "table":
            kind = stored.key if stored.kind == "table" else ENTITY
            places = self._rows(kind, places.entity if skips else places, "the places")
        kind = value_type(target)
        operands = (
            None
            if values is UNSET
            else self._rows(kind, values, "" if kind.kind == "record" else repr(target))
        )
        self._native.update(VERBS.index(verb), target, places, skips, operands, comparison, reason)

    def add(self, places: Any, target: Any, amounts: Any) -> None:
        """Adds to a number in each set."""
        self._update("add", places, target, amounts)

    def subtract(self, places: Any, target: Any, amounts: Any) -> None:
        """Subtracts from a number in each set."""
        self._update("subtract", places, target, amounts)

    def set(self, places: Any, target: Any, values: Any = UNSET) -> None:
        """Replaces a field or a row in each set."""
        self._update("set", places, *_row_and_target(target, values))

    def insert(self, places: Any, target: Any, values: Any = UNSET) -> None:
        """Creates a row in each set."""
        self._update("insert", places, *_row_and_target(target, values))

    def remove(self, places: Any, target: Any) -> None:
        """Removes a row in each set."""
        self._update("remove", places, target)

    def spawn(self, *components: Any) -> NDArray[np.int64]:
        """Creates an entity in each set. Each handle is valid only within its own set."""
        entities: NDArray[np.int64] = self._native.spawn()
        for component in components:
            self.insert(entities, component)
        return entities

    def destroy(self, entities: Any) -> None:
        """Destroys an entity in each set."""
        skips = isinstance(entities, IfAlive)
        self._native.destroy(self._rows(ENTITY, entities.entity if skips else entities), skips)

    def require(self, condition: Any, reason: str, *, at: Any = UNSET) -> None:
        """Rejects each set whose condition is false. See `UpdateSet.require`."""
        if isinstance(condition, Expression):
            field, comparison, values = comparison_in(condition)
            self._update("require", _place_for(condition, at), field, values, comparison, reason)
        else:
            self.where(np.logical_not(condition))._native.refuse(reason)

    def require_unchanged(self, places: Any, target: Any) -> None:
        """Rejects each set whose row an earlier set of this stage has changed."""
        self._update("require_unchanged", places, target)

    def emit(self, events: Any) -> None:
        """Sends an event in each set."""
        self._native.send(True, self._rows(native_type(type(events)), events))

    def apply(self, operations: Any) -> None:
        """Applies an operation in each set."""
        self._native.send(False, self._rows(native_type(type(operations)), operations))

    def prioritise(self, priorities: Any) -> None:
        """Sets the priority of each set."""
        self._native.prioritise(self._rows(Type.scalar("i32"), priorities))
