"""Failures, mistakes, threads and Ctrl-C. None may crash the interpreter or leave half a tick."""

import copy
import os
import pickle
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import takt


def test_an_exception_is_a_failure_with_its_traceback(town, caplog):
    @town.model.system
    def broken(ctx):
        ctx.propose().add(town.bob, town.Purse.coins, 100)
        return 1 / 0

    town.model.system(lambda ctx: ctx.propose().add(town.cat, town.Purse.coins, 1), name="sound")
    sim = town.model.start()
    (failure,) = sim.tick().failures
    assert (failure.code, failure.rule, town.coins(sim)) == ("threw", "broken", [10, 0, 4])
    assert "return 1 / 0" in failure.detail and "misuse_test.py" in failure.source
    assert "\nZeroDivisionError" in caplog.text
    strict = town.model.start(on_failure="stop")
    with pytest.raises(takt.Error, match="\nZeroDivisionError"):
        strict.tick()
    assert (strict.world.tick, town.coins(strict)) == (0, [10, 0, 3])


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda t, ctx, row: setattr(ctx.get(t.ann, t.Purse), "coins", 1), "takt.Edit[Purse]"),
        (lambda t, ctx, row: setattr(row, "coin", 1), 'the nearest is "coins"'),
        (lambda t, ctx, row: setattr(row, "coins", 0.5), "Purse.coins: "),
        (lambda t, ctx, row: setattr(row, "coins", 2**64), "Purse.coins: "),
        (lambda t, ctx, row: delattr(row, "coins"), "coins"),
        (lambda t, ctx, row: ctx.propose().add("ann", t.Purse.coins, 1), "world.find"),
        (lambda t, ctx, row: ctx.propose().add(t.ann, "coins", 1), "expected a component"),
        (
            lambda t, ctx, row: ctx.propose().add(t.ann, t.Purse.coins, t.bob),
            "expected a whole number",
        ),
        (lambda t, ctx, row: ctx.propose().emit(t.Pay), "call it"),
        (lambda t, ctx, row: ctx.propose().emit(object()), "not a Takt type"),
        (
            lambda t, ctx, row: ctx.propose_each([t.ann]).add([t.ann, t.bob], t.Purse.coins, 1),
            "expected 1 values",
        ),
        (
            lambda t, ctx, row: ctx.propose_each([t.ann]).add(
                t.ann, t.Purse.coins, np.ones((1, 2))
            ),
            "expected a whole",
        ),
        (lambda t, ctx, row: ctx.get(t.ann, t.Pay), "there is no Pay at #0"),
        (lambda t, ctx, row: ctx.rng.choice([]), "nothing to draw"),
        (lambda t, ctx, row: ctx.events(t.Pay), "does not read Pay"),
        (lambda t, ctx, row: t.sim.tick(), "within its own rules"),
        (lambda t, ctx, row: t.sim.world, "simulation"),
        (lambda t, ctx, row: ThreadPoolExecutor().submit(ctx.count).result(), "on its thread"),
        (lambda t, ctx, row: ctx.rng.chance(np.nan), "a probability must be from 0 to 1"),
        (lambda t, ctx, row: 5, "only an agent"),
    ],
)
def test_a_mistake_in_a_rule_is_explained(town, mistake, message):
    @town.model.each
    def rule(ctx, row: takt.Edit[town.Purse]):
        return mistake(town, ctx, row)

    town.sim = town.model.start()
    assert message in town.sim.tick().failures[0].detail and town.coins(town.sim) == [10, 0, 3]


def test_nothing_that_was_lent_works_later(town):
    kept = []
    town.model.setup(lambda sim: kept.append(sim.tick))

    @town.model.system
    def keep(ctx):
        sets = ctx.propose_each([town.ann])
        kept.extend(
            [
                ctx.propose,
                ctx.rng.random,
                lambda updates=ctx.propose(): updates.destroy(town.ann),
                lambda: sets.destroy(town.ann),
            ]
        )

    sim = town.model.start()
    sim.tick()
    sim.edit(lambda updates: kept.append(updates.spawn))
    del sim
    for use in kept:
        with pytest.raises(takt.Error, match="only within th"):
            use()


def test_a_mistake_in_a_declaration_is_raised_at_once(town):
    model = town.model
    for mistake, message in [
        (
            lambda: model.each(lambda purse: None, name="x"),
            "parameter 'purse' of <lambda>: annotate it",
        ),
        (lambda: model.system(lambda ctx: None), "pass name="),
        (lambda: model.system(lambda ctx: None, name="x", evry=2), 'the nearest is "every"'),
        (lambda: model.translate(lambda updates: None, name="x"), "exactly one record"),
        (lambda: model.invariant("x", 0 <= town.Purse.coins <= 5), "join comparisons"),
        (
            lambda: model.component(type("Bag", (), {"__annotations__": {"items": set}})),
            "Bag.items: a field cannot",
        ),
        (lambda: model.parameters(type("Rates", (), {"tax": 0.1})), "Rates.tax needs a type"),
        (lambda: model.system(lambda: (yield), name="x"), "only an agent can yield"),
        (lambda: takt.load("wealth").sweep({"coins": [1, 1]}), "^vary coins: "),
        (lambda: takt.load("wealht"), 'the nearest is "wealth"'),
        (lambda: takt.load("wealth").start({"agent": 1}), 'the nearest is "agents"'),
        (
            lambda: takt.load("wealth").start({"agents": "x"}),
            'parameter "agents": expected a whole number',
        ),
        (lambda: model.start().run(-1), "ticks must be at least 0"),
        (lambda: model.start().rewind(0), "history=N"),
    ]:
        with pytest.raises((TypeError, ValueError, takt.Error), match=message):
            mistake()


