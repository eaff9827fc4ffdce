"""How Python's classes and annotations map to the engine's types, in both directions."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import keyword
import typing
from decimal import Decimal
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar

import numpy as np

from . import _takt
from ._basics import Entity
from ._expressions import Field
from ._takt import Type

T = TypeVar("T")

Edit = Annotated[T, "edit"]
"""Marks a component that a query rewrites, as in `def earn(purse: takt.Edit[Purse])`."""

LEDGER_PLACES = 8

NUMBERS: dict[str, Any] = {
    "bool": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "u8": np.uint8,
    "u16": np.uint16,
    "u32": np.uint32,
    "u64": np.uint64,
    "f32": np.float32,
    "f64": np.float64,
}
"""The NumPy type of each kind of field that NumPy can view in place."""

_SCALARS = {bool: "bool", int: "i64", float: "f64", str: "string", Entity: "entity"}
_SCALARS.update({scalar: name for name, scalar in NUMBERS.items()})

ENTITY = Type.scalar("entity")

_types: dict[Any, Type] = {}
"""The engine's type for each class and table that has been used in this process."""

_tables: dict[Type, Table] = {}

LIBRARY_NAMES: dict[Type, str] = {}
"""Where the package has each type of a library, such as "ledger.Account", for pickle."""


class Table:
    """An ordered map in the world. `Model.table` declares one.

    If its rows are records, its attributes are their fields, as in `Stock.amount`.
    """

    def __init__(self, name: str, key: Any, value: Any) -> None:
        self.__name__ = name
        self._annotations = key, value

    def __getattr__(self, name: str) -> Any:
        for field, _, _ in [] if name.startswith("_") else native_type(self).element.parts:
            if attribute_for(field) == name:
                return vars(self).setdefault(name, Field(self, field))
        raise AttributeError(f"the rows of table {self.__name__} have no field {name!r}")

    def __repr__(self) -> str:
        return f"<table {self.__name__}>"


def attribute_for(field: str) -> str:
    """Returns a field's name in Python, where `from` must be `from_`."""
    return field + "_" if keyword.iskeyword(field) else field


def _field_for(attribute: str) -> str:
    return (
        attribute[:-1] if keyword.iskeyword(attribute[:-1]) and attribute[-1] == "_" else attribute
    )


def _refuse_assignment(self: Any, name: str, value: Any) -> None:
    raise dataclasses.FrozenInstanceError(
        f"cannot assign to {type(self).__name__}.{name}: this row is a copy. Propose an update, "
        f"or let the query take it as takt.Edit[{type(self).__name__}]"
    )


def declare(cls: type[T], scope: dict[str, Any]) -> type[T]:
    """Makes a class a frozen dataclass, whose class attributes are its `Field`s."""
    if "_takt_fields" in vars(cls):
        return cls
    hints = typing.get_type_hints(cls, localns=scope, include_extras=True)
    if not dataclasses.is_dataclass(cls) or "__dataclass_fields__" not in vars(cls):
        for name, default in list(vars(cls).items()):
            if name in hints and isinstance(default, (list, dict)):
                setattr(cls, name, dataclasses.field(default_factory=default.copy))
            elif (
                name not in hints
                and isinstance(default, (int, float, str, Decimal))
                and name[0] != "_"
            ):
                raise TypeError(f"{cls.__name__}.{name} needs a type, as in {name}: int = 0")
        dataclasses.dataclass(frozen=True)(cls)
    if "__slots__" in vars(cls):
        raise TypeError(f"{cls.__name__} cannot be a record, because it has __slots__")
    fields = {each.name: hints[each.name] for each in dataclasses.fields(typing.cast(Any, cls))}
    _equip(cls, fields)
    setattr(cls, "_takt_declared", True)
    native_type(cls)
    return cls


def _equip(cls: Any, fields: dict[str, Any]) -> None:
    cls._takt_fields = fields
    cls.__setattr__ = _refuse_assignment
    for name in fields:
        setattr(cls, name, Field(cls, _field_for(name)))


def _bind(native: Type, cls: Any) -> None:
    names = list(cls._takt_fields)

    def refuse_other_fields(self: Any) -> None:
        name = next(iter(set(vars(self)) ^ set(names)))
        raise AttributeError(
            f"{cls.__name__} has no field {name!r}: {_takt.nearest_of(name, names)}"
        )

    def equals(self: Any, other: Any) -> bool:
        return isinstance(other, cls) and vars(self) == vars(other)

    editable = type(
        cls.__name__,
        (cls,),
        {
            "__qualname__": cls.__qualname__,
            "__setattr__": object.__setattr__,
            "__eq__": equals,
            "_refuse_other_fields": refuse_other_fields,
        },
    )
    native.bind(cls, editable, names)
    _types[cls] = _types[editable] = native


def native_type(target: Any) -> Type:
    """Returns the engine's type for a record's class, an enumeration or a table."""
    if not isinstance(target, (type, Table)):
        raise TypeError(f"expected a component, a record or a table, but got {target!r}")
    if target in _types:
        return _types[target]
    if isinstance(target, Table):
        key, value = (_type_at(target.__name__, hint) for hint in target._annotations)
        _types[target] = Type.table(target.__name__, key, value)
        _tables[_types[target]] = target
    elif issubclass(target, enum.Enum):
        _types[target] = Type.enumeration(target.__name__, [each.name for each in target])
        _types[target].bind(dict(target.__members__), None, [])
    elif "_takt_fields" in vars(target):
        hints = vars(target)["_takt_fields"]
        fields = [
            (_field_for(name), _type_at(f"{target.__name__}.{name}", hint))
            for name, hint in hints.items()
        ]
        _bind(Type.record(target.__name__, fields), target)
    else:
        raise TypeError(
            f"{target.__name__} is not a Takt type: declare it with "
            "@model.component or @model.record"
        )
    return _types[target]


