"""Models in Mesa, for the benchmarks to time.

usage: mesa_models.py wealth|giving|schelling|shopping AGENTS
"""

import statistics
from typing import Any

import mesa
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid

from commands import serve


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


class Giver(mesa.Agent):
    def __init__(self, model: "Giving") -> None:
        super().__init__(model)
        self.coins = 10

    def give(self) -> None:
        if self.coins > 0:
            self.coins -= 1
            self.random.choice(self.model.people).coins += 1


class Giving(mesa.Model):
    """The rule `give` of the manual, in one pass."""

    def __init__(self, agents: int) -> None:
        super().__init__(rng=1)
        self.people = [Giver(self) for _ in range(agents)]

    def step(self) -> None:
        self.agents.do("give")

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


class Firm(mesa.Agent):
    def __init__(self, model: "Shopping") -> None:
        super().__init__(model)
        self.price = self.random.uniform(0.9, 1.1)
        self.inventory = 60.0
        self.money = 0.0
        self.workers = 10

    def produce(self) -> None:
        self.inventory += 3 * self.workers


class Household(mesa.Agent):
    def __init__(self, model: "Shopping", suppliers: list[Firm]) -> None:
        super().__init__(model)
        self.money = 1e9
        self.demand = 2.9
        self.bought = 0.0
        self.suppliers = suppliers

    def shop(self) -> None:
        suppliers = list(self.suppliers)
        wanted = self.demand
        while wanted > 0.05 * self.demand and suppliers:
            firm = suppliers.pop(self.random.randrange(len(suppliers)))
            amount = min(wanted, firm.inventory, self.money / firm.price)
            firm.inventory -= amount
            firm.money += amount * firm.price
            self.money -= amount * firm.price
            wanted -= amount
        self.bought = self.demand - wanted


class Shopping(mesa.Model):
    def __init__(self, agents: int) -> None:
        super().__init__(rng=1)
        firms = [Firm(self) for _ in range(agents // 11)]
        for _ in range(10 * len(firms)):
            Household(self, self.random.sample(firms, 7))

    def step(self) -> None:
        self.agents_by_type[Household].shuffle_do("shop")
        self.agents_by_type[Firm].do("produce")

    def measure(self) -> float:
        return statistics.mean(household.bought for household in self.agents_by_type[Household])


if __name__ == "__main__":
    serve({"wealth": Wealth, "giving": Giving, "schelling": Schelling, "shopping": Shopping})
