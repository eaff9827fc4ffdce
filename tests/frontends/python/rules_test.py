"""Every kind of rule."""

from decimal import Decimal

import pytest

import takt
from takt import grid, ledger, market


def reasons(report):
    assert report.failures == []
    return [each.reason for each in report.rejections]


def test_a_query_rewrites_its_own_row_under_the_invariants(town):
    @town.model.parameters
    class Rents:
        weekly: int = 4

    @town.model.each
    def pay_rent(purse: takt.Edit[town.Purse], rents: Rents):
        purse.coins -= rents.weekly

    sim = town.model.start()
    assert reasons(sim.tick()) == ["no overdraft"] * 2 and town.coins(sim) == [6, 0, 3]
    sim.run(2, at={3: {"weekly": 1}})
    assert town.coins(sim) == [1, 0, 2] and sim.parameters == {"weekly": 1}


def test_a_query_has_optional_components_filters_and_an_order(town):
    @town.model.component
    class Bonus:
        coins: int

    @town.model.each(stage="late", after="add", having=Bonus, every=2)
    def double(purse: takt.Edit[town.Purse]):
        purse.coins *= 2

    @town.model.each(stage="late", when=lambda ctx: ctx.tick < 3)
    def add(bonus: Bonus | None, purse: takt.Edit[town.Purse]):
        purse.coins += 1 if bonus is None else bonus.coins

    sim = town.model.start()
    assert sim.edit(lambda updates: updates.insert(town.bob, Bonus(5)))
    sim.run(3)
    assert town.coins(sim) == [12, 20, 5]


def test_an_acceptor_sees_earlier_sets_and_cannot_swallow_its_rejection(town):
    Purse, after_failure = town.Purse, []

    @town.model.action
    def pay(staged: takt.Staged, payer: takt.Entity, action: town.Pay):
        staged.add(action.to, Purse.coins, action.coins)
        try:
            staged.require(Purse.coins >= action.coins, "too poor", at=payer)
        except BaseException:
            after_failure.append(payer)
            return -1
        staged.subtract(payer, Purse.coins, action.coins)
        return staged.get(payer, Purse).coins

    sim = town.model.start()
    for payer, payee, coins in (
        (town.ann, town.bob, 7),
        (town.bob, town.cat, 5),
        (town.ann, town.cat, 4),
    ):
        sim.submit(payer, town.Pay(payee, coins))
    assert [(each.result, each.reason) for each in sim.tick().receipts] == [
        (3, ""),
        (2, ""),
        (None, "too poor"),
    ]
    assert town.coins(sim) == [3, 2, 8] and after_failure == [town.ann]


def test_agents_resolvers_constraints_and_handlers_work_together(town):
    model, Purse, Pay, seen = town.model, town.Purse, town.Pay, []

    @model.record
    class Flagged:
        coins: int

    @model.record
    class Wish:
        coins: int

    @model.provide
    def wish(me: takt.Entity, ctx) -> Wish:
        return Wish(ctx.get(me, Purse.coins))

    @model.agent(given=Wish, receipts=True, having=Purse)
    def donate(me: takt.Entity, ctx):
        seen.extend(each.reason for each in ctx.receipts())
        return None if me == town.bob else [Pay(town.bob, ctx.given(Wish).coins)]

    @model.translate
    def pay(updates: takt.UpdateSet, payer: takt.Entity, action: Pay):
        updates.subtract(payer, Purse.coins, action.coins)
        updates.add(action.to, Purse.coins, action.coins)

    @model.resolve
    def tax(proposal: takt.Proposal):
        for position, update in enumerate(proposal.updates()):
            if (update.verb, update.type, proposal.origin) == ("add", Purse, "donate"):
                proposal.replace(position, update.value - 1)

    @model.constraint("at most 5")
    def limit(check: takt.Check):
        spent = max(
            check.before(each, Purse.coins) - check.get(each, Purse.coins)
            for each in check.written(Purse)
        )
        check.raise_event(Flagged(spent))
        return spent <= 5

    @model.handle
    def fine(event: Flagged, ctx):
        ctx.propose().subtract(ctx.entity, Purse.coins, 1)

    @model.system(stage="late", events=Flagged)
    def count(ctx):
        seen.extend(ctx.events(Flagged))

    sim = model.start()
    assert reasons(sim.tick()) == ["at most 5"] and town.coins(sim) == [9, 2, 0]
    sim.tick()
    assert seen == [Flagged(10), "at most 5", "", Flagged(9)]


def test_joined_sets_pass_or_fail_as_one(town):
    @town.model.action
    def pay(staged: takt.Staged, action: town.Pay):
        staged.subtract(staged.entity, town.Purse.coins, action.coins)
        staged.add(action.to, town.Purse.coins, action.coins)

    @town.model.resolve_all(town.Pay)
    def net(proposals):
        for proposal in proposals:
            proposal.drop("too much") if proposal.operation(town.Pay).coins > 99 else proposal.join(
                proposals[0]
            )

    sim = town.model.start()
    sim.submit_each(
        [town.bob, town.cat, town.ann], town.Pay([town.cat, town.bob, town.bob], [50, 51, 100])
    )
    assert reasons(sim.tick()) == ["too much"] and town.coins(sim) == [10, 1, 2]


