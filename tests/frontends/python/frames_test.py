"""Frames in and out, Arrow and networkx."""

import enum
from decimal import Decimal
from typing import Annotated

import networkx
import numpy as np
import pandas as pd
import pytest

import takt
from takt import network

model = takt.Model("kinds")


class Mood(enum.Enum):
    calm = 1
    angry = 2


@model.record
class Home:
    x: np.int16 = 0
    y: np.float32 = 0.5


@model.component
class Person:
    mood: Mood = Mood.angry
    home: Home = Home()
    friend: takt.Entity | None = None
    cash: Annotated[Decimal, 2] = Decimal("1.25")
    age: int | None = None
    tags: list[str] = []
    stock: dict[str, int] = {}
    from_: str = "=here"
    is_rich: bool = False


ANN = Person(
    Mood.calm, Home(3, 4), takt.Entity(1), Decimal("-0.07"), 40, ["a", "é"], {"tin": 2}, "", True
)


@pytest.fixture
def world():
    sim = model.start()
    sim.spawn(ANN, name="ann")
    sim.spawn(Person())
    return sim.world


def test_every_kind_of_field_comes_back_from_a_frame(world):
    frame = world.frame(Person)
    assert list(frame) == [
        "name",
        "mood",
        "home.x",
        "home.y",
        "friend",
        "cash",
        "age",
        "tags",
        "stock",
        "from",
        "is_rich",
    ]
    assert world.get(frame.index[0], Person) == ANN and frame.loc[
        world.find("ann"), "cash"
    ] == Decimal("-0.07")
    assert model.start(init={Person: frame}).hash() == world.hash()


def test_references_follow_their_entities_whatever_the_new_handles_are():
    sim = model.start()
    first, second, third = (sim.spawn(Person(age=age)) for age in (1, 2, 3))
    sim.edit(lambda updates: updates.set(second, Person.friend, third))
    sim.destroy(first)
    numbered = pd.DataFrame({"name": [1, 0], "age": [2, 3], "friend": [0, None]})
    for frame in sim.world.frame(Person), numbered:
        world = model.start(init={Person: frame}).world
        assert world.get(world.get(0, Person).friend, Person).age == 3


def test_a_frame_loads_with_names_gaps_defaults_and_a_mapping():
    frame = pd.DataFrame(
        {"who": ["ann", "bob"], "friend": ["bob", np.nan], "age": [np.nan, 30], "cash": [0.1, 2]}
    )
    world = model.start(init={Person: frame}, map={"name": "who"}).world
    assert [row for _, row in world.each(Person)] == [
        Person(friend=1, cash=Decimal("0.1")),
        Person(age=30, cash=2),
    ]


@pytest.mark.parametrize(
    "columns, message",
    [
        (
            {"home.x": [1, 40_000]},
            "column 'home.x' of Person: row 1: 40000 is not a whole number that fits in i16",
        ),
        ({"home.x": np.array([1.5])}, "row 0: 1.5 is not a whole number"),
        ({"home.x": [1, None]}, "row 1: expected a whole number, but got None"),
        ({"cash": [Decimal(1), Decimal("0.001")]}, "column 'cash' of Person: row 1"),
        ({"mood": ["calm", "clam"]}, "row 1: .*clam"),
        ({"friend": ["nobody"]}, "no entity is named 'nobody'"),
        ({"name": ["ann", "ann"]}, "'ann' is in rows 0 and 1"),
        ({"friend": [5]}, "entity #5 is in neither"),
        ({"moood": ["calm"]}, 'the nearest is "moood"'),
    ],
)
def test_a_bad_frame_names_its_place_and_loads_nothing(columns, message):
    sim = model.start()
    with pytest.raises((ValueError, TypeError, takt.Error), match=message):
        sim.load({Person: pd.DataFrame({"name": ["x", "y"][: len(*columns.values())], **columns})})
    assert sim.hash() == model.start().hash()


def test_a_row_that_breaks_an_invariant_is_named(town):
    with pytest.raises(takt.Error, match="row 5000 of Purse: no overdraft"):
        town.model.start(init={town.Purse: {"coins": 4999 - np.arange(6000)}})


