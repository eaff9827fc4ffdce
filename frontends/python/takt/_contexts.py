"""What a running rule is given. Each object works only until that call of the rule returns."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _takt
from ._basics import UNSET, Entity
from ._random import Rng
from ._records import class_of, native_type
from ._reports import Outcome
from ._updates import VERBS, OpenSet, UpdateSet, UpdateSets
from ._world import Reader

T = TypeVar("T")


class Context(Reader):
    """A rule's view of the simulation. It reads the snapshot from the start of the stage."""

    __slots__ = ("_rng",)

    @property
    def entity(self) -> Entity | None:
        """The entity that a query is running for, or the actor of an action or an event."""
        return _takt.entity(self._handle)

    @property
    def rng(self) -> Rng:
        """The random stream of this rule and entity, which no other rule's draws affect."""
        try:
            return self._rng
        except AttributeError:
            self._rng: Rng = Rng._of(self._handle)
            return self._rng

    @property
    def elapsed(self) -> float:
        """The seconds of simulated time in this tick or, in the stage "fixed", in this step."""
        return _takt.elapsed(self._handle) / 1e9

    def random_entity(self, component: Any, other_than: Entity | None = None) -> Entity | None:
        """Draws one of the entities that have a component, or `None` if there is none."""
        return _takt.random_entity(self._handle, self._handle, component, other_than)

    def propose(self, actor: Entity | None = UNSET) -> UpdateSet:
        """Opens an update set, by default for `entity`. Only systems and handlers can propose."""
        return OpenSet(_takt.propose(self._handle, actor))

    def propose_each(self, actors: Any) -> UpdateSets:
        """Opens one update set for each entity of an array."""
        entities = np.asarray(actors)
        if entities.ndim != 1 or (entities.size and entities.dtype.kind != "i"):
            raise TypeError("propose_each takes an array of entities, such as columns.entities")
        return UpdateSets(_takt.propose_each(self._handle, entities), len(entities))

    def events(self, cls: type[T]) -> list[T]:
        """Returns the events that this system has not seen yet. List the class in its `events`."""
        return _takt.events(self._handle, native_type(cls))

    def receipts(self) -> list[Outcome]:
        """Returns what came of this agent's last actions. Declare it with `receipts=True`."""
        return [Outcome(*fields) for fields in _takt.receipts(self._handle)]

    def given(self, cls: type[T]) -> T:
        """Returns what a provider computes for `entity`. List the class in the system's `given`."""
        value: T = _takt.given(self._handle, native_type(cls))
        return value

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Staged(Context, UpdateSet):
    """An acceptor's context and update set in one. It sees every earlier set and update.

    Each update takes effect at once. One that fails rejects the set, and leaves the acceptor.
    """

    __slots__ = ()

    def try_apply(self, operation: Any) -> Outcome:
        """Like `apply`, but a refusal undoes only that operation, and the set goes on."""
        return Outcome(*_takt.try_apply(self._handle, operation))

    def reject(self, reason: str) -> None:
        """Rejects the set. The acceptor should then return."""
        _takt.reject(self._handle, reason)


class Update(NamedTuple):
    """One update of a proposed set. `verb` names the method of `UpdateSet` that made it."""

    verb: str
    type: Any
    field: str
    entity: Entity | None
    key: Any
    value: Any


class _Inspecting:
    __slots__ = ()
    _handle: int

    @property
    def origin(self) -> str:
        """The system or handler that proposed the set, or "submitted"."""
        return _takt.origin(self._handle)

    def updates(self) -> list[Update]:
        """Returns the set's updates in order."""
        return [
            Update(VERBS[verb], None if kind is None else class_of(kind), *rest)
            for verb, kind, *rest in _takt.updates(self._handle)
        ]

    def operation(self, cls: type[T]) -> T | None:
        """Returns the set's first operation of this class."""
        found: T | None = _takt.operation(self._handle, native_type(cls))
        return found


class Proposal(OpenSet, _Inspecting):
    """A proposed set, which a resolver can inspect, alter, add to or drop."""

    __slots__ = ()

    def replace(self, position: int, value: Any) -> None:
        """Replaces the value of the update at this position of `updates()`."""
        _takt.replace(self._handle, position, value)

    def erase(self, position: int) -> None:
        """Removes the update at this position of `updates()`."""
        _takt.erase(self._handle, position)

    def drop(self, reason: str) -> None:
        """Rejects the set."""
        _takt.drop(self._handle, reason)

    def join(self, other: Proposal) -> None:
        """Makes this set and another pass or fail as one."""
        _takt.join(self._handle, other._handle)


class Check(Context, _Inspecting):
    """A constraint's context, for one set that has just been applied. It reads the staged state."""

    __slots__ = ()

    def written(self, target: Any) -> list[Any]:
        """Returns the entities, or a table's keys, whose rows this set changed."""
        return _takt.written(self._handle, native_type(target))

    def before(self, place: Any, target: Any) -> Any:
        """Returns a row or a field as it was at the start of the stage, or `None`."""
        return _takt.before(self._handle, place, target)

    def reject(self, reason: str) -> None:
        """Rejects the set. Returning `False` does so too, with the constraint's name as reason."""
        _takt.reject(self._handle, reason)

    def raise_event(self, event: Any) -> None:
        """Sends an event if, and only if, this constraint rejects the set."""
        _takt.raise_event(self._handle, event)
