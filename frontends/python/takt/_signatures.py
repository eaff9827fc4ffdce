"""Works out, from a rule's annotations, what to pass to each of its parameters."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Collection
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any

from ._arrays import read, write
from ._basics import Entity
from ._contexts import Check, Context, Proposal, Staged
from ._records import caller_scope, is_record, user_frame
from ._updates import OpenSet, UpdateSet
from ._world import Reader, World

Plan = tuple[Callable[..., Any], tuple[Any, ...]]
"""A function and a step for each parameter, as the native `Callback` reads them."""

ENTITY_STEP = -1

_BY_NAME = {"ctx": Context, "world": World, "staged": Staged, "check": Check, "updates": UpdateSet}

_GIVEN: dict[str, list[Any]] = {
    "translate": [UpdateSet, Context],
    "accept": [Staged, Context, UpdateSet],
    "action": [Staged, Context, UpdateSet],
    "resolve": [Proposal, Context],
    "constraint": [Check, Context],
    "invariant": [],
    "view": [World],
}
"""The objects that each kind of rule can take, where that is not just a `Context`."""


@dataclass
class Row:
    """A parameter that takes a record."""

    cls: Any
    is_edited: bool
    is_optional: bool


def _unwrapped(hint: Any) -> tuple[Any, bool, bool]:
    is_edited = is_optional = False
    while typing.get_origin(hint) in (Annotated, typing.Union, UnionType):
        arguments = typing.get_args(hint)
        if typing.get_origin(hint) is not Annotated and (
            len(arguments) != 2 or NoneType not in arguments
        ):
            break
        is_edited, is_optional = (
            is_edited or "edit" in arguments[1:],
            is_optional or NoneType in arguments,
        )
        hint = arguments[0] if arguments[0] is not NoneType else arguments[1]
    return hint, is_edited, is_optional


def hints_of(function: Any) -> tuple[list[tuple[str, Any]], Any]:
    """Returns the names and annotations of the parameters to fill, and the result's annotation."""
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"expected a function, but got {function!r}")
    signature = inspect.signature(function, locals=caller_scope(), eval_str=True)
    empty = inspect.Parameter.empty
    parameters = [
        (name, None if each.annotation is empty else each.annotation)
        for name, each in signature.parameters.items()
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        and (each.default is empty or is_record(_unwrapped(each.annotation)[0]))
    ]
    return parameters, None if signature.return_annotation is empty else signature.return_annotation


def steps_for(function: Any, kind: str, resources: Collection[Any]) -> list[Any]:
    """Returns a step for each parameter, or a `Row` for the caller to place."""
    if inspect.iscoroutinefunction(function) or (
        kind != "agent" and inspect.isgeneratorfunction(function)
    ):
        raise TypeError(
            f"{name_of(function)} cannot run: only an agent can yield, and none can be async"
        )
    allowed = _GIVEN.get(kind, [Context])
    steps: list[Any] = []
    for name, annotation in hints_of(function)[0]:
        hint, is_edited, is_optional = _unwrapped(annotation or _BY_NAME.get(name))
        if hint is Entity:
            steps.append(ENTITY_STEP)
        elif is_record(hint) and hint in resources and not is_edited:
            steps.append([hint])
        elif is_record(hint) and hint not in resources:
            steps.append(Row(hint, is_edited, is_optional))
        elif hint in allowed or (hint is Reader and allowed):
            steps.append(OpenSet if hint is UpdateSet else hint)
        else:
            choices = "".join(f"takt.{each.__name__}, " for each in allowed)
            cause = (
                "a resource can be changed only by an update"
                if is_record(hint)
                else f"annotate it with {choices}takt.Entity, a record or a resource"
            )
            raise TypeError(f"parameter {name!r} of {name_of(function)}: {cause}")
    return steps


def name_of(function: Any) -> str:
    return str(
        getattr(function, "__name__", None)
        or getattr(getattr(function, "func", None), "__name__", type(function).__name__)
    )


def source_of(function: Any) -> tuple[str, int]:
    """Returns the file and the line of a function or, failing that, of the user's declaration."""
    if code := getattr(inspect.unwrap(function), "__code__", None):
        return code.co_filename, code.co_firstlineno
    frame = user_frame()
    return frame.f_code.co_filename, frame.f_lineno


def plan_with_subject(
    function: Any, kind: str, resources: Collection[Any], subjects: int
) -> tuple[Plan, Any]:
    """Plans a rule that takes no record or exactly one, and returns that record's class."""
    steps = steps_for(function, kind, resources)
    rows = [step for step in steps if isinstance(step, Row)]
    if len(rows) != subjects or any(row.is_edited for row in rows):
        wanted = (
            "exactly one record, which says what it is called for"
            if subjects
            else "no component: declare a rule for each entity with each"
        )
        raise TypeError(f"{name_of(function)} must take {wanted}")
    return (function, tuple(0 if isinstance(step, Row) else step for step in steps)), rows[
        0
    ].cls if rows else None


def plan_query(
    function: Any, kind: str, resources: Collection[Any]
) -> tuple[Plan, tuple[list[Any], ...]]:
    """Plans a rule for each entity, and returns its components in the four lists of a `Query`."""
    steps = steps_for(function, kind, resources)
    rows = sorted(
        (step for step in steps if isinstance(step, Row)),
        key=lambda row: (row.is_optional, not row.is_edited),
    )
    lists = tuple(
        [row.cls for row in rows if (row.is_optional, row.is_edited) == (optional, edited)]
        for optional in (False, True)
        for edited in (True, False)
    )
    return (
        function,
        tuple(rows.index(step) if isinstance(step, Row) else step for step in steps),
    ), lists


def in_batches(plan: Plan, lists: tuple[list[Any], ...]) -> Plan:
    """Makes a query's function take records whose fields are arrays."""
    function, steps = plan
    if lists[2] or lists[3]:
        raise TypeError(
            f"{name_of(function)} runs on batches, so it cannot take an optional component"
        )
    edited = len(lists[0])

    def run(entities: Any, columns: list[Any], *objects: Any) -> None:
        rows = [read(values, values.type, editable=i < edited) for i, values in enumerate(columns)]
        rest = iter(objects)
        function(
            *(
                next(rest)
                if not isinstance(step, int)
                else entities
                if step == ENTITY_STEP
                else rows[step]
                for step in steps
            )
        )
        for values, row in zip(columns[:edited], rows):
            write(values, values.type, 0, row)

    return run, (0, 1, *(step for step in steps if not isinstance(step, int)))


def with_resources(function: Any, leading: int) -> Callable[..., Any]:
    """Lets a set-up or a metric take resources after its first `leading` parameters."""
    wanted = [_unwrapped(hint)[0] for _, hint in hints_of(function)[0][leading:]]
    if not all(is_record(hint) for hint in wanted):
        raise TypeError(
            f"{name_of(function)} can take only resources after its first {leading} parameters"
        )

    def call(first: Any, *others: Any) -> Any:
        resources = [getattr(first, "world", first).resource(cls) for cls in wanted]
        return function(first, *others, *resources)

    return call
