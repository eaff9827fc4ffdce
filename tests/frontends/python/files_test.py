"""Loaded models give the hashes and files of the command."""

import pytest

import takt


@pytest.mark.parametrize("name", [*takt.models(), "models/predation/predation.lua"])
def test_a_model_has_the_hash_that_the_command_gives(name, command, source):
    name = source / name if "/" in name else name
    sim = takt.load(name).start(seed=3)
    sim.run(5)
    assert sim.hash() == command("run", name, "--seed", 3, "--ticks", 5, "--json")["hash"]
    assert "<table>" in sim._repr_html_() + takt.load(name)._repr_html_() and sim.hash() in repr(
        sim
    )


def test_a_run_over_inputs_writes_the_files_of_the_command(command, source):
    payments = source / "models/bank/payments.csv"
    command("run", "bank", "--inputs", payments, "--set", "opening=1000", "--save", "theirs.takt")
    run = takt.load("bank").run(
        None, {"opening": 1000}, inputs=payments, save="ours.takt", record="run.takt", receipts=True
    )
    assert (
        command("inspect", "ours.takt").splitlines()[1:]
        == command("inspect", "theirs.takt").splitlines()[1:]
        != []
    )
    assert run.receipts["accepted"].value_counts().to_dict() == {True: 6, False: 3}
    assert (
        "ok, 3 ticks" in command("verify", "run.takt")
        and takt.verify("run.takt").hash == run.sim.hash()
    )


def test_a_simulation_forks_rewinds_saves_records_and_diffs(source):
    model = takt.load(source / "models/predation/predation.lua")
    sim = model.start(history=10)
    sim.run(3)
    third, twin = sim.world, sim.fork()
    sim.run(4)
    seventh = sim.hash()
    sim.rewind(3)
    sim.save("third.takt")
    assert sim.hash() == third.hash() == twin.hash() != seventh
    for name, each in {"same": model.resume("third.takt"), "other": twin.fork(seed=9)}.items():
        with each.record(f"{name}.takt"):
            each.run(4)
        assert takt.verify(f"{name}.takt") and (each.hash() == seventh) == (name == "same")
    assert not takt.diff("same.takt", "other.takt") and takt.diff("same.takt", "third.takt")
    assert model.resume("same.takt", tick=3).hash() == third.hash()


def test_a_replay_finds_the_python_rule_that_changed(town):
    wage = [1]

    @town.model.each
    def earn(ctx, purse: takt.Edit[town.Purse]):
        purse.coins += wage[0] if ctx.tick == 2 else 0

    sim = town.model.start()
    with sim.record("run.takt", full=True):
        sim.run(3)
    assert town.model.verify("run.takt").ticks == 3
    wage[0] = 2
    found = town.model.verify("run.takt")
    assert (
        found.diverges_at == 2
        and found.differences[0][2:] == ("coins", "11", "12")
        and "earn" in repr(found)
    )
    with pytest.raises(takt.Error, match="call verify on its model"):
        takt.verify("run.takt")


def test_an_old_save_loads_through_a_migration(town):
    town.model.start().save("old.takt")
    newer = takt.Model("town")

    @newer.component
    class Wallet:
        cash: int

    newer.migrate(Wallet, formerly="Purse", renamed={"coins": "cash"})
    assert newer.resume("old.takt").world.get(town.ann, Wallet) == Wallet(10)
