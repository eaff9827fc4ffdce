"""The options that a run and a sweep share, in the form that the experiment library takes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _takt
from ._basics import Error, as_dict, whole_number
from ._populations import is_path
from ._records import native_type
from ._takt import Type

if TYPE_CHECKING:
    from ._model import Model


@dataclass
class Options:
    ticks: int | None
    parameters: Mapping[str, Any] | None
    init: Mapping[Any, Any] | None
    map: Mapping[str, str] | None
    at: Mapping[int, Mapping[str, Any]] | None


def parameter_types(model: Model) -> dict[str, Type]:
    return {
        name: part for whole in model._native().parameter_types() for name, part, _ in whole.parts
    }


def parameter_type(model: Model, name: str) -> Type:
    known = parameter_types(model)
    if name not in known:
        raise Error(
            f"the model has no parameter {name!r}: {_takt.nearest_of(str(name), list(known))}"
        )
    return known[name]


def text_of(model: Model, name: str, value: Any) -> bytes:
    """Returns a parameter's value as the command would be given it."""
    try:
        return _takt.text_of(parameter_type(model, name), value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"parameter {name!r}: {error}") from None


def file_options(model: Model, given: Options) -> tuple[Model, dict[str, Any]]:
    """Returns the options, and the model with the frames of `init` as its population."""
    options: dict[str, Any] = {
        "ticks": None if given.ticks is None else whole_number("ticks", given.ticks),
        "settings": [
            (name, text_of(model, name, value)) for name, value in as_dict(given.parameters).items()
        ],
        "shocks": [
            (whole_number("a tick of at", tick, 1), name, text_of(model, name, value))
            for tick, changes in (given.at or {}).items()
            for name, value in changes.items()
        ],
    }
    are_paths = [is_path(source) for source in (given.init or {}).values()]
    if given.init and all(are_paths):
        options["populations"] = [
            (native_type(target).name, os.fspath(path)) for target, path in given.init.items()
        ]
        options["population_mapping"] = list((given.map or {}).items())
    elif any(are_paths):
        raise TypeError("init takes either files or frames, but not both")
    elif given.init:
        model = model._with_population(given.init, given.map or {})
    options["threads"] = 1 if model._native().calls_python else 0
    return model, options
