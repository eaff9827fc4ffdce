"""Games, played one action at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from . import _takt
from ._basics import Entity, Error, nanoseconds, refuse_pickling, whole_number
from ._random import Rng
from ._reports import Receipt
from ._running import whole_ticks
from ._simulation import Simulation
from ._world import World

Player = Entity | str

Bot = Callable[["Match", Entity, Sequence[Any], Rng], Any]
"""A function `bot(view, player, legal, rng)` that returns one of the legal actions."""


def random_bot(view: Match, player: Entity, legal: Sequence[Any], rng: Rng) -> Any:
    """Picks any legal action, each with the same chance."""
    return rng.choice(legal)


@dataclass(frozen=True)
class SearchBot:
    """A bot that does a Monte Carlo tree search, in C++, over guesses at what it cannot see."""

    playouts: int = 1000
    depth: int = 200

    def __call__(self, view: Match, player: Entity, legal: Sequence[Any], rng: Rng) -> Any:
        return _takt.search(
            view._native,
            player,
            rng._source,
            whole_number("playouts", self.playouts, 1),
            self.depth,
        )


class Match:
    """A simulation in which each action is a tick. A player is an entity, or its name."""

    def __init__(self, sim: Simulation) -> None:
        """Plays on from a copy of `sim`."""
        self._hold(_takt.match_of(sim._native))

    def _hold(self, native: Any) -> Match:
        self._native = native
        self.sim = Simulation(native)
        """The simulation with all its secrets, to save or record."""
        return self

    def _entity(self, player: Player | None) -> Entity | None:
        if not isinstance(player, str):
            return player
        if (found := self.world.find(player)) is None:
            names = [self.world.name_of(each) for each in self.players]
            raise Error(f"no player is named {player!r}: {_takt.nearest_of(player, names)}")
        return found

    @property
    def world(self) -> World:
        """The present world."""
        return self.sim.world

    @property
    def players(self) -> list[Entity]:
        """The players, in the order of their seats."""
        return _takt.players(self._native, False)

    @property
    def to_act(self) -> list[Entity]:
        """The players for whom the game is waiting."""
        return _takt.players(self._native, True)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return _takt.is_over(self._native)

    @property
    def time_left(self) -> float | None:
        """The seconds until the next deadline, if there is one."""
        left = _takt.time_left(self._native)
        return None if left is None else left / 1e9

    def score(self, player: Player) -> float:
        """Returns a player's score. Under `takt.turns`, a winner has 1 and a loser 0."""
        return _takt.score(self._native, self._entity(player))

    def legal_actions(self, player: Player) -> list[Any]:
        """Returns the actions that the rules would accept from a player."""
        return _takt.legal_actions(self._native, self._entity(player))

    def act(self, player: Player, action: Any) -> Receipt:
        """Plays an action. One that is refused changes nothing."""
        with whole_ticks(self._native):
            return Receipt(*_takt.act(self._native, self._entity(player), action))

    def undo(self, player: Player) -> Receipt:
        """Takes back a player's own last action, unless it drew a number or showed a secret."""
        return Receipt(*_takt.undo(self._native, self._entity(player)))

    def wait(self, seconds: float | timedelta) -> None:
        """Lets time pass, and runs a tick at each deadline on the way."""
        with whole_ticks(self._native):
            _takt.wait(self._native, nanoseconds(seconds))

    def view(self, viewer: Player | None) -> Match:
        """Returns the match as a player may know it. `None` is a spectator."""
        return Match.__new__(Match)._hold(_takt.view_of(self._native, self._entity(viewer)))

    def guess(self, viewer: Player, seed: int) -> Match:
        """Returns a player's view with invented secrets, in which a bot can search."""
        return Match.__new__(Match)._hold(
            _takt.guess(self._native, self._entity(viewer), whole_number("seed", seed))
        )

    def view_json(self, viewer: Player | None) -> Any:
        """Returns a player's view as the match server sends it, parsed."""
        return json.loads(_takt.view_json(self._native, self._entity(viewer)))

    def fork(self) -> Match:
        """Returns an independent copy."""
        return Match(self.sim)

    __copy__ = fork

    def __deepcopy__(self, memo: Any) -> Match:
        return self.fork()

    __reduce__ = refuse_pickling

    def choose(self, bot: Bot, player: Player, rng: Rng) -> Any:
        """Returns the action that a bot picks from a player's view, or `None` if none is legal."""
        entity = self._entity(player)
        legal = self.legal_actions(player)
        return bot(self.view(player), entity, legal, rng) if legal and entity is not None else None

    def play(
        self,
        bots: Bot | Mapping[Player, Bot] = random_bot,
        *,
        seed: int | Rng = 0,
        limit: int = 10_000,
    ) -> int:
        """Lets bots play until none of them can act, and returns the number of their actions.

        `bots` is one bot for all seats, or a dict that gives some players one.
        """
        seats = (
            {self._entity(player): bot for player, bot in bots.items()}
            if isinstance(bots, Mapping)
            else dict.fromkeys(self.players, bots)
        )
        rng = seed if isinstance(seed, Rng) else Rng(seed)
        for count in range(limit):
            moves = (
                (player, self.choose(seats[player], player, rng))
                for player in self.to_act
                if player in seats and not self.is_over
            )
            if (move := next((each for each in moves if each[1] is not None), None)) is None:
                return count
            if not (receipt := self.act(*move)):
                raise Error(f"a bot chose {move[1]!r}, which was refused: {receipt.reason}")
        return limit

    def __repr__(self) -> str:
        name_of = self.world.name_of
        if self.is_over:
            scores = ", ".join(f"{name_of(each)} {self.score(each):g}" for each in self.players)
            return f"<Match over: {scores}>"
        names = ", ".join(name_of(each) for each in self.to_act)
        return f"<Match at tick {self.world.tick}: {names} to act>"