def test_owners_merges_tables_and_views(town):
    model, builds = town.model, []
    Stock = model.table("Stock", str, int)

    @model.resource
    class Note:
        text: str = ""

    @model.record
    class Deliver:
        good: str

    model.owner("warehouse", Stock)
    model.merge(Note, lambda snapshot, staged, proposed: Note(staged.text + proposed.text))

    @model.action(part_of="warehouse")
    def deliver(staged: takt.Staged, order: Deliver):
        (staged.add if staged.has(order.good, Stock) else staged.insert)(order.good, Stock, 2)

    @model.view
    def names(world) -> list[str]:
        builds.append(1)
        return [world.name_of(entity) for entity, _ in world.each(town.Purse)]

    @model.each(having=town.Purse)
    def sign(me: takt.Entity, ctx):
        ctx.propose().set(takt.resource, Note(ctx.view(names)[me][0]))

    sim = model.start()
    for good in "tin", "iron", "tin":
        sim.submit(Deliver(good))
    assert reasons(sim.tick()) == [] and sim.world.resource(Note) == Note("abc") and builds == [1]
    assert sim.world.rows(Stock) == [("iron", 2), ("tin", 4)]
    assert (
        sim.world.rows(Stock, backwards=True, limit=1) == sim.world.rows(Stock, "j") == [("tin", 4)]
    )
    assert sim.edit(lambda updates: updates.add("tin", Stock, 1)).code == "not_owner"


@pytest.mark.parametrize(
    "condition, passes",
    [
        (lambda Row: Row.a + 1 > Row.d * 2, True),
        (lambda Row: Row.a - Row.d == Decimal("1.99"), True),
        (lambda Row: Row.d < Decimal("1.0100000000000001"), True),
        (lambda Row: (Row.a >= 0) & (Row.f > 0.5), False),
        (lambda Row: (-Row.a > 0) | ~Row.flag, True),
        (lambda Row: Row.flag, False),
        (lambda Row: 2 * Row.f != 1, False),
    ],
)
def test_the_engine_checks_an_expression_as_python_would(condition, passes):
    model = takt.Model("rows")

    @model.component
    class Row:
        a: int = 3
        d: Decimal = Decimal("1.01")
        f: float = 0.5
        flag: bool = False

    model.invariant("sound", condition(Row))
    assert bool(model.start().edit(lambda updates: updates.spawn(Row()))) == passes


def test_the_ledger_a_market_and_a_grid_work_from_python():
    model = takt.Model("fair")
    model.use(ledger, "wheat")
    model.use(market)
    model.use(grid)
    model.allow(market.LimitOrder)
    sim = model.start()
    sim.set_resource(grid.Grid(5, 5, exclusive=True))
    farm = sim.spawn(ledger.Account(), grid.Cell(1, 1))
    mill = sim.spawn(ledger.Account(Decimal("100.10")), grid.Cell(2, 2))
    exchange = sim.spawn(market.Market(good="wheat"))
    sim.apply(ledger.Issue(farm, 5, "wheat"))
    for trader, side in (farm, "sell"), (mill, "buy"):
        sim.submit(
            trader,
            market.LimitOrder(market=exchange, side=side, price=Decimal("3.30"), quantity=3),
        )
    assert reasons(sim.tick()) == []
    assert sim.world.frame(ledger.Account)["balance"].tolist() == [Decimal("9.9"), Decimal("90.2")]
    assert ledger.holding(sim.world, mill, "wheat").balance == 3 and all(
        each.ok for each in ledger.audit(sim.world)
    )
    assert [each.entity for each in grid.within(sim.world, grid.Cell(1, 1), 1, farm)] == [mill]
    assert grid.random_empty_cell(sim.world, rng=sim.rng()) not in (
        grid.Cell(1, 1),
        grid.Cell(2, 2),
    )


def test_python_rules_extend_a_loaded_model():
    wealth = takt.load("wealth")
    Purse = wealth.types.Purse

    @wealth.parameters
    class Policy:
        gift: int = 1

    @wealth.check
    def is_kind(parameters):
        if parameters["gift"] < 0:
            raise ValueError("a gift is not negative")

    @wealth.each(stage="late")
    def give(purse: takt.Edit[Purse], policy: Policy):
        purse.coins += policy.gift

    wealth.setup(lambda sim: sim.spawn(Purse(5)))
    wealth.metric(lambda world: world.count(Purse), name="people")
    metrics = wealth.run(3, {"agents": 9, "gift": 2}, metrics=True).metrics
    assert metrics["total"].tolist() == [95, 115, 135, 155] and set(metrics["people"]) == {10}
    assert takt.load("wealth").run(3, {"agents": 9}).sim.metrics["total"] == 90
    with pytest.raises(ValueError, match="not negative"):
        wealth.start({"gift": -1})
    with pytest.raises(takt.Error, match="must be from 1"):
        wealth.start({"agents": 0})
