"""The part of `Model` that declares secrets, and what bots need to know about a game."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from ._contexts import Staged
from ._declaring import Declarations, decorator
from ._signatures import ENTITY_STEP, hints_of, name_of
from ._simulation import Simulation
from ._world import World

T = TypeVar("T")


class GameDeclarations(Declarations):
    """Adds the declarations of a game."""

    def secret(self, target: Any, sees: Callable[..., bool] | str | None = None) -> None:
        """Hides a component, a table, an event or a field from the players.

        `sees` is "own" to show a row to its own entity, or `sees(viewer, row, place, world)`.
        """
        if isinstance(sees, str) and sees != "own":
            raise ValueError(f'sees must be "own" or a function, not {sees!r}')
        plan = (
            (sees, (ENTITY_STEP, 0, 1, World)[: len(hints_of(sees)[0])]) if callable(sees) else None
        )
        self._declare("secret", target, plan, sees == "own", named=("secret", repr(target)))

    def secret_replay(self) -> None:
        """Declares that some secrets outlast the game, so a host must keep the replay to itself."""
        self._declare("secret_replay")

    def announces(self, event: Any) -> None:
        """Declares that an event shows a secret to everybody on purpose."""
        self._declare("announces", event)

    def candidates(self, action: Any, *, exact: bool = False) -> Callable[[T], T]:
        """Adds `f(world, player)`, which lists the actions of a class that are worth trying.

        With `exact`, it must list just the legal ones, which then need no trial.
        """

        def add(function: Any) -> Any:
            self._declare(
                "list_actions",
                action,
                (function, (World, ENTITY_STEP)),
                exact,
                named=("candidates", name_of(action)),
            )
            return function

        return add

    @decorator
    def score(self, function: Any) -> None:
        """Sets `f(world, player)`, which bots maximise. `takt.turns` brings its own."""
        self._declare("question", "score", (function, (World, ENTITY_STEP)))

    def game(self, *, players: Any = None, to_act: Any = None, is_over: Any = None) -> None:
        """Describes a game that does not use `takt.turns`, by functions of the `World`."""
        for kind, function in {"players": players, "to_act": to_act, "is_over": is_over}.items():
            if function is not None:
                self._declare("question", kind, (function, (World,)))

    @decorator
    def guess(self, function: Any) -> None:
        """Sets `f(sim, viewer)`, which fills a player's view with invented secrets, for bots."""
        self._declare("guess", lambda native, viewer: function(Simulation(native), viewer))

    def explain(self, goal: str, rules: str = "") -> None:
        """Tells players the goal, in a sentence, and the rules, in paragraphs."""
        self._declare("explain", goal, rules)

    def label(self, action: Any) -> Callable[[T], T]:
        """Adds `f(world, player, action)`, which returns the words on the action's button."""
        return self._words(action, True)

    def narrate(self, subject: Any) -> Callable[[T], T]:
        """Adds `f(world, actor, value)`, which returns the sentence for an event or an action."""
        return self._words(subject, False)

    def _words(self, subject: Any, is_label: bool) -> Callable[[T], T]:
        def add(function: Any) -> Any:
            self._declare("words", subject, (function, (World, ENTITY_STEP, 0)), is_label)
            return function

        return add

    @decorator
    def show_player(self, function: Any) -> None:
        """Sets `f(world, player)`, which returns the lines to show beside a player."""
        self._declare("shown", (function, (World, ENTITY_STEP)), False)

    @decorator
    def show_table(self, function: Any) -> None:
        """Sets `f(world, viewer)`, which returns a `takt.display.Scene`."""
        self._declare("shown", (function, (World, ENTITY_STEP)), True)

    def bookkeeping(self, subject: Any) -> None:
        """Keeps a type's rows and events out of what the page shows by default."""
        self._declare("bookkeeping", subject)

    def sealed(self, order: Any, *, check: Callable[..., Any] | None = None) -> Callable[[T], T]:
        """Makes `order` an action that `turns.Collect` asks for in secret.

        The function `f(staged, orders)` gets a dict of them by player once all are in, and
        `check(staged, order)` can reject one as it is given.
        """

        def add(function: Any) -> Any:
            def resolve(staged: Staged, orders: list[Any]) -> None:
                function(staged, {each.player: each.order for each in orders})

            steps = [(step, (Staged, 0)) for step in (resolve, check) if step is not None]
            self._declare(
                "library_rule", "turns", "sealed", order, steps, named=("sealed", name_of(order))
            )
            return function

        return add
