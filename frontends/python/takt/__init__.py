"""Takt: deterministic simulations in which every trade is an atomic, checked transaction.

    import takt

    run = takt.load("wealth").run(100, {"agents": 10_000}, metrics=True)
    run.metrics["gini"].plot()

`Model` declares types and rules, and `load` returns a bundled or a Lua model.
"""

import decimal as _decimal

from . import _basics, _records, _takt, math
from ._amounts import Amounts
from ._basics import Entity, Error, if_alive, resource
from ._contexts import Check, Context, Proposal, Staged, Update
from ._frames import Rows
from ._graphs import from_networkx, to_networkx
from ._libraries import LIBRARIES as _LIBRARIES
from ._match import Match, SearchBot, random_bot
from ._model import Model, diff, load, models, verify, why
from ._random import Rng
from ._records import Edit
from ._reports import Comparison, Event, Explanation, Outcome, Receipt, TickReport, Write
from ._running import Run
from ._serving import Explorer, Server
from ._simulation import Simulation
from ._updates import UpdateSet, UpdateSets
from ._world import Columns, Reader, World

_takt.connect(
    entity=Entity,
    decimal=_decimal.Decimal,
    error=Error,
    rejected=_basics.Rejected,
    if_alive=_basics.IfAlive,
    resource=resource,
    log=_basics.log,
    reworded=_basics.in_python_words,
    target_of=_records.target_of,
    class_of=_records.class_of,
    typed=_records.typed,
)

from . import display  # noqa: E402  It makes classes, which needs the connection.

__version__: str = _takt.version

cards = _LIBRARIES["cards"]
grid = _LIBRARIES["grid"]
ledger = _LIBRARIES["ledger"]
market = _LIBRARIES["market"]
network = _LIBRARIES["network"]
plane = _LIBRARIES["plane"]
traders = _LIBRARIES["traders"]
turns = _LIBRARIES["turns"]

__all__ = [
    "Amounts",
    "Check",
    "Columns",
    "Comparison",
    "Context",
    "Edit",
    "Entity",
    "Error",
    "Event",
    "Explanation",
    "Explorer",
    "Match",
    "Model",
    "Outcome",
    "Proposal",
    "Reader",
    "Receipt",
    "Rng",
    "Rows",
    "Run",
    "SearchBot",
    "Server",
    "Simulation",
    "Staged",
    "TickReport",
    "Update",
    "UpdateSet",
    "UpdateSets",
    "World",
    "Write",
    "cards",
    "diff",
    "display",
    "from_networkx",
    "grid",
    "if_alive",
    "ledger",
    "load",
    "market",
    "math",
    "models",
    "network",
    "plane",
    "random_bot",
    "resource",
    "to_networkx",
    "traders",
    "turns",
    "verify",
    "why",
]
