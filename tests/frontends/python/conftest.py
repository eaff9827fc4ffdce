"""Each test runs in an empty folder. `town` is a small model to add rules to."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

import takt


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def source():
    return Path(__file__).resolve().parents[3]


@pytest.fixture
def command():
    def run(*words):
        done = subprocess.run(
            ["takt", *map(str, words)], capture_output=True, text=True, check=True
        )
        return json.loads(done.stdout) if "--json" in words else done.stdout

    return run


@pytest.fixture
def town():
    model = takt.Model("town")

    @model.component
    class Purse:
        coins: int = 0

    @model.record
    class Pay:
        to: takt.Entity
        coins: int

    model.invariant("no overdraft", Purse.coins >= 0)

    @model.population
    def populate(sim):
        for name, coins in {"ann": 10, "bob": 0, "cat": 3}.items():
            sim.spawn(Purse(coins), name=name)

    def coins(sim):
        return sim.world.columns(Purse)[Purse.coins].tolist()

    ann, bob, cat = map(takt.Entity, range(3))
    return SimpleNamespace(
        model=model, Purse=Purse, Pay=Pay, coins=coins, ann=ann, bob=bob, cat=cat
    )
