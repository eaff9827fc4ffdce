"""Models: loading them, and starting, running and checking them."""

from __future__ import annotations

import functools
import os
import types
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from . import _pickling, _sweeps, _takt
from ._basics import Error, as_dict, in_python_words, log, resource, whole_number
from ._declaring_games import GameDeclarations
from ._match import Match
from ._options import Options, file_options
from ._populations import Population, is_path
from ._records import class_of, native_type
from ._reports import Comparison, Explanation, Write
from ._running import Run, Wanted
from ._simulation import Path, Simulation
from ._world import html_table

if TYPE_CHECKING:
    import pandas as pd

Origin = str | tuple[tuple[str, bytes], ...]
"""A bundled model's name, or the files of a Lua model."""

_TYPE_ARGUMENTS = {
    "register": 1,
    "migrate": 1,
    "announces": 1,
    "words": 1,
    "bookkeeping": 1,
    "list_actions": 1,
    "library_rule": 3,
}


@functools.cache
def loaded(origin: Origin) -> Any:
    """Builds a model once in each process, so that its types always have the same classes."""
    return (
        _takt.load_bundled(origin) if isinstance(origin, str) else _takt.load_sources(list(origin))
    )


class Model(GameDeclarations):
    """Types, rules, parameters and metrics, from which any number of simulations can start.

    town = takt.Model("town")

    @town.component
    class Purse:
        coins: int
    """

    def __init__(self, name: str, summary: str = "") -> None:
        super().__init__()
        self.name = name
        self.summary = summary
        self._origin: Origin | None = None

    def _native(self) -> Any:
        if self._built is None:
            built = (
                _takt.Model(self.name, self.summary)
                if self._origin is None
                else loaded(self._origin).extended()
            )
            for method, *arguments in filter(None, self._calls):
                if method in _TYPE_ARGUMENTS:
                    arguments[_TYPE_ARGUMENTS[method] - 1] = native_type(
                        arguments[_TYPE_ARGUMENTS[method] - 1]
                    )
                getattr(built, method)(*arguments)
            built.finish()
            self._built = built
        return self._built

    def remove(self, name: str) -> None:
        """Removes a rule, even of a loaded model, or a metric or a set-up that Python added."""
        for kind in "metric", "hook":
            if (kind, name) in self._named:
                self._calls[self._named.pop((kind, name))[0]], self._built = (), None
                return
        self._declare("remove", name)
        try:
            self._native()
        except Error:
            self._calls.pop()
            raise
        self._named.pop(("rule", name), None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._origin, _pickling.dumps(self))

    def _with_population(self, init: Mapping[Any, Any], mapping: Mapping[str, str]) -> Model:
        model = Model(self.name)
        vars(model).update(vars(self), _calls=list(self._calls))
        model._declare("replace_population", functools.partial(_load_frames, init, mapping))
        return model

    @property
    def types(self) -> Any:
        """The model's classes and tables by name, as in `takt.load("wealth").types.Purse`."""
        return types.SimpleNamespace(
            **{
                each.name: class_of(each)
                for each in self._native().types()
                if each.kind in ("record", "table") and each.name.isidentifier()
            }
        )

    @property
    def defaults(self) -> dict[str, Any]:
        """The parameters, with their default values."""
        return dict(self._native().defaults())

    def start(
        self,
        parameters: Mapping[str, Any] | None = None,
        *,
        seed: int = 0,
        init: Mapping[Any, Any] | None = None,
        map: Mapping[str, str] | None = None,
        history: int = 0,
        threads: int | None = None,
        on_failure: str = "isolate",
        check_determinism: bool = False,
    ) -> Simulation:
        """Sets up a simulation.

        `init` replaces the model's population: it maps a component, a tuple of components, a table
        or an operation to a data frame with a column for each field. `map` reads a field from a
        column of another name. `history` is how many ticks `rewind` can go back. With
        `on_failure="stop"`, a rule that raises undoes its tick and raises `Error`.
        """
        options = _run_options(seed, threads, on_failure, check_determinism)
        if init and any(is_path(source) for source in init.values()):
            raise TypeError("start takes frames: to load files, use run(0, init=...).sim")
        native = _takt.set_up(self._native(), options, as_dict(parameters), not init)
        if init:
            Population(native, map or {}).load(init)
        native.keep_history(whole_number("history", history))
        return Simulation(native)

    def resume(
        self,
        path: Path,
        *,
        tick: int | None = None,
        history: int = 0,
        threads: int | None = None,
        on_failure: str = "isolate",
    ) -> Simulation:
        """Continues from a save, or from a replay after `tick`, by default its last."""
        native = _takt.resume(
            self._native(), _run_options(0, threads, on_failure, False), os.fspath(path), tick
        )
        native.keep_history(whole_number("history", history))
        return Simulation(native)

    def run(
        self,
        ticks: int | None = None,
        parameters: Mapping[str, Any] | None = None,
        *,
        seed: int = 0,
        init: Mapping[Any, Any] | None = None,
        inputs: Path | None = None,
        map: Mapping[str, str] | None = None,
        batch_by: str | None = None,
        at: Mapping[int, Mapping[str, Any]] | None = None,
        record: Path | None = None,
        save: Path | None = None,
        metrics: bool = False,
        panels: Any = None,
        events: Any = None,
        rejections: bool = False,
        receipts: bool = False,
        every: int = 1,
        progress: bool | None = None,
    ) -> Run:
        """Starts a simulation and runs it, as `takt run` does.

        `inputs` is a CSV or JSON Lines file of actions, and `init` can hold files too. The other
        options are those of `start`, `Simulation.run` and the command.
        """
        model, options = file_options(
            self, Options(ticks, parameters, init, None if inputs else map, at)
        )
        paths = {"inputs": inputs, "record": record, "save": save}
        options.update({key: os.fspath(path) for key, path in paths.items() if path is not None})
        options.update(
            seed=whole_number("seed", seed), mapping=list((map or {}).items()), batch_by=batch_by
        )
        native = _takt.open_run(model._native(), options)
        try:
            run = Run(
                Simulation(native), Wanted(metrics, panels, events, rejections, receipts, every)
            )
            run._advance(ticks, {}, progress)
        except BaseException as error:
            _takt.finish_run(native, False, not isinstance(error, Exception))
            raise
        _takt.finish_run(native, True, True)
        return run

    def sweep(
        self,
        vary: Mapping[str, Any] | None = None,
        *,
        design: Any = None,
        names: list[str] | None = None,
        parameters: Mapping[str, Any] | None = None,
        seeds: int = 1,
        ticks: int | None = None,
        init: Mapping[Any, Any] | None = None,
        map: Mapping[str, str] | None = None,
        start: Path | None = None,
        at: Mapping[int, Mapping[str, Any]] | None = None,
        metrics: bool = False,
        panels: Any = None,
        events: Any = None,
        every: int = 1,
        out: Path | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
        mpi: bool = False,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Runs each point with seeds 0 to `seeds` - 1, and returns a row for each run.

        The points are the rows of `design`, times every combination of the values in `vary`. A
        design is a frame, a CSV file, or an array whose columns are `names`. `parameters` holds
        for all runs, and `start` is a save that they all continue from.

        With `metrics`, `panels` or `events`, the frame also has attributes of those names, which
        hold the rows of every run and tick, from tick 0. With `out`, the results are also kept in
        that CSV file and beside it, and a sweep that was stopped resumes from them.

        The runs go to `workers` threads or, if the model has Python rules, processes. Otherwise
        give any `concurrent.futures` executor, or start the script under `mpirun` with `mpi=True`.
        """
        model, options = file_options(self, Options(ticks, parameters, init, map, at))
        plan = _sweeps.Plan(
            model,
            options,
            vary or {},
            design,
            names,
            seeds,
            start,
            Wanted(metrics, panels, events, False, False, every),
        )
        return plan.run(out, workers, executor, mpi, progress)

    def match(self, parameters: Mapping[str, Any] | None = None, *, seed: int = 0) -> Match:
        """Starts a game, to be played one action at a time."""
        return Match(self.start(parameters, seed=seed))

    def playtest(
        self, parameters: Mapping[str, Any] | None = None, *, matches: int = 20, seed: int = 0
    ) -> list[str]:
        """Plays random matches, as `takt playtest` does, and returns the problems that it finds."""
        problems, warnings = _takt.playtest(self._native(), matches, seed, as_dict(parameters))
        for warning in warnings:
            log(False, warning)
        return [in_python_words(problem) for problem in problems]

    def verify(self, replay: Path) -> Comparison:
        """Runs a replay again under these rules, and finds the first tick that differs."""
        return Comparison(_takt.verify(self._native(), os.fspath(replay)))

    def why(
        self,
        replay: Path,
        place: Any,
        target: Any,
        *,
        tick: int | None = None,
        limit: int | None = None,
    ) -> list[Write]:
        """Lists the writes that made a value what it is after `tick`, newest first.

        `place` is an entity or its name, `takt.resource`, or a table's key. `target` is a class,
        one of its fields, or a path such as "Purse.coins".
        """
        tick, limit = (
            None if given is None else whole_number(name, given)
            for name, given in (("tick", tick), ("limit", limit))
        )
        row = "resource" if place is resource else place
        found = _takt.why(self._native(), os.fspath(replay), row, target, tick, limit)
        return [Write(*fields) for fields in found]

    def diff(self, first: Path, second: Path) -> Comparison:
        """Compares two saves or replays, and can run ticks again to find the fields that differ."""
        return Comparison(_takt.diff(self._native(), os.fspath(first), os.fspath(second)))

    def check_determinism(
        self, ticks: int = 10, parameters: Mapping[str, Any] | None = None, **options: Any
    ) -> list[Explanation]:
        """Runs the set-up and each tick twice, and returns the rules that behaved differently.

        That finds a rule which uses `random`, the clock, or a global that it changes. The options
        are those of `start`.
        """
        sim = self.start(parameters, check_determinism=True, **options)
        if self.start(parameters, **options).hash() != sim.hash():
            return [
                Explanation(
                    "nondeterministic",
                    "the set-up built another world when it was run again",
                    "set-up",
                    "",
                    "",
                    "",
                    "host",
                    None,
                )
            ]
        for _ in range(ticks):
            if sim.has_ended:
                break
            if found := [each for each in sim.tick().failures if each.code == "nondeterministic"]:
                return found
        return []

    def __repr__(self) -> str:
        parameters = ", ".join(f"{name}={value}" for name, value in self.defaults.items())
        return f"<Model {self.name}({parameters})>"

    def _repr_html_(self) -> str:
        native = self._native()
        cells = {name: f"{value}  {native.help_of(name)}" for name, value in self.defaults.items()}
        cells |= {
            "metrics": ", ".join(native.metric_names),
            "actions": ", ".join(each.name for each in native.actions()),
        }
        return html_table(f"{self.name}. {self.summary}", cells)


def _load_frames(init: Mapping[Any, Any], mapping: Mapping[str, str], native: Any) -> None:
    Population(native, mapping).load(init)


def _run_options(seed: int, threads: int | None, on_failure: str, checks: bool) -> dict[str, Any]:
    if on_failure not in ("isolate", "stop"):
        raise ValueError(f'on_failure must be "isolate" or "stop", not {on_failure!r}')
    return {
        "seed": whole_number("seed", seed),
        "threads": None if threads is None else whole_number("threads", threads),
        "stops": on_failure == "stop",
        "check_determinism": checks,
    }


def _unpickled(origin: Origin | None, pickled: bytes) -> Model:
    model = Model.__new__(Model)
    vars(model).update(
        _pickling.loads(pickled, model, [] if origin is None else loaded(origin).types())
    )
    return model


def _from_origin(origin: Origin) -> Model:
    native = loaded(origin)
    model = Model(native.name, native.summary)
    model._origin = origin
    model._resources += [class_of(each) for each in native.parameter_types()]
    return model


def load(name: Path) -> Model:
    """Returns a bundled model by name, or the model of a Lua file. You can add rules to it."""
    path = os.fspath(name)
    return _from_origin(
        tuple(_takt.load_file(path).sources()) if path.lower().endswith(".lua") else path
    )


def models() -> list[str]:
    """Lists the bundled models."""
    return list(_takt.bundled())


def _maker_of(path: Path) -> Model | None:
    name, files = _takt.origin_of(os.fspath(path))
    return _from_origin(tuple(files) or name) if files or name in models() else None


def require_maker_of(replay: Path, remedy: str) -> Model:
    if (model := _maker_of(replay)) is None:
        raise Error(f"{os.fspath(replay)} is not of a bundled or Lua model: {remedy}")
    return model


def verify(replay: Path) -> Comparison:
    """Verifies the replay of a bundled or Lua model. For Python rules, use `Model.verify`."""
    return require_maker_of(replay, "call verify on its model").verify(replay)


def why(
    replay: Path, place: Any, target: Any, *, tick: int | None = None, limit: int | None = None
) -> list[Write]:
    """Does what `Model.why` does, for the replay of a bundled or Lua model."""
    model = require_maker_of(replay, "call why on its model")
    return model.why(replay, place, target, tick=tick, limit=limit)


def diff(first: Path, second: Path) -> Comparison:
    """Compares two saves or replays, as `takt diff` does."""
    model = _maker_of(first)
    return (
        Comparison(_takt.diff(None, os.fspath(first), os.fspath(second)))
        if model is None
        else model.diff(first, second)
    )
