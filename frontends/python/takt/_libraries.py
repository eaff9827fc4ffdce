"""The rules that come with Takt, written in C++."""

from __future__ import annotations

from typing import Any

from . import _takt
from ._random import Rng
from ._records import LIBRARY_NAMES, class_of
from ._world import Reader


class LibraryFunction:
    """A function of a library. Its first argument is a context or a world."""

    def __init__(self, library: str, native: Any) -> None:
        self._native = native
        self._label = library, native.name

    def __call__(self, world: Reader, *arguments: Any, rng: Rng | None = None) -> Any:
        if not isinstance(world, Reader):
            raise TypeError(
                f"the first argument of {self._native.name} must be a context or a world"
            )
        if self._native.draws and rng is None and not hasattr(world, "rng"):
            raise TypeError(
                f"outside a rule, {self._native.name} needs a stream: pass rng=sim.rng(name)"
            )
        return self._native(world._handle, world._handle if rng is None else rng._source, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (library_named(self._label[0]), self._label[1])

    def __repr__(self) -> str:
        return "<function takt.{}.{}>".format(*self._label)


class Library:
    """A library of rules, which `Model.use` adds. Its attributes are its types and functions."""

    def __init__(self, name: str, types: dict[str, Any], functions: list[Any]) -> None:
        self._name = name
        self._types = types
        LIBRARY_NAMES.update({native: f"{name}.{alias}" for alias, native in types.items()})
        vars(self).update({each.name: LibraryFunction(name, each) for each in functions})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._types:
            raise AttributeError(
                f"takt.{self._name} has no {name!r}: {_takt.nearest_of(name, dir(self))}"
            )
        return vars(self).setdefault(name, class_of(self._types[name]))

    def __dir__(self) -> list[str]:
        return sorted({*self._types, *(name for name in vars(self) if not name.startswith("_"))})

    def __reduce__(self) -> tuple[Any, ...]:
        return library_named, (self._name,)

    def __repr__(self) -> str:
        return f"<library {self._name}: {', '.join(dir(self))}>"


LIBRARIES = {name: Library(name, *parts) for name, parts in _takt.libraries().items()}


def library_named(name: str) -> Library:
    return LIBRARIES[name]
