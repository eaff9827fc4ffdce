"""Rules over whole columns, exact amounts and random draws."""

import decimal
import gc
from decimal import Decimal

import numpy as np
import pytest

import takt
from takt import Amounts, ledger


def test_each_set_of_a_column_is_accepted_or_rejected_on_its_own(town):
    Purse = town.Purse

    @town.model.system
    def pay(ctx):
        everyone = ctx.columns(Purse).entities
        sets = ctx.propose_each(everyone)
        sets.subtract(everyone, Purse.coins, [4, 5, 3])
        sets.add(np.roll(everyone, -1), Purse.coins, np.array([4.0, 5, 3]))
        sets.where(everyone == town.cat).spawn(Purse([None, np.nan, 9]))
        sets.emit(town.Pay(everyone, 1))

    sim = town.model.start()
    run = sim.run(1, rejections=True, events=town.Pay)
    assert town.coins(sim) == [9, 4, 0, 9]
    assert run.rejections[["actor", "reason"]].values.tolist() == [[town.bob, "no overdraft"]]
    assert run.events[town.Pay]["to"].tolist() == [town.ann, town.cat]


def test_columns_can_require_destroy_and_write_tables_and_resources(town):
    Purse, Tally = town.Purse, town.model.table("Tally", int, str)

    @town.model.resource
    class Treasury:
        coins: int = 0

    @town.model.system
    def collect(ctx):
        purses = ctx.columns(Purse)
        sets = ctx.propose_each(purses.entities)
        sets.prioritise([0, 1, 2])
        sets.require(purses[Purse].coins > 0, "empty")
        sets.require(Treasury.coins < 3, "enough", at=takt.resource)
        sets.add(takt.resource, Treasury.coins, purses[Purse.coins])
        sets.insert(purses[Purse.coins], Tally, ["a", "b", "c"])
        sets.destroy(takt.if_alive(purses.entities))

    sim = town.model.start()
    assert {each.actor: each.reason for each in sim.tick().rejections} == {
        town.bob: "empty",
        town.ann: "enough",
    }
    assert (town.coins(sim), sim.world.rows(Tally), sim.world.resource(Treasury).coins) == (
        [10, 0],
        [(3, "c")],
        3,
    )


def test_a_column_is_read_only_and_outlives_its_world(town):
    kept = []
    town.model.system(lambda ctx: kept.append(ctx.columns(town.Purse)), name="keep")
    sim = town.model.start()
    sim.tick()
    sim.destroy(town.ann)
    del sim
    gc.collect()
    coins = kept.pop()[town.Purse.coins]
    gc.collect()
    assert coins.tolist() == [10, 0, 3]
    with pytest.raises(ValueError, match="read-only"):
        coins += 1


def test_columns_join_components_and_find_partners(town):
    @town.model.component
    class Friend:
        other: takt.Entity | None

    sim = town.model.start()
    sim.destroy(town.ann)
    reborn = sim.spawn(town.Purse(7), Friend(town.cat))
    sim.spawn(Friend(None))
    purses, both = sim.world.columns(town.Purse), sim.world.columns(Friend, town.Purse)
    assert both.entities.tolist() == [reborn] and both[town.Purse.coins].tolist() == [7]
    assert purses[town.Purse.coins][purses.positions([town.cat, reborn])].tolist() == [3, 7]
    assert sim.world.columns(Friend)[Friend.other].tolist() == [town.cat, -1]
    with pytest.raises(KeyError, match="#0 is not in"):
        purses.positions([town.ann])


def test_a_rule_on_batches_equals_the_same_rule_on_each_entity():
    def hash_with(batches):
        model = takt.Model("bodies")

        @model.component
        class Body:
            x: float
            y: float
            cash: Decimal

        @model.each(batches=batches)
        def move(body: takt.Edit[Body], me: takt.Entity):
            body.x, body.y = body.y, body.x + me
            body.cash += Decimal("0.01")

        sim = model.start(init={Body: {"x": np.arange(1300), "y": np.ones(1300)}})
        assert sim.run(3).failures.empty and sim.world.get(2, Body) == Body(3, 6, Decimal("0.03"))
        return sim.hash()

    assert hash_with(True) == hash_with(False)


def test_money_in_columns_keeps_every_digit():
    model = takt.Model("tax")
    model.use(ledger)

    @model.system
    def tax(ctx):
        accounts = ctx.columns(ledger.Account)
        due = (accounts[ledger.Account.balance] * Decimal("0.1")).round(8, "down")
        ctx.propose_each(accounts.entities).where(due > 0).apply(
            ledger.Transfer(accounts.entities, ctx.find("state"), due)
        )

    balances = [Decimal(0), Decimal("67108864.00000019"), Decimal("99999999999999999999.99999999")]
    sim = model.start(init={ledger.Account: {"name": ["state", "ann", "bob"], "balance": balances}})
    assert sim.run(1).rejected == 0
    assert [str(each) for each in sim.world.frame(ledger.Account)["balance"]] == [
        "10000000000006710886.4",
        "60397977.60000018",
        "90000000000000000000",
    ]


@pytest.mark.parametrize("mode", ["half_even", "half_up", "down", "up", "floor", "ceiling"])
@pytest.mark.parametrize("scale", [1, 10**15])
def test_amounts_agree_with_the_decimal_module(mode, scale):
    rng = takt.Rng(1)
    a = [Decimal(int(each) * scale + 5).scaleb(-3) for each in rng.integers(-9999, 9999, 200)]
    b = [Decimal(int(each) or 2).scaleb(-1) for each in rng.integers(-20, 20, 200)]
    with decimal.localcontext(prec=80, rounding="ROUND_" + mode.upper()):
        left, right = Amounts.of(a), Amounts.of(b)
        assert list(left * right - left + 1) == [x * y - x + 1 for x, y in zip(a, b)]
        assert list(left.round(2, mode)) == [x.quantize(Decimal("0.01")) for x in a]
        assert list(left.divide(right, 1, mode)) == [
            (x / y).quantize(Decimal("0.1")) for x, y in zip(a, b)
        ]
        assert list(np.arange(200) * left.minimum(right)) == [
            i * min(x, y) for i, (x, y) in enumerate(zip(a, b))
        ]
        assert np.mean(right) == sum(b) / 200 and np.max(left) == max(a)
        assert (np.sum(left * left), left[3]) == (sum(x * x for x in a), a[3])


def test_draws_have_their_distributions_and_repeat():
    rng, count = takt.Rng(7), 100_000
    assert takt.Rng(7).random(3).tolist() == [rng.random() for _ in range(3)]
    assert set(rng.integers(2, 5, 1000)) == {2, 3, 4} and (rng.integers([1, 1, 1]) == 0).all()
    assert rng.normal(3, 2, count).std() == pytest.approx(2, abs=0.02)
    assert rng.exponential(4, count).mean() == pytest.approx(4, abs=0.05)
    assert rng.chance(np.full(count, 0.2)).mean() == pytest.approx(0.2, abs=0.005)
    assert np.bincount(rng.choice(3, count, p=[1, 0, 3])) / count == pytest.approx(
        [0.25, 0, 0.75], abs=0.005
    )
    assert sorted(rng.permutation(50)) == list(range(50)) and sorted(
        rng.choice(3, 2, False, [1, 0, 3])
    ) == [0, 2]
    assert takt.math.log(np.array([1.0, 8.0])).tolist() == pytest.approx([0, 3 * np.log(2)])
