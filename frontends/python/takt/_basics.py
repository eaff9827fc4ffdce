"""The few objects that every other module needs."""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any


class Error(Exception):
    """A mistake in building a model or using it. The message says what is wrong.

    A rejected update set is never an error: it is reported in a `Receipt`.
    """

    __module__ = "takt"


class Rejected(BaseException):
    """Leaves an acceptor whose set was rejected. `except Exception` lets it pass."""


class Entity(int):
    """A handle to an entity. Once the entity is destroyed, it never means another one.

    It is an integer, so it can index a frame, and a column of entities is an `int64` array. No
    entity is `None` on its own, and -1 in an array.
    """

    __module__ = "takt"
    __slots__ = ()

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        index, generation = self & 0xFFFFFFFF, self >> 32
        if generation < 0:
            return "<new entity>"
        return f"#{index}.{generation}" if generation else f"#{index}"


@dataclass(frozen=True, slots=True)
class IfAlive:
    """What `if_alive` returns."""

    entity: Any


def if_alive(entity: Any) -> IfAlive:
    """Marks an entity, or an array of them, whose update is skipped if it has been destroyed."""
    return IfAlive(entity)


class _Resource:
    def __repr__(self) -> str:
        return "takt.resource"

    def __reduce__(self) -> str:
        return "resource"


resource = _Resource()
"""The place of a resource, as in `updates.add(takt.resource, Treasury.coins, 5)`."""

UNSET: Any = ...
"""The default of an argument for which `None` means something."""

_logger = logging.getLogger("takt")


_OPTIONS = {"set": "parameter", "from": "start", "panel": "panels", "batch-by": "batch_by"}
_PHRASES = {
    "\\x0a": "\n",  # The engine keeps a traceback on one line.
    "game().guess": "the function of Model.guess",
    "rename one with TAKT_DESCRIBE_AS, or define a run-time type only once": (
        "if the class was declared again, also declare again whatever uses it"
    ),
}


def in_python_words(message: str) -> str:
    """Rewords what the engine says in terms of the command or of C++."""
    for phrase, ours in _PHRASES.items():
        message = message.replace(phrase, ours)
    flags = r"(?<![\w-])--(set|from|panel|batch-by|vary|design|at|init|map|inputs|events|out)\b"
    return re.sub(flags, lambda flag: _OPTIONS.get(flag[1], flag[1]), message)


def log(is_error: bool, message: str) -> None:
    """Passes one of the engine's messages on."""
    _logger.log(logging.ERROR if is_error else logging.WARNING, "%s", in_python_words(message))


def as_dict(parameters: Any) -> dict[str, Any]:
    """Lets parameters be given as a mapping, or as an instance of their class."""
    if hasattr(parameters, "_takt_fields"):
        return dict(vars(parameters))
    return {} if parameters is None else dict(parameters)


def refuse_pickling(item: Any) -> Any:
    raise TypeError(
        f"a {type(item).__name__} cannot be pickled: use Simulation.save, or its frames"
    )


def nanoseconds(time: float | timedelta) -> int:
    """Converts seconds, or a `timedelta`."""
    return round((time.total_seconds() if isinstance(time, timedelta) else time) * 1e9)


def as_list(items: Any) -> list[Any]:
    """Lets an option take one item or several."""
    if items is None:
        return []
    return list(items) if isinstance(items, (list, tuple, set)) else [items]


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """Checks an argument that counts something."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= value < 2**64:
        raise ValueError(f"{name} must be at least {least} and below 2**64, not {value}")
    return int(value)
