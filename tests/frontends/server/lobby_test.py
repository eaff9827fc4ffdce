"""Open matches, lists, and when the clocks run."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import ADMIN, WITH_ADMIN, Match, ServerTest, next_message, ok, read_until, wait_until

LATE = """
local turns = takt.use("turns")
takt.param("by", "system", "")
takt.record("Ready", {})
takt.record("Pass", {})
takt.setup(function(world)
  if world.params.by == "action" then
    world:spawn("ann", {})
    world:spawn("bob", {})
  end
end)
local function begin(world, set)
  set:apply(turns.Begin, { players = { world:find("ann"), world:find("bob") } })
end
takt.system("deal", function(ctx)
  if ctx.params.by == "system" and not ctx:find("ann") then
    local set = ctx:propose()
    set:spawn("bank", {})
    set:spawn("ann", {})
    set:spawn("bob", {})
  elseif ctx.params.by == "system" and not ctx:resource(turns.Turns) then
    begin(ctx, ctx:propose())
  end
end)
takt.action("ready", "Ready", function(staged) begin(staged, staged) end)
takt.action("pass", "Pass", function(staged)
  staged:apply(turns.RequireTurn, {})
  staged:apply(turns.End, {})
end)
"""


class Lobby(ServerTest):
    nodes_on_postgres = 2

    def ids(self, query: str = "", token: str = "") -> list[str]:
        return [
            each["id"]
            for each in ok(self.server.ask("/v1/matches?" + query, None, token))["matches"]
        ]

    def test_players_join_until_the_match_is_full_and_it_then_starts(self) -> None:
        self.start("connect4")
        match = Match(self, open=True)
        self.assertEqual(match.tokens, {})
        self.assertEqual(match.join("  Ann\u00a0 Lee ", seat="yellow"), "yellow")
        stream = match.stream("yellow")
        view = read_until(stream, "view")[-1]
        self.assertEqual(
            (view["state"], view["to_act"], view["legal"], view["players"]),
            (
                "open",
                [],
                [],
                [
                    {"name": "red", "bot": None, "free": True},
                    {"name": "yellow", "bot": None, "player": "Ann Lee"},
                ],
            ),
        )
        self.refused(match.send("yellow", column=1), 409, "not started")
        self.refused(match.ask("/join", {"name": "Bob", "seat": "yellow"}), 409, "taken")
        self.assertEqual(match.join("Bob"), "red")
        view = next_message(stream)
        self.assertEqual((view["state"], view["to_act"]), ("playing", ["red"]))
        self.refused(match.ask("/join", {"name": "Cat"}), 409, "full")
        self.refused(match.ask("/leave", {}, "red"), 409, "has started")
        self.refused(Match(self).ask("/join", {"name": "Cat"}), 409, "full")
        match.drop("1212121")
        self.assertIn("ok, 7 ticks", match.verify())

    def test_a_bad_request_to_join_takes_no_seat(self) -> None:
        self.start("connect4")
        match = Match(self, open=True)
        for body, status, part in [
            ({}, 400, "name"),
            ({"name": " "}, 400, "name"),
            ({"name": "x" * 201}, 400, "200"),
            ({"name": "a\x1b[2J"}, 400, "control"),
            ({"name": ["a"]}, 400, "string"),
            ({"nmae": "a"}, 400, '"name"'),
            ({"name": "a", "key": "short"}, 400, "16 to 128"),
            ({"name": "a", "seat": "rde"}, 404, '"red"'),
        ]:
            self.refused(match.ask("/join", body), status, part)
        self.refused(self.server.ask("/v1/matches", {"open": "yes"}), 400, "true or false")
        self.assertTrue(all(each["free"] for each in match.view()["players"]))

    def test_of_many_who_join_at_once_each_seat_goes_to_one(self) -> None:
        self.start("estates")
        match = Match(self, open=True, parameters={"players": 4})
        with ThreadPoolExecutor(12) as threads:
            replies = list(threads.map(lambda n: match.ask("/join", {"name": f"p{n}"}), range(12)))
        self.assertEqual(sorted(status for status, _ in replies), [200] * 4 + [409] * 8)
        self.assertEqual(
            {each["name"]: each["player"] for each in match.view()["players"]},
            {reply["seat"]: f"p{n}" for n, (status, reply) in enumerate(replies) if status == 200},
        )

    def test_a_join_that_is_sent_again_with_its_key_gets_the_same_seat(self) -> None:
        self.start("connect4")
        match, request = Match(self, open=True), {"name": "Ann", "key": "0123456789abcdef"}
        first = ok(match.ask("/join", request))
        self.assertEqual(match.join("Bob"), "yellow")
        self.assertEqual(ok(match.ask("/join", request)), first)
        ok(match.ask("/seats/red/token", {}, first["token"]))
        self.refused(match.ask("/join", request), 409, "has been replaced")
        self.assertNotEqual(
            ok(Match(self, open=True).ask("/join", request))["token"], first["token"]
        )

    def test_a_player_who_leaves_loses_the_token_and_has_seen_no_hand(self) -> None:
        self.start("kuhn")
        match = Match(self, open=True)
        match.join("Ann")
        stream, public = match.stream("first"), match.view()["world"]
        self.assertEqual(read_until(stream, "view")[-1]["world"], public)
        self.assertEqual(match.view("first")["world"], public)
        ok(match.ask("/chat", {"id": "1", "text": "bye"}, "first"))
        ok(match.ask("/leave", {}, "first"))
        self.assertEqual(read_until(stream, "error")[-1]["status"], 401)
        self.refused(match.ask("", by="first"), 401, "token")
        self.assertEqual([match.join("Bob"), match.join("Ann")], ["first", "second"])
        self.assertNotEqual(match.view("first")["world"], public)
        self.assertEqual(ok(match.ask("/chat", {"id": "1", "text": "hi"}, "first"))["text"], "hi")

    def test_the_owner_can_fill_a_free_seat_with_a_bot(self) -> None:
        self.start("connect4")
        match = Match(self, open=True)
        match.join("Ann", seat="yellow")
        ok(match.ask("/seats/red/bot", {"bot": "random"}, match.owner))
        wait_until(lambda: match.view()["tick"] == 1)
        self.refused(match.ask("/seats/red/bot", None, match.owner, "DELETE"), 409, "no person")

    def test_the_clock_starts_when_the_last_seat_is_taken(self) -> None:
        self.start("clocked.lua")
        match = Match(self, open=True, parameters={"ms": 400})
        match.join("Ann")
        time.sleep(0.9)
        self.assertEqual([match.view()[key] for key in ("tick", "deadline")], [0, None])
        stream, before = match.stream(), time.time() * 1000
        read_until(stream, "view")
        match.join("Bob")
        self.assertGreaterEqual(next_message(stream)["deadline"], int(before) + 400)
        read_until(stream, "view", 1)

    def test_with_pause_clocks_no_time_passes_while_no_server_is_up(self) -> None:
        def time_left() -> float:
            return float(match.view()["deadline"] / 1000 - time.time())

        self.start("clocked.lua --pause-clocks")
        began, match = time.time(), Match(self, parameters={"ms": 3_600_000})
        for node in self.nodes:
            node.stop(signal.SIGKILL)
        time.sleep(3)
        self.start("clocked.lua --pause-clocks")
        self.assertGreater(time_left(), 3600 - (time.time() - began - 3) - 0.1)
        self.start("clocked.lua")
        before = time_left()
        time.sleep(1.5)
        self.start("clocked.lua --pause-clocks")
        self.assertLess(time_left(), before - 1.4)
        quick = Match(self, parameters={"ms": 200})
        read_until(quick.stream(), "view", 8)

    def test_a_model_that_begins_its_turns_late_gets_its_seats(self) -> None:
        Path("late.lua").write_text(LATE)
        self.start("late.lua")
        for by in "system", "action":
            match = Match(self, parameters={"by": by})
            self.assertEqual(list(match.tokens), ["ann", "bob"])
            if by == "action":
                self.assertTrue(match.act("bob", action="Ready")["accepted"])
            self.assertEqual(match.view()["to_act"], ["ann"])
            self.assertTrue(match.act("ann", action="Pass")["accepted"])
            self.assertIn("ok,", match.verify())

    def test_the_public_lists_open_matches_a_player_also_theirs_and_the_admin_all(self) -> None:
        self.start("connect4 kuhn" + WITH_ADMIN)
        over, playing = Match(self, model="connect4"), Match(self, model="kuhn")
        over.drop("1212121")
        hidden = Match(self, model="kuhn", open=True, private=True)
        cards, discs = (Match(self, model=name, open=True) for name in ("kuhn", "connect4"))
        cases: list[tuple[str, str, Any]] = [
            ("", "", [discs, cards]),
            ("model=kuhn", "", [cards]),
            ("state=over", "", []),
            ("", ADMIN, [discs, cards, hidden, playing, over]),
            ("state=over", ADMIN, [over]),
            ("state=open&model=kuhn", ADMIN, [cards, hidden]),
            ("model=k%75hn+", ADMIN, []),
            ("", playing.tokens["first"], [discs, cards, playing]),
            ("mine=true", hidden.owner, [hidden]),
            ("mine=true&state=over", hidden.owner, []),
        ]
        for query, token, expected in cases:
            self.assertEqual(self.ids(query, token), [each.id for each in expected], query)
        discs.join("Ann")
        self.assertEqual(self.ids(), [discs.id, cards.id])
        discs.join("Bob")
        self.assertEqual(self.ids(), [cards.id])
        mine = ok(self.server.ask("/v1/matches?mine=true", token=discs.tokens["yellow"]))
        self.assertEqual(
            [mine["matches"][0][key] for key in ("you", "state")], ["yellow", "playing"]
        )

    def test_the_pages_of_a_list_hold_each_match_once(self) -> None:
        self.start("connect4" + WITH_ADMIN)
        made = [Match(self, open=n % 2 == 0).id for n in range(12)]
        seen, query = [], "limit=4"
        while query:
            page = ok(self.server.ask("/v1/matches?" + query, token=ADMIN))
            seen.append([each["id"] for each in page["matches"]])
            query = page["next"] and "limit=4&after=" + page["next"]
            Match(self)
        self.assertEqual(seen, [made[:7:-1], made[7:3:-1], made[3::-1]])
        for query, part in [
            ("limit=201", "1 to 200"),
            ("limit=0", "1 to 200"),
            ("page=2", "after"),
            ("state=done", '"over"'),
            ("model=%ff", "UTF-8"),
            ("model=%0", "UTF-8"),
            ("model=%00", "control"),
            ("limit=1&limit=2", "once"),
            ("mine=1", "true"),
        ]:
            self.refused(self.server.ask("/v1/matches?" + query), 400, part)

    def test_lists_are_limited_in_rate_and_the_public_cannot_use_up_the_admins(self) -> None:
        self.start("connect4 --admin-token-file admin --rate 1")
        node = self.server
        self.refused([node.ask("/v1/matches") for _ in range(30)][-1], 429, "lists a second")
        ok(node.ask("/v1/matches", token=ADMIN))