def test_frames_give_the_hash_of_the_same_files(command):
    clearing = takt.load("clearing")
    cash = pd.DataFrame({"name": ["cat", "ann"], "balance": ["1.5", "5"]})
    debts = pd.DataFrame(
        {"debtor": ["ann", "ann", "bob"], "to": ["dan", "bob", "cat"], "weight": [6, 4, 4.5]}
    )
    cash.to_csv("cash.csv", index=False)
    debts.to_csv("debts.csv", index=False)
    expected = command(
        "run",
        "clearing",
        "--init",
        "Account=cash.csv",
        "--init",
        "Link=debts.csv",
        "--map",
        "from=debtor",
        "--json",
    )
    for accounts, links in (cash, debts), ("cash.csv", "debts.csv"):
        run = clearing.run(
            init={takt.ledger.Account: accounts, network.Link: links}, map={"from": "debtor"}
        )
        assert run.sim.hash() == expected["hash"]


def test_a_run_keeps_metrics_and_panels_from_tick_0():
    wealth = takt.load("wealth")
    Purse = wealth.types.Purse
    run = wealth.start({"agents": 3}).run(5, metrics=True, panels=Purse, every=2)
    assert run.metrics.index.tolist() == [0, 2, 4] and run.metrics["gini"][0] == 0
    assert run.panels[Purse].groupby("tick")["coins"].sum().to_dict() == {0: 30, 2: 30, 4: 30}
    with pytest.raises(takt.Error, match="rejections=True"):
        run.rejections


@pytest.mark.parametrize("kind", [networkx.Graph, networkx.DiGraph])
def test_a_graph_comes_back_from_the_engine(town, kind):
    graph = kind([("a", "b", {"weight": 0.1 + 0.2}), ("b", 7), (7, 7)])
    graph.add_node("alone")
    networkx.set_node_attributes(graph, 5, "coins")
    town.model.use(network)
    sim = town.model.start(init=takt.from_networkx(graph, town.Purse))
    back = takt.to_networkx(sim.world, town.Purse)
    expected = networkx.relabel_nodes(graph, str).to_directed()
    assert dict(back.nodes(data=True)) == dict(expected.nodes(data=True))
    assert sorted(back.edges(data="weight")) == sorted(expected.edges(data="weight", default=1))
    sim.destroy(sim.world.find("b"))
    assert list(takt.to_networkx(sim.world).edges) == [("7", "7")]


def test_a_node_in_an_attribute_is_its_entity():
    graph = networkx.DiGraph([(5, 3), (3, 0)])
    networkx.set_node_attributes(graph, 0, "friend")
    graphs = takt.Model("graphs")
    graphs.use(network)
    for _ in range(2):
        world = graphs.start(init=takt.from_networkx(graph, Person)).world
        assert set(world.columns(Person)[Person.friend]) == {world.find("0")}
        graph = takt.to_networkx(world, Person)
    with pytest.raises(KeyError, match="amount"):
        takt.from_networkx(graph, weight="amount")


def test_arrow_carries_every_kind_of_field(world):
    pyarrow, parquet, polars = (
        pytest.importorskip(name) for name in ("pyarrow", "pyarrow.parquet", "polars")
    )
    table = pyarrow.table(world.arrow(Person))
    table.validate(full=True)
    parquet.write_table(table, "people.parquet")
    first = {
        "entity": 0,
        "name": "ann",
        "mood": "calm",
        "home.x": 3,
        "home.y": 4,
        "friend": 1,
        "cash": Decimal("-0.07"),
        "age": 40,
        "tags": ["a", "é"],
        "stock": [{"key": "tin", "value": 2}],
        "from": "",
        "is_rich": True,
    }
    for rows in (
        parquet.read_table("people.parquet").to_pylist(),
        polars.DataFrame(world.arrow(Person)).to_dicts(),
    ):
        assert (
            rows[0] == first and [rows[1][name] for name in ("name", "friend", "age")] == [None] * 3
        )
    for frame in table, polars.DataFrame(world.arrow(Person)):
        loaded = model.start(
            init={Person: frame.select(["entity", "name", "mood", "cash", "friend", "age"])}
        ).world
        assert [(row.cash, row.friend, row.age) for _, row in loaded.each(Person)] == [
            (ANN.cash, 1, 40),
            (Person().cash, None, None),
        ]
    run = takt.load("clearing").run(2, metrics=True, rejections=True)
    assert (
        polars.DataFrame(run.arrow("metrics"))["unpaid"].to_list() == run.metrics["unpaid"].tolist()
    )
    assert pyarrow.table(run.arrow("rejections")).num_rows == 0
