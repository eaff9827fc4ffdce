"""The wealth and Schelling models in Mesa, for the benchmarks to time.

usage: mesa_models.py wealth|schelling AGENTS

Each line of input is a command, and gets one number in answer: "reset" starts afresh, "step" runs a
tick, and "measure" gives the variance of wealth, or the percentage of residents who are content.
"""

import statistics
import sys
from typing import Any

import mesa
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid


class Person(mesa.Agent):
    def __init__(self, model: "Wealth") -> None:
        super().__init__(model)
        self.coins = 10
        self.pays = False

    def decide(self) -> None:
        self.pays = self.coins > 0

    def pay(self) -> None:
        if self.pays:
            other = self
            while other is self:
                other = self.random.choice(self.model.people)
            self.coins -= 1
            other.coins += 1


class Wealth(mesa.Model):
    def __init__(self, agents: int) -> None:
        super().__init__(rng=1)
        # A list, because choosing from an AgentSet takes time in proportion to its size.
        self.people = [Person(self) for _ in range(agents)]

    def step(self) -> None:
        self.agents.do("decide")
        self.agents.do("pay")

    def measure(self) -> float:
        return statistics.pvariance(person.coins for person in self.people)


class Resident(CellAgent):
    def __init__(self, model: "Schelling", cell: Any, group: int) -> None:
        super().__init__(model)
        self.cell = cell
        self.group = group

    def is_content(self) -> bool:
        around = self.cell.get_neighborhood(radius=2).agents
        return sum(other.group == self.group for other in around) >= 8


class Schelling(mesa.Model):
    def __init__(self, agents: int) -> None:
        super().__init__(rng=1)
        self.grid = OrthogonalMooreGrid((100, 100), capacity=1, random=self.random)
        for number, cell in enumerate(self.random.sample(self.grid.all_cells.cells, agents)):
            Resident(self, cell, number % 2).is_content()  # Fills Mesa's cache of neighbourhoods.

    def step(self) -> None:
        empty = [cell for cell in self.grid.all_cells if cell.is_empty]
        movers = [agent for agent in self.agents if not agent.is_content()]
        self.random.shuffle(movers)
        for agent in movers:
            cell = self.random.choice(empty)
            if cell.is_empty:
                agent.cell = cell

    def measure(self) -> float:
        return 100 * statistics.mean(agent.is_content() for agent in self.agents)


def main() -> None:
    make: Any = Wealth if sys.argv[1] == "wealth" else Schelling
    agents = int(sys.argv[2])
    model = make(agents)
    for line in sys.stdin:
        command = line.strip()
        if command == "reset":
            model = make(agents)
        elif command == "step":
            model.step()
        print(model.measure() if command == "measure" else 0, flush=True)


if __name__ == "__main__":
    main()
