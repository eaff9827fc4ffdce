"""Takt's Python package and plain NumPy at the same work, for the benchmarks to time.

usage: python_models.py columns|agents|numpy|bundled|copy|in|out SIZE
"""

import numpy as np

import takt
from commands import serve

town = takt.Model("town")


@town.component
class Purse:
    coins: int


@town.component
class Body:
    x: float
    y: float
    mass: float
    age: int


town.invariant("no overdraft", Purse.coins >= 0)


def give(ctx: takt.Context) -> None:
    everyone = ctx.columns(Purse).entities
    payments = ctx.propose_each(everyone)
    payments.subtract(everyone, Purse.coins, 1)
    payments.add(ctx.rng.choice(everyone, len(everyone)), Purse.coins, 1)


def give_one(ctx: takt.Context, me: takt.Entity) -> None:
    payment = ctx.propose()
    payment.subtract(me, Purse.coins, 1)
    payment.add(ctx.random_entity(Purse), Purse.coins, 1)


class ByColumns:
    def __init__(self, agents: int) -> None:
        self.add_rule()
        self.sim = town.start(seed=1, init={Purse: {"coins": np.full(agents, 10)}})

    def add_rule(self) -> None:
        town.system(give)

    def step(self) -> None:
        self.sim.tick()

    def measure(self) -> float:
        return float(self.sim.world.columns(Purse)[Purse.coins].var())


class ByAgent(ByColumns):
    def add_rule(self) -> None:
        town.each(give_one, having=Purse)


class Unchecked:
    def __init__(self, agents: int) -> None:
        self.coins = np.full(agents, 10)
        self.rng = np.random.default_rng(1)

    def step(self) -> None:
        pays = self.coins > 0
        payees = self.rng.integers(len(self.coins), size=np.count_nonzero(pays))
        self.coins += np.bincount(payees, minlength=len(self.coins)) - pays

    def measure(self) -> float:
        return float(self.coins.var())


class Bundled:
    """What `takt run wealth --ticks 1000` does."""

    def __init__(self, agents: int) -> None:
        self.agents = agents
        self.total = 0

    def step(self) -> None:
        run = takt.load("wealth").run(1000, {"agents": self.agents})
        self.total += run.sim.metrics["total"]

    def measure(self) -> float:
        return self.total


class Copying:
    def __init__(self, rows: int) -> None:
        import pandas as pd

        numbers = np.arange(rows)
        self.frame = pd.DataFrame({"x": numbers / 2, "y": numbers / 4, "mass": 1.0, "age": numbers})
        self.moved = 0

    def move(self) -> int:
        return len([self.frame[name].to_numpy().copy() for name in self.frame][-1])

    def step(self) -> None:
        self.moved += self.move()

    def measure(self) -> float:
        return self.moved


class FrameIn(Copying):
    def move(self) -> int:
        return town.start(init={Body: self.frame}).world.count(Body)


class FrameOut(Copying):
    def __init__(self, rows: int) -> None:
        super().__init__(rows)
        self.world = town.start(init={Body: self.frame}).world

    def move(self) -> int:
        return len(self.world.frame(Body))


if __name__ == "__main__":
    serve(
        {
            "columns": ByColumns,
            "agents": ByAgent,
            "numpy": Unchecked,
            "bundled": Bundled,
            "copy": Copying,
            "in": FrameIn,
            "out": FrameOut,
        }
    )
