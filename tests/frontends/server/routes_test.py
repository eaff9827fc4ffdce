"""Routes, streams, secrets, bots and deadlines."""

import json
import time
from pathlib import Path

import openapi
import websocket
from harness import Match, ServerTest, ok, read_until, sqlite_only, wait_until


class Routes(ServerTest):
    def test_a_match_is_played_to_its_end_and_its_replay_verifies(self) -> None:
        self.start("connect4 kuhn")
        match = Match(self, model="connect4")
        self.assertEqual(list(match.tokens), ["red", "yellow"])
        self.assertEqual(match.act("red", id="m1", action="Drop", column=4),
                         {"accepted": True, "reason": "", "tick": 1, "id": "m1"})
        self.assertEqual(match.act("red", column=4)["reason"], "it is not your turn")
        self.assertEqual([len(match.view(seat)["legal"]) for seat in ("red", "yellow", "")],
                         [0, 7, 0])
        self.refused(self.server.ask(match.path + "/replay"), 409, "not over")
        match.drop("1212131")
        self.assertEqual(match.view()["metrics"], {"moves": 8, "winner": 2})
        self.assertEqual(match.act("red", column=1)["reason"], "the game is over")
        self.assertIn("ok, 8 ticks agree", match.verify())
        self.assertEqual(self.server.metric("actions_accepted_total"), 8)
        self.assertEqual(self.server.ask("/healthz"), (200, {"ok": True}))

    def test_the_openapi_file_is_served_and_each_of_its_routes_exists(self) -> None:
        self.start("connect4")
        self.assertEqual(ok(self.server.ask("/v1/openapi.json")), openapi.API)
        for pattern, operations in openapi.PATHS.items():
            path = pattern.format(id=Match(self).id, seat="red", room="rink")
            for method in "GET", "POST", "DELETE":
                status = self.server.ask(path, method=method)[0]
                self.assertEqual(status not in (404, 405),
                                 method.lower() in operations or status == 426, (method, path))

    def test_a_bad_request_is_told_its_fault_and_changes_nothing(self) -> None:
        self.start("connect4 estates")
        match, ask = Match(self, model="connect4"), self.server.ask
        for body, part in [
            ("", "JSON"), ("[1]", "object"), ({"model": "conect4"}, '"connect4"'),
            ({"model": "connect4", "seed": 1}, "seed"),
            ({"model": "connect4", "bots": {"blue": "random"}}, "blue"),
            ({"model": "connect4", "bots": "clever"}, "clever"),
            ({"model": "connect4", "players": ["ann"]}, "no seat"),
            ({"model": "estates", "parameters": {"players": 7}}, "players"),
            ({"model": "estates", "parameters": {"cash": "lots"}}, "cash"),
        ]:
            self.refused(ask("/v1/matches", body), 400, part)
        for body, part in [
            ({"action": "Dorp", "column": 1}, "Drop"), ({"column": "x"}, "column"),
            ({"column": 1.5}, "column"), ({"column": 1, "actor": "yellow"}, "actor"),
            ({"id": "x" * 129, "column": 1}, "128"), ('{"column":1,"column":2}', "twice"),
            ('{"column":' + "[" * 1000, "deep"), (b'{"id":"\xff","column":1}', "JSON"),
        ]:
            self.refused(ask(match.path + "/actions", body, match.tokens["red"]), 400, part)
        self.refused(ask("/v1/matches/nothing"), 404, "no match")
        self.refused(ask("/v1/matches/nothing/actions", "{"), 404, "no match")
        self.refused(ask(match.path + "/actions", "{", "x"), 401, "token")
        self.refused(ask("/v2"), 404, "no such route")
        self.refused(ask(match.path + "/actions"), 405, "POST")
        self.refused(ask(match.path + "/stream"), 426, "WebSocket")
        self.refused(ask(match.path + "/replay?part=x"), 400, "part=N")
        self.assertEqual(match.view()["tick"], 0)

    @sqlite_only
    def test_a_token_is_good_for_one_seat_and_is_kept_nowhere(self) -> None:
        self.start("connect4")
        match, other = Match(self), Match(self)
        for token in ("", other.tokens["red"], "x"):
            self.refused(self.server.ask(match.path + "/actions", {"column": 1}, token), 401,
                         "token")
        match.tokens["thief"] = other.tokens["red"]
        with self.assertRaisesRegex(websocket.WebSocketBadStatusException, "401"):
            match.stream("thief")
        match.drop("1")
        kept = b"".join(file.read_bytes() for file in [Path("log"), *Path("data").iterdir()])
        self.assertIn(match.id.encode(), kept)
        self.assertNotIn(match.tokens["red"].encode(), kept)
        self.assertEqual(Path("data").stat().st_mode & 0o777, 0o700)

    def test_an_admin_token_guards_creating(self) -> None:
        Path("admin").write_bytes(b"\xef\xbb\xbfsesame\r\n")
        self.start("connect4 --admin-token-file admin")
        self.refused(self.server.ask("/v1/matches", {}, "sesam"), 401, "admin")
        self.assertEqual(self.server.ask("/v1/matches", {}, "sesame")[0], 200)

    def test_a_model_that_is_no_game_is_served_too(self) -> None:
        self.start("bank wealth")
        bank = Match(self, model="bank", players=["ann", "bob"])
        payment = {"from": "ann", "to": "bob", "amount": 5}
        self.assertEqual([bank.act(seat, **payment)["accepted"] for seat in bank.tokens],
                         [True, False])
        wealth = Match(self, model="wealth")
        self.assertEqual(wealth.act(action="Wait")["tick"], 1)

    def test_a_hand_is_in_its_own_view_alone(self) -> None:
        self.start("kuhn")
        matches = [Match(self) for _ in range(30)]

        def seen(seat: str) -> set[str]:
            return {json.dumps({**match.view(seat), "id": ""}) for match in matches}

        self.assertEqual([len(seen(seat)) for seat in ("", "first", "second")], [1, 3, 3])

    def test_a_late_client_gets_what_one_that_was_always_there_got(self) -> None:
        self.start("estates")
        match = Match(self, parameters={"players": 2, "rounds": 6})
        streams = {seat: match.stream(seat) for seat in ("red", "blue", "")}
        for stream in streams.values():
            read_until(stream, "view")
        while not (view := match.view())["over"]:
            seat = view["to_act"][0]
            self.assertTrue(match.act(seat, **match.view(seat)["legal"][-1])["accepted"])
        heard = {seat: read_until(stream, "view", view["tick"]) for seat, stream in streams.items()}
        self.start("estates")
        for seat, messages in heard.items():
            expected = [each for each in messages if each["type"] == "events"] + messages[-1:]
            self.assertEqual(read_until(match.stream(seat), "view"), expected)
            self.assertEqual(read_until(match.stream(seat, "?since=9"), "view"),
                             [each for each in expected if each["tick"] > 9])

    def test_a_stream_takes_actions_in_order(self) -> None:
        self.start("tally.lua")
        match = Match(self)
        stream = match.stream("player")
        for n in range(100):
            stream.send(json.dumps({"id": str(n), "n": n}))
        receipts = [read_until(stream, "receipt")[-1] for _ in range(100)]
        self.assertEqual([(each["id"], each["tick"]) for each in receipts],
                         [(str(n), n) for n in range(100)])
        stream.send("{")
        self.assertEqual(read_until(stream, "error")[-1]["status"], 400)
        watcher = match.stream()
        self.assertEqual(len(read_until(watcher, "view")), 100)
        watcher.send('{"n":1}')
        self.assertEqual(read_until(watcher, "error")[-1]["status"], 401)

    def test_bots_play_their_seats(self) -> None:
        self.start("connect4")
        match = Match(self, bots="search")
        self.assertEqual(list(match.tokens), ["red"])
        match.drop("4")
        wait_until(lambda: match.view()["tick"] == 2)
        alone = Match(self, bots={"red": "random", "yellow": "random"})
        wait_until(lambda: alone.view()["over"])
        self.assertIn("ok,", alone.verify())

    def test_a_deadline_falls_unasked_and_while_the_server_is_down(self) -> None:
        self.start("estates")
        match = Match(self, parameters={"players": 2, "seconds": 1, "rounds": 1})
        self.assertIn("DeadlinePassed", json.dumps(read_until(match.stream(), "view", 1)))
        self.stop()
        time.sleep(1.1)
        self.start("estates")
        self.assertGreater(match.view()["tick"], 1)
        wait_until(lambda: match.view()["over"])
        self.assertIn("ok,", match.verify())
