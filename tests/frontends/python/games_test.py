"""Matches, bots and the Gymnasium environment."""

import json
from urllib.request import ProxyHandler, build_opener

import pytest

import takt
from takt import turns


def test_a_match_has_legal_actions_undo_and_bots():
    connect4 = takt.load("connect4")
    Drop, match = connect4.types.Drop, connect4.match()
    assert match.legal_actions("red") == [Drop(column) for column in range(1, 8)]
    assert not match.act("yellow", Drop(1)) and match.act("red", Drop(1)) and match.undo("red")
    for player, column in [("red", 1), ("yellow", 2)] * 3:
        assert match.act(player, Drop(column))
    assert match.choose(takt.SearchBot(), "red", takt.Rng(1)) == Drop(1)
    assert match.fork().play(takt.random_bot) > 0 and not match.is_over
    assert match.play({"red": takt.SearchBot()}) == 1
    assert (match.is_over, match.score("red"), repr(match)) == (
        True,
        1,
        "<Match over: red 1, yellow 0>",
    )


def guessing_game():
    game = takt.Model("guess")
    game.use(turns)

    @game.component
    class Number:
        value: int

    @game.record
    class Say:
        value: int

    game.secret(Number, "own")

    @game.setup
    def deal(sim):
        sim.apply(
            turns.Begin(
                [sim.spawn(Number(sim.rng().integers(3)), name=name) for name in ("ann", "bob")]
            )
        )
        sim.apply(turns.Collect("Say"))

    @game.candidates(Say)
    def any_number(world, player):
        return [Say(value) for value in range(4)]

    @game.sealed(Say, check=lambda staged, say: staged.require(say.value < 3, "too high"))
    def show(staged, said):
        ann, bob = said
        winners = [
            one
            for one, other in ((ann, bob), (bob, ann))
            if said[one].value == staged.get(other, Number).value
        ]
        staged.apply(turns.End(winners))

    return game, Number, Say


def test_a_game_in_python_has_secrets_and_sealed_orders():
    game, Number, Say = guessing_game()
    game.secret_replay()
    match = game.match(seed=4)
    ann, bob = match.players
    seen = match.view(ann).world
    assert seen.has(ann, Number) and not seen.has(bob, Number)
    assert match.legal_actions(ann) == [Say(0), Say(1), Say(2)]
    assert match.act(ann, Say(match.world.get(bob, Number).value)) and match.to_act == [bob]
    assert match.act(bob, Say((match.world.get(ann, Number).value + 1) % 3))
    assert [match.score(ann), match.score(bob)] == [1, 0]
    assert game.playtest(matches=3) == []


@pytest.mark.parametrize("name, actions", [("connect4", 7), ("kuhn", 2), ("guess", 3)])
def test_an_environment_passes_the_checker_and_masks_its_actions(name, actions):
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    from takt.gym import Env

    model = guessing_game()[0] if name == "guess" else takt.load(name)
    env = Env(model, model.match().players[1], samples=30)
    checker.check_env(env, skip_render_check=True)
    assert env.action_space.n == actions
    rewards = set()
    for seed in range(20):
        (observation, _), is_over = env.reset(seed=seed), False
        while not is_over:
            observation, reward, is_over, is_cut, info = env.step(
                env.action_space.sample(observation["action_mask"])
            )
            assert info["accepted"] and not is_cut
        rewards.add(reward)
    assert len(rewards) > 1


def test_a_game_in_python_says_how_it_looks_and_is_served(tmp_path):
    game, Number, Say = guessing_game()
    Area, Scene, Spot = takt.display.Area, takt.display.Scene, takt.display.Spot
    game.explain("Say the other's number.")
    game.bookkeeping(Number)
    game.label(Say)(lambda world, player, say: f"Say {say.value}")
    game.narrate(Say)(lambda world, actor, say: f"{world.name_of(actor)} said {say.value}.")
    game.show_player(lambda world, player: [f"Known: {world.has(player, Number)}"])
    game.show_table(
        lambda world, viewer: Scene([Area("cards", "Hand", [Spot("2", owner=viewer, move=Say(2))])])
    )
    assert game.playtest(matches=2) == []
    opener = build_opener(ProxyHandler({}))
    with takt.Server(game, port=0, data=tmp_path) as server:
        (model,) = json.load(opener.open(server.url + "v1/models"))["models"]
        assert model["goal"] == "Say the other's number." and "Number" in model["bookkeeping"]
        made = json.load(opener.open(server.url + "v1/matches", b"{}"))
        seat, token = next(iter(made["players"].items()))
        opener.addheaders = [("Takt-Token", token)]
        path = f"{server.url}v1/matches/{made['id']}"
        display = json.load(opener.open(path + "?display=true"))["display"]
        assert json.load(opener.open(path + "/actions", b'{"action":"Say","value":1}'))["accepted"]
    assert display["labels"] == ["Say 0", "Say 1", "Say 2"]
    assert display["facts"] == [["Known: True"], ["Known: False"]]
    move = {"action": "Say", "fields": {"value": 2}}
    assert display["table"]["areas"][0]["spots"] == [
        {"text": "2", "owner": seat, "move": move, "label": "Say 2"}
    ]
