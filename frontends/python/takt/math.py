"""Elementary functions of numbers or arrays that give the same bits on every machine.

Those of NumPy and of Python's `math` differ in the last place between processors. The four
operators, `sqrt` and `floor` are exact everywhere.
"""

from ._takt import atan2, cos, exp, log, pow, sin

__all__ = ["atan2", "cos", "exp", "log", "pow", "sin"]
