"""A game as a Gymnasium environment. This module needs the package `gymnasium`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._basics import Entity, Error
from ._match import Bot, Match, Player, random_bot
from ._model import Model
from ._random import Rng

__all__ = ["Env"]


def _features(value: Any, path: str = "") -> Iterator[tuple[str, float]]:
    """Lists each number of a view by its path, and each word as a flag."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _features(part, f"{path}/{key}")
    elif isinstance(value, list):
        for position, part in enumerate(value):
            yield from _features(part, f"{path}/{position}")
    elif isinstance(value, str):
        yield f"{path}={value}", 1.0
    elif value is not None:
        yield path, float(value)


class Env(gymnasium.Env):  # type: ignore[misc]
    """One seat of a game, with bots in the other seats.

    An action is an index into `actions`. An observation has the `observation` itself and an
    `action_mask`. The reward is the player's score when the game ends. An action that is refused
    changes nothing, and `info["reason"]` says why.

    By default, `actions` and `features` are those seen in `samples` random matches. For a game
    with rarer ones, pass `actions`, and `observe(view, player)`, which returns an array.
    """

    metadata: dict[str, Any] = {"render_modes": []}

    def __init__(
        self,
        model: Model,
        player: Player | None = None,
        *,
        opponents: Bot = random_bot,
        parameters: Mapping[str, Any] | None = None,
        actions: Sequence[Any] | None = None,
        observe: Callable[[Match, Entity], Any] | None = None,
        samples: int = 200,
        max_steps: int = 10_000,
    ) -> None:
        self._model, self._parameters, self._opponents = model, parameters, opponents
        self._observe, self._max_steps = observe, max_steps
        self.match = model.match(parameters)
        """The match of this episode."""
        seat = self.match._entity(player) or next(iter(self.match.players), None)
        if seat is None or seat not in self.match.players:
            raise Error(f"model {model.name!r} has no such player")
        self.player: Entity = seat
        self.actions, self.features = self._survey(
            samples if actions is None or observe is None else 0
        )
        self.actions = self.actions if actions is None else list(actions)
        self._action_numbers = {repr(action): number for number, action in enumerate(self.actions)}
        self._feature_numbers = {name: number for number, name in enumerate(self.features)}
        self._rng, self._steps = Rng(), 0
        most = np.finfo(np.float32).max
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = gymnasium.spaces.Dict(
            {
                "observation": gymnasium.spaces.Box(
                    -most, most, self._observation().shape, np.float32
                ),
                "action_mask": gymnasium.spaces.MultiBinary(len(self.actions)),
            }
        )

    def _survey(self, samples: int) -> tuple[list[Any], list[str]]:
        actions: dict[str, Any] = {}
        features: set[str] = set()

        def noting(view: Match, player: Entity, legal: Sequence[Any], rng: Rng) -> Any:
            if player == self.player:
                actions.update((repr(action), action) for action in legal)
                features.update(name for name, _ in _features(view.view_json(player)))
            return rng.choice(legal)

        for seed in range(samples):
            match = self._model.match(self._parameters, seed=seed)
            match.play(noting, seed=seed, limit=self._max_steps)
            features.update(name for name, _ in _features(match.view_json(self.player)))
        return [
            actions[key] for key in sorted(actions, key=lambda text: (len(text), text))
        ], sorted(features)

    def _observation(self) -> NDArray[np.float32]:
        if self._observe is not None:
            return np.array(self._observe(self.match.view(self.player), self.player), np.float32)
        observation = np.zeros(len(self.features), np.float32)
        for name, value in _features(self.match.view_json(self.player)):
            if name in self._feature_numbers:
                observation[self._feature_numbers[name]] = value
        return observation

    def action_masks(self) -> NDArray[np.int8]:
        """Returns 1 for each action that is legal now."""
        mask = np.zeros(len(self.actions), np.int8)
        legal = [] if self.match.is_over else self.match.legal_actions(self.player)
        mask[
            [self._action_numbers[key] for key in map(repr, legal) if key in self._action_numbers]
        ] = 1
        return mask

    def _next_observation(self) -> dict[str, Any]:
        bots: dict[Player, Bot] = {
            each: self._opponents for each in self.match.players if each != self.player
        }
        while not self.match.is_over and not self.match.legal_actions(self.player):
            if self.match.play(bots, seed=self._rng, limit=1) == 0:
                if (left := self.match.time_left) is None:
                    break
                self.match.wait(left)
        return {"observation": self._observation(), "action_mask": self.action_masks()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Starts a match, and plays until it is the player's turn."""
        super().reset(seed=seed)
        deal, choices = (int(each) for each in self.np_random.integers(2**63, size=2))
        self.match, self._rng, self._steps = (
            self._model.match(self._parameters, seed=deal),
            Rng(choices),
            0,
        )
        return self._next_observation(), {}

    def step(self, action: int) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """Plays an action, and then the other seats."""
        if not 0 <= action < len(self.actions):
            raise ValueError(f"an action is from 0 to {len(self.actions) - 1}, not {action}")
        was_paid = self._steps > 0 and self.match.is_over  # A bot may end it before any step.
        receipt = self.match.act(self.player, self.actions[action])
        observation, is_over = self._next_observation(), self.match.is_over
        self._steps += 1
        is_stuck = not is_over and (
            self._steps >= self._max_steps or not observation["action_mask"].any()
        )
        reward = self.match.score(self.player) if is_over and not was_paid else 0.0
        return (
            observation,
            reward,
            is_over,
            bool(is_stuck),
            {"accepted": receipt.accepted, "reason": receipt.reason},
        )
