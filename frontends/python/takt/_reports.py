"""What ticks, edits and comparisons report."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ._basics import Entity


@dataclass(frozen=True, repr=False)
class Explanation:
    """A rejection or a failure."""

    code: str
    """A stable name, such as "invariant" or "threw"."""
    reason: str
    rule: str
    source: str
    """The file and the line of that rule."""
    detail: str
    """The traceback, if the rule raised an exception."""
    stage: str
    origin: str
    """The system or handler that proposed the set, "submitted" or "host"."""
    actor: Entity | None

    def __repr__(self) -> str:
        place = f" at {self.source}" if self.source else ""
        return f"<{self.code}: {self.reason} (rule {self.rule!r}{place})>"

    def __str__(self) -> str:
        return f"{self!r}\n{self.detail}" if self.detail else repr(self)


@dataclass(frozen=True, repr=False)
class Receipt(Explanation):
    """The outcome of an action or an edit. It is true if that was accepted."""

    accepted: bool
    spawned: list[Entity]
    result: Any
    """What the last acceptor returned."""

    def __bool__(self) -> bool:
        return self.accepted

    def __repr__(self) -> str:
        result = "" if self.result is None else f": {self.result!r}"
        return f"<accepted{result}>" if self.accepted else super().__repr__()


@dataclass(frozen=True)
class Outcome:
    """What came of `Staged.try_apply` or of an agent's action. It is true if that was accepted."""

    accepted: bool
    code: str
    reason: str
    rule: str
    result: Any

    def __bool__(self) -> bool:
        return self.accepted


class Event(NamedTuple):
    """An event, with the actor of the set that emitted it."""

    value: Any
    actor: Entity | None


class TickReport:
    """What happened in one tick."""

    def __init__(self, native: Any) -> None:
        self._native = native
        self.tick: int = native.tick
        self.accepted: int = native.accepted
        """The number of update sets that were accepted."""

    @cached_property
    def receipts(self) -> list[Receipt]:
        """One for each submitted action, in the order of submission."""
        return [Receipt(*fields) for fields in self._native.receipts()]

    @cached_property
    def rejections(self) -> list[Explanation]:
        """Every rejected set and rewrite."""
        return [Explanation(*fields) for fields in self._native.rejections()]

    @cached_property
    def failures(self) -> list[Explanation]:
        """Every rule that raised an exception."""
        return [Explanation(*fields) for fields in self._native.failures()]

    @cached_property
    def events(self) -> list[Event]:
        """The events of the accepted sets, in order."""
        return [Event(*fields) for fields in self._native.events()]

    def __repr__(self) -> str:
        counts = f"{self.accepted} sets accepted, {self._native.rejected} rejected"
        return f"<tick {self.tick}: {counts}, {len(self.failures)} failures>"


class Write(NamedTuple):
    """One change to a value, as `Model.why` lists them. `pandas.DataFrame` takes the list."""

    tick: int
    before: Any
    """`None` if the write created the row."""
    after: Any
    """`None` if the write removed the row."""
    stage: str
    step: int
    system: str
    """The system, agent or handler that proposed the set, "submitted" or "host"."""
    rule: str
    source: str
    actor: Entity | None
    action: Any
    event: Any
    operation: Any
    """The operation that made the write, if no action or event is behind it."""


class Difference(NamedTuple):
    """A field that differs between two runs. The values are JSON, or `None` if absent."""

    type: str
    row: str
    field: str
    first: str | None
    second: str | None


class Comparison:
    """The result of `verify` or `diff`. It is true if the runs agree, and prints as a report."""

    def __init__(self, fields: tuple[Any, ...]) -> None:
        self.ok: bool = fields[0]
        self.ticks: int = fields[1]
        """The number of ticks that agree."""
        self.hash = f"{fields[2]:016x}"
        self.diverges_at: int | None = fields[3]
        self.differences = [Difference(*each) for each in fields[4]]
        self._text: str = fields[5]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self._text.rstrip()
