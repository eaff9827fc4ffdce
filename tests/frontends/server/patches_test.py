"""Streams of JSON Patches, checked by applying them with another library."""

import json
import random
from pathlib import Path
from typing import Any

import jsonpatch
from harness import Match, ServerTest, next_message, ok, read_until

# Each Stir changes a few rows at random, of every kind, and who may see the secret ones.
CHURN = """
takt.param("crowd", 1500, "")
takt.component("Mark", { n = "i64", tags = "vector<string>" })
takt.component("Hand", { card = "i64", size = "i64" })
takt.table("Book", "i64", { text = "string" })
takt.table("Vault", "i64", "i64")
takt.resource("Light", { level = "i64" })
takt.record("Stir", { seed = "i64", steps = "i64" })
takt.secret("Hand", "card", function(viewer, _, row, world)
  return viewer ~= nil and (row.size + world:resource("Light").level) % 2 == 0
end)
takt.secret("Vault", function(viewer, key, _, world)
  return viewer ~= nil and key < world:resource("Light").level
end)
takt.setup(function(world)
  world:spawn("ann", {})
  for n = 1, world.params.crowd do
    world:spawn({ Mark = { n = n } })
    world:insert(2 * n, "Book", { text = "page" })
  end
end)
takt.action("stir", "Stir", function(staged, stir)
  local state = stir.seed
  local function draw(below)
    state = (state * 1103515245 + 12345) % 2147483648
    return state // 256 % below
  end
  local function toggle(name, key, row)
    if staged:has(key, name) then staged:remove(key, name) else staged:insert(key, name, row) end
  end
  local marked = {}
  for entity in staged:each("Mark") do marked[#marked + 1] = entity end
  for _ = 1, stir.steps do
    local kind, who = draw(8), table.remove(marked, 1 + draw(#marked))
    if kind == 0 then staged:destroy(who)
    elseif kind == 1 then staged:spawn({ Mark = { n = 9007199254740993 }, Hand = { card = 7 } })
    elseif kind == 2 then staged:set(who, "Mark", "tags", { "a/b", '~"],', tostring(draw(3)) })
    elseif kind == 3 and not staged:has(who, "Hand") then
      staged:insert(who, "Hand", { card = draw(9), size = draw(9) })
    elseif kind == 4 then toggle("Book", draw(2 * staged.params.crowd), { text = "é" })
    elseif kind == 5 then toggle("Vault", draw(4), draw(9))
    elseif kind == 6 then staged:set(takt.resource, "Light", "level", draw(4))
    end
  end
  staged:emit("Stir", stir)
end)
"""


class Follower:
    def __init__(self, match: Match, seat: str, query: str = "") -> None:
        self.stream = match.stream(seat, "?patches=true" + query)
        self.view = read_until(self.stream, "view")[-1]
        del self.view["type"]

    def patch_to(self, tick: int) -> Any:
        """Returns the last patch."""
        while True:
            patch = read_until(self.stream, "patch")[-1]
            jsonpatch.apply_patch(self.view, patch["patch"], in_place=True)
            if patch["tick"] == tick:
                return patch["patch"]


class Patches(ServerTest):
    nodes_on_postgres = 2

    def start_churn(self) -> None:
        Path("churn.lua").write_text(CHURN)
        self.start("churn.lua")

    def test_patches_lead_to_each_view_whatever_changes(self) -> None:
        self.start_churn()
        for crowd, rounds, steps in (1500, 12, 40), (80, 50, 2):
            match = Match(self, parameters={"crowd": crowd})
            followers = {seat: Follower(match, seat, "&numbers=exact") for seat in ("ann", "")}
            for tick in range(1, rounds + 1):
                receipt = match.act("ann", seed=7919 * tick, steps=steps)
                self.assertTrue(receipt["accepted"], receipt)
                for seat, follower in followers.items():
                    follower.patch_to(tick)
                    self.assertEqual(follower.view, ok(match.ask("?numbers=exact", by=seat)))

    def test_a_patch_is_as_small_as_the_change(self) -> None:
        self.start_churn()
        match = Match(self, parameters={"crowd": 5000})
        follower = Follower(match, "")
        self.assertGreater(len(json.dumps(follower.view)), 400_000)
        for tick in range(1, 25):
            match.act("ann", seed=7919 * tick, steps=1)
            self.assertLess(len(json.dumps(follower.patch_to(tick))), 400)

    def test_patches_follow_whole_games(self) -> None:
        self.start("estates kuhn connect4")
        for model, parameters in (
            ("estates", {"players": 3, "rounds": 4}),
            ("kuhn", {}),
            ("connect4", {}),
        ):
            match, draws = Match(self, model=model, parameters=parameters), random.Random(1)
            followers = {seat: Follower(match, seat) for seat in [*match.tokens, ""]}
            while not followers[""].view["over"]:
                seat = followers[""].view["to_act"][0]
                receipt = match.act(seat, **draws.choice(followers[seat].view["legal"]))
                for seat, follower in followers.items():
                    follower.patch_to(receipt["tick"])
                    self.assertEqual(follower.view, match.view(seat))

    def test_a_change_of_seats_is_a_patch_and_a_new_viewpoint_is_a_whole_view(self) -> None:
        self.start("kuhn")
        match = Match(self, open=True)
        match.join("Ann")
        player, watcher = Follower(match, "first"), Follower(match, "")
        match.join("Bob")
        watcher.patch_to(0)
        self.assertEqual(watcher.view, match.view())
        self.assertEqual(next_message(player.stream), {"type": "view", **match.view("first")})
