"""Fields of records, and the expressions over them that the engine can check by itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def _operator(sign: str, is_reflected: bool = False) -> Callable[[Any, Any], Expression]:
    def build(self: Expression, other: Any) -> Expression:
        return Expression(sign, other, self) if is_reflected else Expression(sign, self, other)

    return build


class Expression:
    """A formula over fields, such as `(Purse.coins >= 0) & (Purse.coins <= 2 * Limit.most)`.

    It can use `+`, `-`, `*` and comparisons, and join those with `&`, `|` and `~`.
    """

    __array_ufunc__ = None

    def __init__(self, sign: str, *operands: Any) -> None:
        self.sign = sign
        self.operands = operands

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __lt__, __le__, __gt__, __ge__ = (
        _operator("<"),
        _operator("<="),
        _operator(">"),
        _operator(">="),
    )
    __and__, __or__ = _operator("&"), _operator("|")

    def __eq__(self, other: Any) -> Any:
        return Expression("==", self, other)

    def __ne__(self, other: Any) -> Any:
        return Expression("!=", self, other)

    def __hash__(self) -> int:
        return id(self)

    def __neg__(self) -> Expression:
        return Expression("-", 0, self)

    def __invert__(self) -> Expression:
        return Expression("~", self)

    def __bool__(self) -> bool:
        raise TypeError(
            f"{self!r} is about a class, and has no value: use a row's field, or in an invariant "
            "join comparisons as in (a < b) & (b < c)"
        )

    def __repr__(self) -> str:
        parts = [repr(operand) for operand in self.operands]
        return f"~{parts[0]}" if self.sign == "~" else f"({parts[0]} {self.sign} {parts[1]})"


class Field(Expression):
    """One field of a record or of a table's rows, such as `Purse.coins`."""

    def __init__(self, owner: Any, name: str) -> None:
        super().__init__("field")
        self.owner = owner
        self.name = name

    def __repr__(self) -> str:
        return f"{self.owner.__name__}.{self.name}"


def tree_of(expression: Any, components: list[Any]) -> tuple[Any, ...]:
    """Returns the form that the engine compiles, and adds each component that it names."""
    if isinstance(expression, Field):
        if expression.owner not in components:
            components.append(expression.owner)
        return "field", components.index(expression.owner), expression
    if isinstance(expression, Expression):
        return expression.sign, *(tree_of(operand, components) for operand in expression.operands)
    return "number", int(expression) if isinstance(expression, bool) else expression


def comparison_in(condition: Expression) -> tuple[Field, int, Any]:
    """Splits `Purse.coins >= 5` into the field, the engine's number for the sign, and the value."""
    signs = ["==", "!=", "<", "<=", ">", ">="]
    if condition.sign in signs:
        field, value = condition.operands
        if isinstance(field, Field) and not isinstance(value, Expression):
            return field, signs.index(condition.sign), value
    raise TypeError(f"require compares one field with a value, and {condition!r} does not")