def _type_at(place: str, hint: Any) -> Type:
    try:
        return type_of_hint(hint)
    except TypeError as error:
        raise TypeError(f"{place}: {error}") from None


def type_of_hint(hint: Any) -> Type:
    """Returns the engine's type for an annotation."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        plain, size = type_of_hint(arguments[0]), arguments[1]
        if isinstance(size, int) and plain.kind in ("decimal", "vector"):
            return (
                Type.decimal(size) if plain.kind == "decimal" else Type.array(plain.element, size)
            )
        return plain
    if origin in (list, tuple) and arguments[1:] in ((), (...,)):
        return Type.vector(type_of_hint(arguments[0]))
    if origin is dict:
        return Type.map(type_of_hint(arguments[0]), type_of_hint(arguments[1]))
    if origin in (typing.Union, UnionType):
        choices = [type_of_hint(each) for each in arguments if each is not NoneType]
        chosen = choices[0] if len(choices) == 1 else Type.variant(choices)
        return (
            Type.optional(chosen)
            if len(choices) != len(arguments) and chosen is not ENTITY
            else chosen
        )
    if hint is Decimal:
        return Type.decimal(LEDGER_PLACES)
    if hint in _SCALARS:
        return Type.scalar(_SCALARS[hint])
    if origin is None and isinstance(hint, type) and hint not in (list, dict, tuple, set, Any):
        return native_type(hint)
    raise TypeError(
        f"a field cannot have the type {hint!r}: use int, float, bool, str, Decimal, "
        "Entity, an Enum, a record, list[...] or dict[...]"
    )


def class_of(native: Type) -> Any:
    """Returns the class or the table for a type, and makes one if C++ or Lua declared the type."""
    if native.kind == "table" and native not in _tables:
        _tables[native] = Table(native.name, None, None)
        _types[_tables[native]] = native
    if native.kind == "table":
        return _tables[native]
    if native.bound is None:
        blank = _takt.Values(native, 1)

        def default_of(part: Type, offset: int) -> Any:
            return dataclasses.field(default_factory=lambda: blank.objects(part, offset)[0])

        fields = [
            (attribute_for(name), object, default_of(part, at)) for name, part, at in native.parts
        ]
        name = native.name.rpartition(".")[2]
        cls = dataclasses.make_dataclass(name, fields, frozen=True)
        cls.__doc__ = (
            f"{name}({', '.join(f'{attribute_for(n)}: {t.name}' for n, t, _ in native.parts)})"
        )
        cls.__module__, cls.__qualname__ = "takt", LIBRARY_NAMES.get(native, name)
        _equip(cls, {field[0]: None for field in fields})
        _bind(native, cls)
    return native.bound


def is_loaded(target: Any) -> bool:
    """Returns whether this is a class or a table that `class_of` made."""
    if isinstance(target, Table):
        return target._annotations[0] is None
    return (
        isinstance(target, type)
        and target in _types
        and "_takt_fields" in vars(target)
        and "_takt_declared" not in vars(target)
    )


def is_record(hint: Any) -> bool:
    return isinstance(hint, type) and hasattr(hint, "_takt_fields")


def target_of(target: Any) -> tuple[Type, str]:
    """Returns the stored type and the field's name, if any, for what an update names."""
    owner, field = (target.owner, target.name) if isinstance(target, Field) else (target, "")
    native = native_type(owner)
    if native.kind not in ("record", "table"):
        raise TypeError(f"expected a component, a record or a table, but got {target!r}")
    return native, field


def value_type(target: Any) -> Type:
    """Returns the type of the row or the field that a target names."""
    stored, field = target_of(target)
    row = stored.element if stored.kind == "table" else stored
    return next(part for name, part, _ in row.parts if name == field) if field else row


_vectors: dict[Type, Type] = {}


def typed(result: Any) -> tuple[Type, Any]:
    """Finds a type for what an acceptor or a metric returned. A decimal keeps 18 places at most."""
    if isinstance(result, (np.generic, np.ndarray)):
        result = result.tolist()
    if isinstance(result, Decimal) and result.is_finite():
        places = min(max(-int(result.as_tuple().exponent), LEDGER_PLACES), 18)
        return Type.decimal(places), format(result, f".{places}f")
    if isinstance(result, (list, tuple)):
        element = typed(result[0])[0] if result else Type.scalar("i64")
        element = Type.scalar("f64") if any(isinstance(each, float) for each in result) else element
        if element not in _vectors:
            _vectors[element] = Type.vector(element)
        return _vectors[element], result
    return type_of_hint(type(result)), result


def user_frame() -> Any:
    """Returns the innermost frame of the call stack that is not this package's."""
    frame: Any = inspect.currentframe()
    while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame


def caller_scope() -> dict[str, Any]:
    """Returns the names that the user's code sees, for annotations that are strings."""
    frame = user_frame()
    return {**frame.f_globals, **frame.f_locals}
