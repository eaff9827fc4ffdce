"""Sweeps on threads, processes, executors and MPI."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import takt
from takt import ledger

SCRIPT = """
import functools, os, takt
model = takt.load("wealth")
gift = functools.cache(lambda: {gift})

@model.each(stage="late")
def give(purse: takt.Edit[model.types.Purse]):
    purse.coins += gift()

@model.setup
def note(sim):
    with open("started", "a") as started:
        print(os.getpid(), file=started)

runs = model.sweep({{"agents": [2, 3]}}, seeds={seeds}, ticks=2, out="runs.csv",
                   mpi={mpi}, workers=2)
print(*runs.get("total", []), end="")
"""


def run_script(gift=1, seeds=2, launcher=()):
    """Returns what the script printed, and the process of each run that it did."""
    Path("sweep.py").write_text(SCRIPT.format(gift=gift, seeds=seeds, mpi=bool(launcher)))
    Path("started").write_text("")
    done = subprocess.run(
        [*launcher, sys.executable, "sweep.py"], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, Path("started").read_text().split()


@pytest.fixture
def bank():
    model = takt.Model("bank")
    model.use(ledger)

    @model.parameters
    class Policy:
        rate: Decimal = Decimal(0)
        label: str = "=a,b"

    @model.record
    class Paid:
        amount: Decimal

    @model.each
    def pay_interest(me: takt.Entity, account: ledger.Account, policy: Policy, ctx):
        if interest := round(account.balance * policy.rate, 2):
            payment = ctx.propose()
            payment.apply(ledger.Issue(me, interest))
            payment.emit(Paid(interest))

    model.metric(lambda world: ledger.audit(world)[0].balances, name="money")
    model.metric(lambda world: os.getpid(), name="process")
    return model


def test_a_sweep_has_the_rows_of_the_command(command):
    command(
        "sweep", "wealth", "--vary", "coins=1:3", "--seeds", 2, "--ticks", 9, "--out", "theirs.csv"
    )
    ours = takt.load("wealth").sweep({"coins": range(1, 4)}, seeds=2, ticks=9)
    theirs = pd.read_csv("theirs.csv", dtype={"hash": str}, float_precision="round_trip")
    for name in "seed", "coins", "hash", "gini", "total":
        assert ours[name].tolist() == theirs[name].tolist()


def test_a_design_is_an_array_or_a_frame_and_keeps_its_order():
    points = np.array([[3.4, 0.123456789012], [9, 0.5], [2.6, 0.123456789012]])
    clearing = takt.load("clearing")
    runs = clearing.sweep(design=points, names=["debt", "loss"], parameters={"banks": 8})
    assert runs[["debt", "loss"]].values.tolist() == [
        [3.4, 0.12345679],
        [9, 0.5],
        [2.6, 0.12345679],
    ]
    assert runs["hash"][1] == clearing.run(None, {"banks": 8, "debt": 9, "loss": 0.5}).sim.hash()
    assert takt.load("wealth").sweep(design=pd.DataFrame({"coins": points[:, 0]}), ticks=1)[
        "coins"
    ].tolist() == [3, 9, 3]
    with pytest.raises(TypeError, match="names="):
        clearing.sweep(design=points)


@pytest.mark.parametrize("where", ["processes", "executor", "dask"])
def test_an_impulse_response_with_python_rules_is_one_call(bank, where):
    if where == "dask":
        pool = pytest.importorskip("distributed").Client(
            n_workers=2, dashboard_address=None, host="127.0.0.1"
        )
    else:
        pool = ProcessPoolExecutor(2, get_context("spawn"))
    Paid = bank.types.Paid
    with pool:
        runs = bank.sweep(
            {"rate": [0, Decimal("0.1")]},
            seeds=2,
            ticks=3,
            workers=2,
            init={ledger.Account: pd.DataFrame({"name": ["ann"], "balance": [100]})},
            at={3: {"rate": 0.5}},
            metrics=True,
            panels=ledger.Account,
            events=Paid,
            executor={"processes": None, "executor": pool}.get(where)
            if where != "dask"
            else pool.get_executor(),
        )
    assert runs["money"].tolist() == [150, 150, 181.5, 181.5] and set(runs["label"]) == {"=a,b"}
    assert os.getpid() not in set(runs["process"])
    assert runs.metrics.groupby(["rate", "tick"])["money"].mean().tolist() == [
        100,
        100,
        100,
        150,
        100,
        110,
        121,
        181.5,
    ]
    assert runs.panels[ledger.Account].iloc[-1][["entity", "name", "balance"]].tolist() == [
        0,
        "ann",
        Decimal("181.5"),
    ]
    assert runs.events[Paid]["amount"].tolist()[-3:] == [10, 11, Decimal("60.5")]


def test_a_run_that_fails_is_a_row_with_its_traceback(bank, caplog):
    bank.metric(lambda world: 1 / world.resource(bank.types.Policy).rate, name="inverse")
    runs = bank.sweep({"rate": [0, 4]}, ticks=1, workers=1)
    assert (
        "DivisionByZero" in runs["error"][0]
        and runs["inverse"][1] == 0.25
        and "1 of 2 runs failed" in caplog.text
    )


def test_a_set_up_that_raises_is_a_row_with_its_traceback(town):
    town.model.setup(lambda sim: sim.load({town.Purse: {"coins": [1, 0.5]}}))
    for error in town.model.sweep(seeds=2, workers=2)["error"]:
        assert (
            error.startswith("Traceback") and "ValueError: column 'coins' of Purse: row 1" in error
        )


def test_a_sweep_resumes_unless_its_code_has_changed():
    assert run_script()[0] == "24 24 36 36"
    assert run_script() == ("24 24 36 36", [])
    assert len(run_script(seeds=3)[1]) == 2
    printed, started = run_script(gift=2)
    assert (printed, len(started)) == ("28 28 42 42", 4) and Path("runs.csv.1").exists()


@pytest.mark.skipif(shutil.which("mpirun") is None, reason="needs MPI")
def test_a_sweep_runs_on_mpi(monkeypatch):
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
    monkeypatch.setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
    printed, started = run_script(launcher=["mpirun", "--oversubscribe", "-np", "2"])
    assert (printed, len(started), len(set(started))) == ("24 24 36 36", 4, 2)
