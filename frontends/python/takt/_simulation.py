"""A world, its rules and its queue of actions."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from datetime import timedelta
from typing import Any

import numpy as np

from ._arrays import rows_from
from ._basics import UNSET, Entity, Error, log, nanoseconds, refuse_pickling, resource, whole_number
from ._populations import Population
from ._random import Rng
from ._records import ENTITY, native_type
from ._reports import Receipt, TickReport
from ._running import Run, Wanted, whole_ticks
from ._updates import OpenSet, UpdateSet
from ._world import World, html_table

Path = str | os.PathLike[str]


class Simulation:
    """One run of a model, as `Model.start` returns it. Use it from one thread at a time."""

    def __init__(self, native: Any) -> None:
        self._native = native
        self._streams: dict[tuple[str, int], Rng] = {}

    @property
    def world(self) -> World:
        """A snapshot of the present world, which later ticks do not change."""
        return World(self._native.world())

    def hash(self) -> str:
        """Returns the world's hash, as the `takt` command prints it."""
        return self.world.hash()

    @property
    def metrics(self) -> dict[str, Any]:
        """The model's metrics, measured now."""
        return dict(self._native.metrics())

    @property
    def parameters(self) -> dict[str, Any]:
        """The present parameters. `set_parameters` changes them."""
        return dict(self._native.parameters())

    @property
    def has_ended(self) -> bool:
        """Whether the model's `ends_when` holds."""
        return bool(self._native.has_ended())

    def rng(self, name: str = "") -> Rng:
        """Returns a random stream for a set-up, keyed by the seed, the tick and `name`."""
        key = name, self.world.tick
        if key not in self._streams:
            self._streams = {old: rng for old, rng in self._streams.items() if old[1] == key[1]}
            self._streams[key] = Rng._of(self._native.rng(name))
        return self._streams[key]

    def edit(self, fill: Callable[[UpdateSet], object]) -> Receipt:
        """Commits the updates that `fill` makes as one set, now. Invariants and owners check it."""
        return Receipt(*self._native.edit(lambda handle: fill(OpenSet(handle))))

    def _must_edit(self, fill: Callable[[UpdateSet], object]) -> Receipt:
        receipt = self.edit(fill)
        if not receipt:
            raise Error(f"the edit was rejected: {receipt.reason}\n{receipt.detail}".rstrip())
        return receipt

    def spawn(self, *components: Any, name: str = "") -> Entity:
        """Creates an entity. Raises `Error` if that is rejected."""
        return self._must_edit(lambda updates: updates.spawn(*components, name=name)).spawned[0]

    def destroy(self, entity: Entity) -> None:
        """Destroys an entity. Raises `Error` if that is rejected."""
        self._must_edit(lambda updates: updates.destroy(entity))

    def apply(self, operation: Any) -> Any:
        """Applies an operation, and returns its result. Raises `Error` if it is rejected."""
        return self._must_edit(lambda updates: updates.apply(operation)).result

    def set_resource(self, value: Any) -> None:
        """Creates or replaces a resource. Raises `Error` if that is rejected."""
        exists = self.world.has(resource, type(value))
        self._must_edit(
            lambda updates: (updates.set if exists else updates.insert)(resource, value)
        )

    def set_parameters(self, parameters: Mapping[str, Any] | None = None, /, **values: Any) -> None:
        """Changes parameters, as an edit that a replay records."""
        self._native.set_parameters({**(parameters or {}), **values}, False)

    def load(self, init: Mapping[Any, Any], *, map: Mapping[str, str] | None = None) -> None:
        """Adds the rows of frames, as `Model.start` does with `init`. A bad row loads nothing."""
        if not self._native.is_lent:
            Population(self._native.fork(None), map or {}).load(init)
        Population(self._native, map or {}).load(init)

    def enable(self, system: str, runs: bool = True) -> None:
        """Resumes a system or, with `False`, stops it."""
        self._native.enable(system, runs)

    def submit(self, actor: Any, action: Any = UNSET) -> int:
        """Queues an action, with or without an actor, and returns the index of its receipt."""
        return int(
            self._native.submit(None, actor)
            if action is UNSET
            else self._native.submit(actor, action)
        )

    def submit_each(self, actors: Any, actions: Any) -> None:
        """Queues an action for each entity of an array. The record's fields can be arrays too."""
        count = len(actors)
        self._native.submit_each(
            rows_from(ENTITY, np.asarray(actors), count),
            rows_from(native_type(type(actions)), actions, count),
            count,
        )

    def tick(self, elapsed: float | timedelta | None = None) -> TickReport:
        """Runs every stage once. `elapsed` is in seconds, and by default one fixed step."""
        with whole_ticks(self._native):
            return TickReport(self._native.tick(None if elapsed is None else nanoseconds(elapsed)))

    def run(
        self,
        ticks: int | None = None,
        *,
        at: Mapping[int, Mapping[str, Any]] | None = None,
        metrics: bool = False,
        panels: Any = None,
        events: Any = None,
        rejections: bool = False,
        receipts: bool = False,
        every: int = 1,
        progress: bool | None = None,
    ) -> Run:
        """Runs until the model ends or `ticks` have run: by default 100, if it never ends.

        `at={50: {"tax": 0.1}}` changes parameters just before a tick. The other options say what
        the result keeps: the metrics and the `panels` of some classes for `every` Nth tick, the
        `events` of some classes, the rejections and the receipts. Ctrl-C stops it after a whole
        tick. A progress bar appears after a second, unless `progress` says otherwise.
        """
        for tick, changes in (at or {}).items():
            whole_number("a tick of at", tick, self.world.tick + 1)
            self._native.set_parameters(dict(changes), True)
        ticks = self._native.default_ticks if ticks is None else whole_number("ticks", ticks)
        run = Run(self, Wanted(metrics, panels, events, rejections, receipts, every))
        run._advance(ticks, at or {}, progress)
        if late := [tick for tick in at or {} if tick > self.world.tick]:
            log(False, f"at {min(late)}: the run ended before that tick")
        return run

    def fork(self, seed: int | None = None) -> Simulation:
        """Returns an independent copy, at a cost that does not grow with the world.

        With a `seed`, its random draws differ from now on.
        """
        return Simulation(self._native.fork(None if seed is None else whole_number("seed", seed)))

    def __copy__(self) -> Simulation:
        return self.fork()

    def __deepcopy__(self, memo: Any) -> Simulation:
        return self.fork()

    __reduce__ = refuse_pickling

    def restore(self, world: World) -> None:
        """Continues from an earlier `world`, with no action queued."""
        self._native.restore(world._native())

    def rewind(self, tick: int) -> None:
        """Goes back to the end of a tick. Start the simulation with `history=N` for this."""
        self._native.rewind(whole_number("tick", tick))

    def save(self, path: Path) -> None:
        """Writes the world and the queue to a file, for `Model.resume` or `takt run --resume`."""
        self._native.save(os.fspath(path))

    @contextlib.contextmanager
    def record(self, path: Path, *, full: bool = False) -> Iterator[None]:
        """Writes a replay of what happens within a `with` block.

        With `full`, the replay also holds who wrote what, so that `diff` can name the rule.
        """
        self._native.record(os.fspath(path), full)
        try:
            yield
        finally:
            self._native.stop_recording()

    def __repr__(self) -> str:
        world = self.world
        return f"<Simulation at tick {world.tick}: {world.count()} entities, hash {world.hash()}>"

    def _repr_html_(self) -> str:
        caption = f"{self._native.name} at tick {self.world.tick}"
        return (
            html_table(caption, {**self.parameters, "hash": self.hash()}) + self.world._repr_html_()
        )