def test_a_notebook_cell_that_runs_again_replaces_what_it_declared():
    cell = """
@model.parameters
class Start: coins: int = {0}
@model.component
class Purse: coins: int
@model.population
def people(sim, start: Start): sim.spawn(Purse(start.coins))
@model.each
def earn(purse: takt.Edit[Purse]): purse.coins += {0}
@model.metric
def coins(world): return world.get(0, Purse.coins) * world.count()
@model.ends_when
def is_late(world): return world.tick >= {0}
"""
    notebook = {"takt": takt, "model": takt.Model("notes"), "__name__": "__main__"}
    model = notebook["model"]
    exec(cell.format(1), notebook)
    stale = notebook["Purse"]
    exec(cell.format(3), notebook)
    sim = model.run().sim
    assert sim.metrics == {"coins": 12}
    for use in lambda: sim.world.frame(stale), lambda: sim.load({stale: {"coins": [1]}}):
        with pytest.raises(takt.Error, match="declared again"):
            use()
    with pytest.raises(takt.Error, match="eran"):
        model.remove("eran")
    model.remove("coins")
    assert model.run().sim.metrics == {}
    exec(cell.format(3) + "model.system(lambda: 0, name='earn')", notebook)
    with pytest.raises(takt.Error, match="earn"):
        model.start()


def test_a_copy_is_a_fork_and_a_library_row_pickles(town):
    sim, rng = town.model.start(), takt.Rng(1)
    copy.copy(sim).tick()
    copy.deepcopy([sim, sim.world])[0].tick()
    assert sim.world.tick == 0 and copy.copy(rng).random() == rng.random()
    assert pickle.loads(pickle.dumps(takt.ledger.Account(3))) == takt.ledger.Account(3)
    assert sim.edit(lambda updates: updates.spawn(town.Purse(sim.rng().integers(9))))


def test_a_second_thread_runs_meanwhile_but_cannot_use_the_simulation():
    sim = takt.load("wealth").start({"agents": 100_000})
    with ThreadPoolExecutor() as pool:
        messages, work = set(), pool.submit(sim.run, 300)
        while not work.done() and not messages:
            try:
                sim.world
            except takt.Error as error:
                messages.add(str(error))
    assert messages == {"another thread is using this simulation: give each thread a fork"}


def test_ctrl_c_stops_a_bundled_model_at_a_whole_tick():
    wealth = takt.load("wealth")
    sim = wealth.start()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        sim.run(10**12)
    assert sim.hash() == wealth.run(sim.world.tick).sim.hash()


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_within_a_rule_finishes_its_tick_and_a_second_undoes_it(town, presses):
    left = [presses]

    @town.model.each
    def earn(ctx, purse: takt.Edit[town.Purse]):
        purse.coins += 1
        if ctx.tick == 3 and left[0] > 0:
            left[0] -= 1
            signal.raise_signal(signal.SIGINT)

    sim = town.model.start(history=5)
    with pytest.raises(KeyboardInterrupt), sim.record("run.takt"):
        sim.run(10**12)
    tick = sim.world.tick
    assert town.coins(sim) == [10 + tick, tick, 3 + tick] and (
        tick == 2 if presses == 2 else tick >= 3
    )
    assert town.model.verify("run.takt").ticks == tick
    sim.run(2)
    sim.rewind(tick + 1)
    assert town.coins(sim)[1] == tick + 1


@pytest.mark.parametrize(
    "draw", [lambda ctx: random.randrange(10**9), lambda ctx, count=iter(range(99)): next(count)]
)
def test_the_check_of_determinism_finds_random_and_state(town, draw):
    town.model.system(
        lambda ctx: ctx.propose().add(town.ann, town.Purse.coins, ctx.rng.integers(99)), name="fair"
    )
    assert town.model.check_determinism(2) == []
    town.model.system(
        lambda ctx: ctx.propose().add(town.ann, town.Purse.coins, draw(ctx)), name="unfair"
    )
    assert [each.rule for each in town.model.check_determinism()] == ["unfair"]
    town.model.setup(lambda sim: sim.spawn(town.Purse(draw(None))))
    assert [each.rule for each in town.model.check_determinism()] == ["set-up"]
