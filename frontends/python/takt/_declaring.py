"""The part of `Model` that declares types and rules."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from inspect import isfunction
from typing import Any, TypeVar, dataclass_transform

from . import _takt
from ._basics import UNSET, Error, as_list, nanoseconds
from ._contexts import Context, Proposal
from ._expressions import Expression, tree_of
from ._libraries import Library
from ._records import Table, caller_scope, declare, is_record, native_type, user_frame
from ._signatures import (
    Plan,
    hints_of,
    in_batches,
    name_of,
    plan_query,
    plan_with_subject,
    source_of,
    with_resources,
)
from ._simulation import Simulation
from ._world import View, World

T = TypeVar("T")

_RULE_OPTIONS = ["name", "before", "after", "reads", "writes"]
_SYSTEM_OPTIONS = [
    *_RULE_OPTIONS,
    "priority",
    "stage",
    "every",
    "offset",
    "when",
    "events",
    "given",
    "owns",
]
_QUERY_OPTIONS = [*_SYSTEM_OPTIONS, "having", "without", "changed", "added", "removed"]
_ALWAYS_LISTS = [
    "before",
    "after",
    "events",
    "given",
    "owns",
    "having",
    "without",
    "changed",
    "added",
    "removed",
]


def decorator(method: Callable[..., None]) -> Callable[..., Any]:
    """Lets a method be used as `@model.rule`, as `@model.rule(options)`, or called directly."""

    @functools.wraps(method)
    def use(self: Any, function: Any = None, /, **options: Any) -> Any:
        if isinstance(function, str):
            function, options = None, {"name": function, **options}
        if function is None:
            return lambda later: use(self, later, **options)
        method(self, function, **options)
        return function

    return use


class Declarations:
    """A model is a list of calls that build the native model, so that it can be pickled."""

    def __init__(self) -> None:
        self._calls: list[tuple[Any, ...]] = []
        self._resources: list[Any] = []
        self._named: dict[Any, tuple[int, Any]] = {}
        self._built: Any = None

    def _declare(self, *call: Any, named: tuple[str, str] | None = None) -> None:
        """A declaration replaces its namesake if it comes from a notebook's cell that runs again.

        Within one script, the two both stand, and the engine refuses two rules of one name.
        """
        if named is None and call[0] in ("system", "query", "rule", "invariant", "owner"):
            named = "rule", call[1][0]
        frame = user_frame()
        cell = frame.f_globals.get("__name__"), frame.f_code
        position, earlier = self._named.get(named, (0, None))
        if not (earlier and earlier[0] == cell[0] and earlier[1] is not cell[1]):
            position = len(self._calls)
        self._calls[slice(position, position + 1)] = [call]
        if named is not None and named[1] != "<lambda>":
            self._named[named] = position, cell if frame.f_locals is frame.f_globals else None
        self._built = None

    def _label(self, function: Any, name: str | None) -> tuple[str, str, int]:
        if name is None and name_of(function) == "<lambda>":
            raise TypeError("a lambda has no name for reports to show: pass name=")
        return name or name_of(function), *source_of(function)

    def _options(self, given: dict[str, Any], known: list[str]) -> dict[str, Any]:
        for key in given:
            if key not in known:
                raise TypeError(f"this rule has no option {key!r}: {_takt.nearest_of(key, known)}")
        options = {key: value for key, value in given.items() if value is not None}
        options.update(
            {
                key: as_list(options.get(key))
                for key in (*_ALWAYS_LISTS, "reads", "writes")
                if key in options or key in _ALWAYS_LISTS
            }
        )
        for key in ("before", "after"):
            options[key] = [
                each if isinstance(each, str) else name_of(each) for each in options[key]
            ]
        if "part_of" in options and not isinstance(options["part_of"], str):
            options["part_of"] = name_of(options["part_of"])
        if "when" in options:
            options["when"] = plan_with_subject(options["when"], "when", self._resources, 0)[0]
        if "offset" in options and "every" not in options:
            raise TypeError("the option offset needs the option every")
        return options

    # Types

    @dataclass_transform(frozen_default=True)
    def record(self, cls: type[T]) -> type[T]:
        """Makes a class an action, an operation, an event or part of another type.

        It becomes a frozen dataclass. A field can be a `bool`, `int`, `float`, `str`, `Decimal`,
        `Entity`, NumPy number, `Enum` or record, or a `list`, `dict` or union of those.
        `Annotated[Decimal, 2]` has two places instead of eight, and `Annotated[list[int], 9]` a
        fixed length.
        """
        self._declare("register", declare(cls, caller_scope()), named=("type", cls.__name__))
        return cls

    @dataclass_transform(frozen_default=True)
    def component(self, cls: type[T]) -> type[T]:
        """Makes a class a row that entities can have. Its fields are as for `record`."""
        return self.record(cls)

    @dataclass_transform(frozen_default=True)
    def resource(self, cls: type[T]) -> type[T]:
        """Makes a class a single value of the world, which starts with the class's defaults."""
        self._resources.append(self.record(cls))
        initial = _defaults_of(cls)
        self._declare(
            "setup",
            lambda native: Simulation(native).set_resource(initial),
            False,
            named=("start", cls.__name__),
        )
        return cls

    @dataclass_transform(frozen_default=True)
    def parameters(self, cls: type[T]) -> type[T]:
        """Makes each field of a class a parameter. Rules take the class like any resource."""
        self._resources.append(self.record(cls))
        self._declare("parameters", _defaults_of(cls), named=("start", cls.__name__))
        return cls

    def table(self, name: str, key: Any, value: Any) -> Any:
        """Declares an ordered map, as in `Stock = town.table("Stock", str, int)`."""
        table = Table(name, key, value)
        native_type(table)
        self._declare("register", table, named=("type", name))
        return table

    def use(self, library: Library, *words: str) -> None:
        """Adds a library's rules. For `takt.ledger`, the words name its goods."""
        if not isinstance(library, Library):
            raise TypeError(f"expected a library such as takt.ledger, but got {library!r}")
        self._declare("use", library._name, list(words), named=("use", library._name))

    def migrate(
        self,
        cls: Any,
        *,
        formerly: Sequence[str] | str = (),
        renamed: Mapping[str, str] | None = None,
        dropped: Sequence[str] | str = (),
    ) -> None:
        """Says how a type differed in older saves: its old name, and fields renamed or dropped."""
        self._declare(
            "migrate",
            cls,
            as_list(formerly),
            dict(renamed or {}),
            as_list(dropped),
            named=("migrate", name_of(cls)),
        )

    def forget(self, name: str) -> None:
        """Lets a save be loaded without the rows of a type that no longer exists."""
        self._declare("forget", name)

    # The schedule

    def stage(self, name: str, *, after: str, each_step: bool = False) -> None:
        """Adds a stage. The built-in ones are "input", "fixed", "update" and "late"."""
        self._declare("stage", name, after, each_step, named=("stage", name))

    def shuffled(self, stage: str = "update") -> None:
        """Validates a stage's sets in a fresh random order of actors, so that none is favoured."""
        self._declare("shuffled", stage)

    def step(self, seconds: float | timedelta) -> None:
        """Sets the length of the fixed step, which is 16 ms by default."""
        self._declare("step", nanoseconds(seconds))

    @decorator
    def system(self, function: Any, **options: Any) -> None:
        """Adds a rule that runs once in its stage, and can take a `Context` and resources.

        The options are `name`, `stage`, `before`, `after`, `priority`, `every`, `offset`, `when`,
        `reads`, `writes`, `owns`, `events` and `given`.
        """
        plan, _ = plan_with_subject(function, "system", self._resources, 0)
        self._declare(
            "system",
            self._label(function, options.get("name")),
            plan,
            self._options(options, _SYSTEM_OPTIONS),
        )

    def _query(self, kind: str, function: Any, options: dict[str, Any]) -> None:
        plan, components = plan_query(function, kind, self._resources)
        known = [*_QUERY_OPTIONS, "receipts" if kind == "agent" else "batches"]
        if options.get("batches") and kind == "each":
            kind, plan = "batch", in_batches(plan, components)
        self._declare(
            "query",
            self._label(function, options.get("name")),
            plan,
            self._options(options, known),
            kind,
            components,
        )

    @decorator
    def each(self, function: Any, **options: Any) -> None:
        """Adds a rule that runs for each entity that has the components which it takes.

        A component annotated as `takt.Edit[Purse]` is the entity's own row to change, and one
        annotated as `Purse | None` is optional. The rule can also take the `Entity`, a `Context`
        and resources. Besides the options of `system`, it has `having`, `without`, `changed`,
        `added` and `removed`. With `batches=True` it runs for up to 512 entities at once, and each
        field is an array.
        """
        self._query("each", function, options)

    @decorator
    def agent(self, function: Any, **options: Any) -> None:
        """Like `each`, but the rule returns an action, a list of actions or `None`."""
        self._query("agent", function, options)

    def _rule(
        self,
        kind: str,
        function: Any,
        options: dict[str, Any],
        plan: Plan | None = None,
        subject: Any = None,
    ) -> None:
        if plan is None:
            plan, found = plan_with_subject(
                function, kind, self._resources, kind in ("translate", "accept", "action", "handle")
            )
            subject = subject or found
        known = [*_RULE_OPTIONS, "part_of", *(["priority"] if kind == "handle" else [])]
        self._declare(
            "rule",
            self._label(function, options.get("name")),
            plan,
            self._options(options, known),
            kind,
            subject,
        )

    @decorator
    def translate(self, function: Any, **options: Any) -> None:
        """Adds a rule that turns an action into updates. It takes an `UpdateSet` and the action,
        and can take the actor and a `Context`, which reads the snapshot."""
        self._rule("translate", function, options)

    @decorator
    def accept(self, function: Any, **options: Any) -> None:
        """Adds a rule that carries out an operation. It takes a `Staged` and the operation, sees
        all earlier sets, and can return a result."""
        self._rule("accept", function, options)

    @decorator
    def action(self, function: Any, **options: Any) -> None:
        """Like `accept`, but the operation can also be submitted as an action."""
        self._rule("action", function, options)

    def allow(self, *operations: Any) -> None:
        """Lets these operations, such as `ledger.Transfer`, be submitted as actions."""
        for operation in operations:
            self._declare(
                "allow", ("", *source_of(None)), operation, named=("allow", name_of(operation))
            )

    @decorator
    def resolve(self, function: Any, **options: Any) -> None:
        """Adds a rule that takes each `Proposal` before it is validated."""
        self._rule("resolve", function, options)

    def resolve_all(self, operation: Any, **options: Any) -> Callable[[T], T]:
        """Adds a rule `f(proposals, ctx)` that gets all sets which hold an operation at once."""

        def add(function: Any) -> Any:
            arity = len(hints_of(function)[0])

            def run(ctx: Context, count: int) -> None:
                function(*([Proposal(ctx._handle + i) for i in range(count)], ctx)[:arity])

            self._rule("resolve_all", function, options, (run, (Context, 0)), operation)
            return function

        return add

    def invariant(self, name: Any, condition: Any = UNSET) -> Any:
        """Adds a condition that every entity's rows must meet. Its name is the reason to reject.

        `invariant("no debt", Purse.coins >= 0)` is checked without calling Python. As a decorator,
        it takes a function of components that returns whether they are sound.
        """
        if condition is UNSET and isinstance(name, str):
            return functools.partial(self.invariant, name)
        name, condition = (None, name) if condition is UNSET else (name, condition)
        if isinstance(condition, Expression):
            components: list[Any] = []
            self._declare(
                "invariant",
                (name or repr(condition), *source_of(None)),
                components,
                tree_of(condition, components),
                True,
            )
            return condition
        plan, (edited, read, *optional) = plan_query(condition, "invariant", ())
        if edited or any(optional) or not read:
            raise TypeError(
                f"invariant {name_of(condition)} must take one or more plain components"
            )
        self._declare("invariant", self._label(condition, name), read, plan, False)
        return condition

    @decorator
    def constraint(self, function: Any, **options: Any) -> None:
        """Adds a rule that takes a `Check` after each set, and can return `False` to reject it."""
        self._rule("constraint", function, options)

    @decorator
    def handle(self, function: Any, **options: Any) -> None:
        """Adds a rule that takes an event and a `Context`, and can propose in the same stage."""
        self._rule("handle", function, options)

    @decorator
    def provide(self, function: Any, **options: Any) -> None:
        """Adds a rule that computes the record for `Context.given`, as its annotation names it."""
        result = hints_of(function)[1]
        if not is_record(result):
            raise TypeError(f"provider {name_of(function)} must be annotated to return a record")
        self._rule("provide", function, options, subject=result)

    def view(self, function: Callable[..., Any]) -> View:
        """Declares a derived view: a function of a `World`, annotated with the type it returns."""
        if (result := hints_of(function)[1]) is None:
            raise TypeError(
                f"view {name_of(function)} must be annotated with the type that it returns"
            )
        view = View(result, plan_with_subject(function, "view", self._resources, 0)[0])
        self._declare("depends_on", view)
        return view

    def owner(self, name: str, *owned: Any, gate: Callable[..., bool] | None = None) -> None:
        """Lets only the rules that are `part_of=name` change these components or tables.

        Anybody may still create or remove a row if `gate(row, creates, place, ctx)` is true.
        """
        plan = None if gate is None else (gate, (0, 1, 2, Context)[: len(hints_of(gate)[0])])
        self._declare("owner", (name, *source_of(gate)), list(owned), plan)

    def merge(self, target: Any, function: Callable[[Any, Any, Any], Any] | None = None) -> None:
        """Merges two writes by `function(snapshot, staged, proposed)`, or keeps the last."""
        self._declare(
            "merge",
            ("", *source_of(function)),
            target,
            function and (function, (0, 1, 2)),
            named=("merge", name_of(target)),
        )

    # The model as a whole

    @decorator
    def setup(self, function: Any) -> None:
        """Adds a function that builds the first world, from the `Simulation` and resources."""
        call = with_resources(function, 1)
        self._declare(
            "setup",
            lambda native: call(Simulation(native)),
            False,
            named=("hook", name_of(function)),
        )

    @decorator
    def population(self, function: Any) -> None:
        """Like `setup`, but it runs afterwards, and not if the start is given `init`."""
        call = with_resources(function, 1)
        self._declare(
            "setup",
            lambda native: call(Simulation(native)),
            True,
            named=("hook", name_of(function)),
        )

    @decorator
    def on_new_name(self, function: Any) -> None:
        """Sets a function `f(sim, name)` that spawns an entity which an input names."""
        call = with_resources(function, 2)
        self._declare("on_new_name", lambda native, name: call(Simulation(native), name))

    @decorator
    def metric(
        self, function: Any, name: str | None = None, unit: str = "", meaning: str | None = None
    ) -> None:
        """Adds a measure for runs and sweeps to report. It takes the `World`, then resources.

        Reports show its `unit` and its `meaning`, which by default is the function's docstring.
        """
        call = with_resources(function, 1)
        name = self._label(function, name)[0]
        if meaning is None:
            meaning = " ".join((function.__doc__ or "").split()) if isfunction(function) else ""
        measure = (name, lambda native: call(World(native)), unit, meaning)
        self._declare("metric", *measure, named=("metric", name))

    @decorator
    def ends_when(self, function: Any) -> None:
        """Ends a run once this function of the `World` is true."""
        call = with_resources(function, 1)
        self._declare(
            "ends_when", lambda native: call(World(native)), named=("hook", name_of(function))
        )

    @decorator
    def check(self, function: Any) -> None:
        """Adds a function that takes a dict of the parameters, and raises to refuse them."""
        self._declare("check", function, named=("hook", name_of(function)))


def _defaults_of(cls: Any) -> Any:
    try:
        return cls()
    except TypeError as error:
        raise Error(f"each field of {cls.__name__} needs a default: {error}") from None
