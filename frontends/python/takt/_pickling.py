"""Sends a model to another process, and tells whether its code has changed."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import io
import pickle
import sys
import sysconfig
import types
from typing import Any

import numpy as np

from . import _takt
from ._libraries import LIBRARIES
from ._records import Table, class_of, is_loaded, native_type
from ._takt import Type


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    """Rebuilds a function under `functools.cache`, which pickle could only look up by name."""
    return functools.lru_cache(**parameters)(function)


def dumps(model: Any) -> bytes:
    """Pickles a model's declarations. Its classes from C++ or Lua go by name."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, item: Any) -> str | None:
            return "" if item is model else native_type(item).name if is_loaded(item) else None

        def reducer_override(self, item: Any) -> Any:
            if isinstance(item, type(_engine_digest)) and _is_users(item.__module__):
                return _cached, (item.__wrapped__, getattr(item, "cache_parameters")())
            return super().reducer_override(item)

    stream = io.BytesIO()
    Pickler(stream).dump(
        {
            **vars(model),
            "_built": None,
            "_named": {key: (place[0], None) for key, place in model._named.items()},
        }
    )
    return stream.getvalue()


def _within(whole: Type) -> list[Type]:
    parts = [*(part for _, part, _ in whole.parts), *filter(None, (whole.key, whole.element))]
    return [whole, *(each for part in parts for each in _within(part))]


def loads(pickled: bytes, model: Any, own_types: list[Type]) -> Any:
    """The inverse of `dumps`. `own_types` are those of the model that was loaded."""
    bundled = [each for library in LIBRARIES.values() for each in library._types.values()]
    known = {part.name: part for whole in (*bundled, *own_types) for part in _within(whole)}

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            return class_of(known[name]) if name else model

    return Unpickler(io.BytesIO(pickled)).load()


@functools.cache
def _engine_digest() -> bytes:
    with open(_takt.__file__, "rb") as native:
        return hashlib.file_digest(native, "sha256").digest()


def _is_users(module: str | None) -> bool:
    """Returns false for the standard library and installed packages, whose code is left out."""
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    is_installed = (
        "site-packages" in file
        or "dist-packages" in file
        or file.startswith(sysconfig.get_path("stdlib"))
    )
    return module == "__main__" or (module not in sys.builtin_module_names and not is_installed)


def _names_in(code: types.CodeType) -> set[str]:
    return {
        *code.co_names,
        *(
            name
            for each in code.co_consts
            if isinstance(each, types.CodeType)
            for name in _names_in(each)
        ),
    }


def _parts_of_function(function: types.FunctionType) -> list[Any]:
    cells = []
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # The variable has no value yet.
            cells.append(cell.cell_contents)
    if function.__module__.partition(".")[0] == __package__ or not _is_users(function.__module__):
        return [function.__qualname__, cells]
    names = sorted(_names_in(function.__code__))
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [
        vars(each)
        for each in (*used, *cells)
        if isinstance(each, types.ModuleType) and _is_users(each.__name__)
    ]
    return [
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        cells,
        used,
        [module[name] for module in modules for name in names if name in module],
    ]


def _parts_of(item: Any) -> Any:
    """Returns bytes for a plain value, and otherwise what an object's behaviour depends on."""
    if item is None or isinstance(item, (bool, int, float, str, bytes, np.generic)):
        return repr(item).encode()
    if isinstance(item, (list, tuple, dict)):
        return [len(item), *(item.items() if isinstance(item, dict) else item)]
    if isinstance(item, (set, frozenset)):
        return sorted(fingerprint(each) for each in item)
    if isinstance(item, np.ndarray) and item.dtype != object:
        return repr((item.dtype, item.shape)).encode() + item.tobytes()
    if isinstance(item, types.CodeType):
        return [item.co_code, item.co_consts, item.co_names]
    if isinstance(item, types.FunctionType):
        return _parts_of_function(item)
    if isinstance(item, types.ModuleType):
        return item.__name__.encode()
    if isinstance(item, type):
        is_read = (
            _is_users(item.__module__)
            and item.__module__.partition(".")[0] != __package__
            and not is_loaded(item)
        )
        members = {
            name: each
            for name, each in vars(item).items()
            if not name.startswith("__") or name in ("__init__", "__call__", "__post_init__")
        }
        return [
            item.__qualname__,
            members if is_read else None,
            item.__bases__ if is_read else None,
        ]
    if isinstance(item, (property, staticmethod, classmethod)):
        return [item.fget if isinstance(item, property) else item.__func__]
    if "__wrapped__" in getattr(item, "__dict__", ()):
        return [item.__wrapped__]
    if isinstance(item, Table):
        return [item.__name__, item._annotations]
    if hasattr(item, "_calls"):
        return [item._origin, item._calls]
    try:
        reduced = item.__reduce_ex__(4)
    except (TypeError, pickle.PicklingError):
        return type(item).__qualname__.encode()
    return (
        [reduced]
        if isinstance(reduced, str)
        else [list(each) if hasattr(each, "__next__") else each for each in reduced]
    )


def fingerprint(root: Any) -> str:
    """Digests a model with the user's functions, and with the globals and closures that they use.

    Unlike a pickle, it is the same in each run of the same script.
    """
    digest = hashlib.sha256(_engine_digest())
    seen: dict[int, Any] = {}
    pending = [root]
    while pending:
        item = pending.pop()
        if not isinstance(item, (int, float, str, bytes, tuple, type(None))):
            if id(item) in seen:
                digest.update(b"again %d" % seen[id(item)][0])
                continue
            seen[id(item)] = len(seen), item
        parts = _parts_of(item)
        digest.update(parts + b";") if isinstance(parts, bytes) else pending.extend(parts)
    return digest.hexdigest()
