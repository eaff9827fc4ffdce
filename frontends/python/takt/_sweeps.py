"""Spreads the runs of a sweep over threads, processes or an executor, and reads the results."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import pickle
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _pickling, _takt
from ._basics import Error, as_list, log, whole_number
from ._options import parameter_type, parameter_types, text_of
from ._populations import columns_of, is_path
from ._records import native_type
from ._running import Wanted, progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from ._model import Model


def _design_options(model: Model, design: Any, names: list[str] | None) -> dict[str, Any]:
    if is_path(design):
        return {"design_file": os.fspath(design)}
    if names is not None:
        points = np.asarray(design)
        if points.ndim != 2 or points.shape[1] != len(names):
            raise ValueError(
                f"the design needs a column for each of the {len(names)} "
                f"names, but its shape is {points.shape}"
            )
        design = dict(zip(names, points.T))
    elif isinstance(design, (np.ndarray, list)):
        raise TypeError(
            'an array as a design needs the parameter of each column, as in names=problem["names"]'
        )

    def cell(name: str, value: Any) -> bytes:
        is_sampled = (
            isinstance(value, (float, np.floating)) and parameter_type(model, name).kind[0] in "iud"
        )
        return repr(float(value)).encode() if is_sampled else text_of(model, name, value)

    columns = columns_of(design)
    if not columns:
        raise ValueError("the design has no columns")
    return {
        "design": [
            (name, [cell(name, value) for value in np.asarray(column)])
            for name, column in columns.items()
        ]
    }


def _values_to_try(model: Model, name: str, values: Any) -> list[bytes]:
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        raise TypeError(
            f"vary needs a list of values for {name!r}: to fix one value, use parameters="
        )
    if (kind := parameter_type(model, name)).kind == "decimal":
        values = [
            f"{value:.{kind.places}f}" if isinstance(value, float) else value for value in values
        ]
    return [text_of(model, name, value) for value in values]


@functools.lru_cache(maxsize=1)
def _sweep_in_worker(pickled: bytes) -> Any:
    model, options, name = pickle.loads(pickled)
    sweep = _takt.Sweep(model._native(), options)
    if sweep.name() != name:
        raise Error("a worker's build of Takt, or its copy of an input file, is not the leader's")
    return sweep


def _run_in_worker(pickled: bytes, numbers: list[int]) -> list[bytes]:
    return [_sweep_in_worker(pickled).run(number) for number in numbers]


class Plan:
    """One sweep, from its options to its frame."""

    def __init__(
        self,
        model: Model,
        options: dict[str, Any],
        vary: Mapping[str, Any],
        design: Any,
        names: list[str] | None,
        seeds: int,
        start: Any,
        wanted: Wanted,
    ) -> None:
        self._model, self._wanted = model, wanted
        self._options = {
            **options,
            **({} if design is None else _design_options(model, design, names)),
            "variations": [
                (name, _values_to_try(model, name, values)) for name, values in vary.items()
            ],
            "seeds": whole_number("seeds", seeds, 1),
            "every": whole_number("every", wanted.every, 1),
            "from": None if start is None else os.fspath(start),
        }

    def run(
        self,
        out: Any,
        workers: int | None,
        executor: Executor | None,
        mpi: bool,
        progress: bool | None,
    ) -> pd.DataFrame:
        from ._sweep_frames import SweepFrame, read_results

        if executor is not None and mpi:
            raise TypeError("a sweep runs on an executor or on MPI, but not on both")
        with contextlib.ExitStack() as stack:
            path = Path(
                out
                if out is not None
                else stack.enter_context(tempfile.TemporaryDirectory()) + "/runs.csv"
            ).absolute()
            self._options["program"] = _pickling.fingerprint(self._model)
            self._name_files(path)
            if mpi and not self._run_on_ranks(workers, progress):
                return SweepFrame()
            if not mpi:
                self._run_on_executor(workers, executor, progress)
            frame = read_results(self._options, parameter_types(self._model), self._wanted)
        if len(failed := frame["error"][frame["error"] != ""]):
            log(True, f"{len(failed)} of {len(frame)} runs failed. The first: {failed.iloc[0]}")
        return frame

    def _name_files(self, out: Path) -> None:
        def beside(part: str) -> str:
            return str(out.with_name(f"{out.stem}.{part}.csv"))

        self._options.update(
            out=str(out), metrics=beside("metrics") if self._wanted.metrics else None
        )
        for kind in ("panels", "events"):
            names = [native_type(each).name for each in as_list(getattr(self._wanted, kind))]
            self._options[kind] = [(name, beside(name)) for name in names]

    def _run_on_ranks(self, workers: int | None, progress: bool | None) -> bool:
        options = {**self._options, "threads": workers or self._options["threads"]}
        with progress_bar(None, "run", progress) as advance:
            return bool(
                _takt.sweep_on_ranks(self._model._native(), options, lambda done, runs: advance(1))
            )

    def _run_on_executor(
        self, workers: int | None, executor: Executor | None, progress: bool | None
    ) -> None:
        sweep = _takt.Sweep(self._model._native(), self._options)
        numbers = sweep.open()
        try:
            count = (
                len(os.sched_getaffinity(0))
                if workers is None
                else whole_number("workers", workers, 1)
            )
            with (
                self._submitter(sweep, min(count, len(numbers)), executor) as submit,
                progress_bar(len(numbers), "run", progress) as advance,
            ):
                # Runs go in groups only when there are so many that sending each would cost more.
                size = min(len(numbers) // (64 * count) + 1, 64)
                groups = (
                    numbers[slice(first, first + size)] for first in range(0, len(numbers), size)
                )
                _drain(
                    groups,
                    submit,
                    4096 if executor else 2 * count,
                    lambda number, result: (sweep.add(number, result), advance(1)),
                )
        finally:
            sweep.finish()

    @contextlib.contextmanager
    def _submitter(
        self, sweep: Any, workers: int, executor: Executor | None
    ) -> Iterator[Callable[[list[int]], Future[Any]]]:
        if executor is None and (workers <= 1 or not self._model._native().calls_python):
            with ThreadPoolExecutor(max(workers, 1)) as threads:
                try:
                    yield lambda group: threads.submit(
                        lambda: [sweep.run(number) for number in group]
                    )
                finally:
                    sweep.stop()
            return
        pickled = pickle.dumps((self._model, self._options, sweep.name()))
        if executor is not None:
            yield functools.partial(executor.submit, _run_in_worker, pickled)
            return
        # Unlike the standard library's, these processes do not run the user's script again.
        from joblib.externals.loky import ProcessPoolExecutor

        processes = ProcessPoolExecutor(workers, initializer=_ignore_interrupts)
        try:
            yield functools.partial(processes.submit, _run_in_worker, pickled)
        finally:
            processes.shutdown(kill_workers=True)


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _drain(
    groups: Iterator[list[int]],
    submit: Callable[[list[int]], Future[Any]],
    most: int,
    take: Callable[[int, bytes], Any],
) -> None:
    """Keeps at most `most` groups submitted, and passes on each result as it comes."""
    running: dict[Future[Any], list[int]] = {}
    try:
        while True:
            running.update(
                (submit(group), group) for group in itertools.islice(groups, most - len(running))
            )
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                for number, result in zip(running.pop(future), future.result()):
                    take(number, result)
    finally:
        for future in running:
            future.cancel()
