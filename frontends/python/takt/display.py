"""What a game puts on its table, for `Model.show_table`.

A `Scene(areas, caption)` has `Area(layout, title, spots, columns, color)`, and each area has
`Spot(text, note, pieces, owner, color, highlight, face_down, move)`.
"""

from . import _takt
from ._records import LIBRARY_NAMES, class_of

_TYPES = _takt.display_types()
LIBRARY_NAMES.update({native: f"display.{name}" for name, native in _TYPES.items()})

Scene = class_of(_TYPES["Scene"])
Area = class_of(_TYPES["Area"])
Spot = class_of(_TYPES["Spot"])
