"""Runs many ticks, with progress and Ctrl-C, and gathers what they report into frames."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _takt
from ._arrays import object_array
from ._basics import Error, as_list, whole_number
from ._frames import TEXT, WHOLE, Rows, rows_in, stacked
from ._records import ENTITY, native_type
from ._reports import Explanation
from ._takt import Type
from ._world import World, html_table

if TYPE_CHECKING:
    import pandas as pd

    from ._simulation import Simulation


@contextlib.contextmanager
def whole_ticks(sim: Any) -> Iterator[None]:
    """Holds back a first Ctrl-C, which would otherwise be raised within a Python rule."""
    if not (
        sim.calls_python
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    ):
        yield
        return
    received = []

    def note(number: int, _: Any) -> None:
        received.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if received:
        raise KeyboardInterrupt


@contextlib.contextmanager
def progress_bar(
    total: int | None, unit: str, shown: bool | None
) -> Iterator[Callable[[int], Any]]:
    """Yields a function that advances a bar, which by default appears only if the work is long."""
    bar = None
    start = time.monotonic()
    done = 0

    def advance(steps: int) -> None:
        nonlocal bar, done
        done += steps
        if bar is not None:
            bar.update(steps)
        elif shown or (shown is None and time.monotonic() > start + 1):
            from tqdm.auto import tqdm

            is_notebook = "ipykernel" in sys.modules
            bar = tqdm(
                total=total,
                initial=done,
                unit=unit,
                leave=False,
                disable=False if shown or is_notebook else None,
            )

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


@dataclass
class Wanted:
    """What a run keeps."""

    metrics: bool
    panels: Any
    events: Any
    rejections: bool
    receipts: bool
    every: int


class Run:
    """The result of running many ticks. Its frames exist only if the run was asked to keep them."""

    def __init__(self, sim: Simulation, wanted: Wanted) -> None:
        self.sim = sim
        """The simulation, which can go on."""
        self._wanted = wanted
        self._every = whole_number("every", wanted.every, 1)
        self._events = as_list(wanted.events)
        self._panels: dict[Any, list[tuple[int, Rows]]] = {
            each: [] for each in as_list(wanted.panels)
        }
        self._collector = _takt.Collector(
            sim._native,
            wanted.rejections,
            wanted.receipts,
            self._every if wanted.metrics else 0,
            [native_type(each) for each in self._events],
        )
        self._first_tick: int = self._collector.tick

    def _advance(
        self, ticks: int | None, shocks: Mapping[int, Mapping[str, Any]], progress: bool | None
    ) -> None:
        collector = self._collector
        last = 2**64 - 1 if ticks is None else self._first_tick + ticks
        self._sample()
        with progress_bar(ticks, "tick", progress) as advance:
            goes_on = True
            while goes_on and (before := collector.tick) < last:
                if before + 1 in shocks:
                    self.sim.set_parameters(shocks[before + 1])
                stops = [last, *(tick - 1 for tick in shocks if tick - 1 > before)]
                stops += [before + self._every - before % self._every] if self._panels else []
                with whole_ticks(self.sim._native):
                    goes_on = collector.advance(min(stops))
                if collector.tick != before and collector.tick % self._every == 0:
                    self._sample()
                advance(collector.tick - before)

    def _sample(self) -> None:
        for target, samples in self._panels.items():
            samples.append(
                (self._collector.tick, rows_in(self.sim._native.world(), native_type(target), True))
            )

    @property
    def ticks(self) -> int:
        """The number of ticks that were run."""
        return int(self._collector.tick - self._first_tick)

    @property
    def accepted(self) -> int:
        """The number of update sets that were accepted."""
        return int(self._collector.accepted)

    @property
    def rejected(self) -> int:
        """The number of sets and rewrites that were rejected."""
        return int(self._collector.rejected)

    def arrow(self, what: Any) -> Rows:
        """Returns "metrics", "rejections", "receipts", "failures", or the panel or the events of a
        class, for Polars, PyArrow or DuckDB."""
        if what in self._panels:
            return stacked(self._panels[what])
        rows = Rows("tick" if what == "metrics" else None)
        if what in self._events:
            ticks, actors, values = self._collector.events(self._events.index(what))
            rows._add("tick", WHOLE, ticks)
            rows._add("actor", ENTITY, actors)
            rows._add_fields(values, what.__name__)
        elif what not in ("metrics", "rejections", "receipts", "failures"):
            raise Error(f"this run has not kept {what!r}: list it in panels or events")
        elif not getattr(self._wanted, what, True):
            raise Error(f"this run has not kept its {what}: run it with {what}=True")
        elif what == "metrics":
            ticks, columns = self._collector.metrics()
            rows._add("tick", WHOLE, ticks)
            for name, column in columns.items():
                rows._add(name, None, column)
        else:
            self._add_explanations(rows, what)
        return rows

    def _add_explanations(self, rows: Rows, what: str) -> None:
        ticks, actors, kinds, distinct = self._collector.explanations(what)
        rows._add("tick", WHOLE, ticks)
        rows._add("actor", ENTITY, actors)
        if what == "receipts":
            rows._add(
                "accepted",
                Type.scalar("bool"),
                np.array([each[0] == "none" for each in distinct], bool)[kinds],
            )
        for position, field in enumerate(fields(Explanation)[:-1]):
            rows._add(field.name, TEXT, object_array([each[position] for each in distinct])[kinds])

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """The model's metrics, indexed by tick, from the tick before the first that was run."""
        return self.arrow("metrics").to_pandas()

    @cached_property
    def rejections(self) -> pd.DataFrame:
        """Each rejected set, with its tick, its actor and the fields of an `Explanation`."""
        return self.arrow("rejections").to_pandas()

    @cached_property
    def receipts(self) -> pd.DataFrame:
        """What came of each submitted action, in order."""
        return self.arrow("receipts").to_pandas()

    @cached_property
    def failures(self) -> pd.DataFrame:
        """Each exception in a rule or a metric. The column `detail` has the traceback."""
        return self.arrow("failures").to_pandas()

    @cached_property
    def panels(self) -> dict[Any, pd.DataFrame]:
        """For each class in `panels`, its rows at the start and after each tick."""
        return {target: self.arrow(target).to_pandas() for target in self._panels}

    @cached_property
    def events(self) -> dict[Any, pd.DataFrame]:
        """For each class in `events`, every such event."""
        return {cls: self.arrow(cls).to_pandas() for cls in self._events}

    @property
    def world(self) -> World:
        """The simulation's present world."""
        return self.sim.world

    def _summary(self) -> dict[str, int]:
        return {
            "ticks": self.ticks,
            "accepted": self.accepted,
            "rejected": self.rejected,
            "failures": self._collector.failed,
        }

    def __repr__(self) -> str:
        return f"<Run: {', '.join(f'{count} {name}' for name, count in self._summary().items())}>"

    def _repr_html_(self) -> str:
        return html_table("Run", self._summary())
