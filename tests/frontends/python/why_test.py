"""Asking a replay why, and exploring it, with rules in Python."""

import json
import urllib.parse
import urllib.request

import pandas
import pytest

import takt


@pytest.fixture
def town():
    model = takt.Model("town")

    @model.component
    class Purse:
        coins: int

    @model.record
    class Pay:
        to: takt.Entity
        coins: int

    @model.action
    def pay(staged: takt.Staged, payer: takt.Entity, action: Pay) -> None:
        staged.subtract(payer, Purse.coins, action.coins)
        staged.add(action.to, Purse.coins, action.coins)

    @model.setup
    def two_people(sim: takt.Simulation) -> None:
        sim.spawn(Purse(10), name="ann")
        sim.spawn(Purse(0), name="bob")

    @model.metric(unit="coins")
    def most(world: takt.World) -> int:
        """The fullest purse."""
        return int(world.frame(Purse)["coins"].max())

    sim = model.start()
    ann, bob = sim.world.find("ann"), sim.world.find("bob")
    with sim.record("town.takt"):
        for coins in 3, 4:
            sim.submit(ann, Pay(bob, coins))
            sim.tick()
    return model, Purse, Pay, ann, bob


def test_why_gives_the_models_own_values(town):
    model, Purse, Pay, ann, bob = town
    last, first = model.why("town.takt", bob, Purse.coins)
    assert (last.tick, last.before, last.after, last.actor) == (2, 3, 7, ann)
    assert (first.rule, first.action, first.event) == ("pay", Pay(bob, 3), None)
    assert first.source.startswith(__file__ + ":")
    assert model.why("town.takt", "bob", Purse, tick=1)[0].after == Purse(3)
    frame = pandas.DataFrame(model.why("town.takt", "ann", "Purse.coins", limit=1))
    assert frame[["tick", "after"]].values.tolist() == [[2, 3]]
    with pytest.raises(takt.Error, match='no entity is named "cat"'):
        model.why("town.takt", "cat", Purse.coins)
    with pytest.raises(takt.Error, match="call why on its model"):
        takt.why("town.takt", "ann", "Purse.coins")


def test_why_finds_a_lua_models_resource(source):
    run = takt.load(source / "models/predation/predation.lua").run(2, record="run.takt")
    writes = takt.why("run.takt", takt.resource, "Kills.count")
    assert [each.after for each in writes] == list(range(run.sim.metrics["kills"], 0, -1)) != []


def test_the_explorer_runs_python_rules_again_and_shows_their_source(town):
    def ask(explorer, question):
        return json.load(urllib.request.urlopen(f"{explorer.url}api/{question}"))

    with takt.Explorer(town[0], "town.takt") as explorer:
        write = ask(explorer, "why?tick=2&row=bob&path=Purse.coins")["items"][0]
        assert write["cause"] == "Pay {to: bob, coins: 4}"
        source = ask(explorer, "source?" + urllib.parse.urlencode(write["source"]))
        assert "def pay(" in "".join(source["lines"])
        metric = ask(explorer, "survey?plots=true")["metrics"][0]
        assert metric["meaning"] == "The fullest purse."
        assert metric["plot"]["y"]["title"] == "most (coins)"
    with takt.Explorer(takt.load("wealth"), parameters={"agents": 7}) as explorer:
        assert ask(explorer, "state")["entities"] == 7
