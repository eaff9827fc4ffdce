"""Who may call each route, and what stays private."""

import json
from pathlib import Path
from typing import Any, Callable

import openapi
import websocket
from harness import ADMIN, TALLY, WITH_ADMIN, Match, ServerTest, next_message, ok, read_until
from logins import login_options, signed

SERVE = "connect4" + WITH_ADMIN
EVERYONE = "nobody stranger user red yellow owner admin"
WATCHERS = "nobody user red yellow owner admin"


class Access(ServerTest):
    nodes_on_postgres = 2

    def admitted(self, make: Callable[[], Match], method: str, route: str, body: Any) -> str:
        """Tries each kind of caller on a match of its own, and names those who get through."""
        names = []
        for name in EVERYONE.split():
            match = make()
            token = {
                "nobody": "",
                "stranger": Match(self).tokens["red"],
                "user": signed("eve"),
                "owner": match.owner,
                "admin": ADMIN,
                **match.tokens,
            }.get(name)
            if token is not None:
                path = route if route.startswith("/v1") else match.path + route
                status, reply = self.server.ask(path, body, token, method)
                self.assertIn(status, (200, 426, 401, 403), (name, route, reply))
                names += [name] * (status == 200)
        return " ".join(names)

    def test_each_route_admits_just_those_whom_the_manual_names(self) -> None:
        self.start(SERVE + login_options())

        def playing(**request: Any) -> Match:
            return Match(self, **request)

        def over(**request: Any) -> Match:
            match = Match(self, **request)
            match.act("red", action="Resign")
            return match

        def waiting(**request: Any) -> Match:
            match = Match(self, open=True, **request)
            match.join("Ann")
            return match

        def offered() -> Match:
            match = over()
            ok(match.ask("/rematch", {}, "red"))
            return match

        def joined() -> Match:
            match = waiting()
            match.join("Bob")
            return match

        cases: list[tuple[Callable[[], Match], str, Any, str]] = [
            (playing, "GET /v1/matches", None, EVERYONE),
            (playing, "POST /v1/matches", {}, EVERYONE),
            (playing, "GET /v1/results", None, "admin"),
            (playing, "GET ", None, WATCHERS),
            (playing, "GET /chat", None, WATCHERS),
            (over, "GET /replay", None, WATCHERS),
            (lambda: playing(private=True), "GET ", None, "red yellow admin"),
            (lambda: playing(private=True), "GET /chat", None, "red yellow admin"),
            (lambda: over(private=True), "GET /replay", None, "red yellow admin"),
            (playing, "DELETE ", None, "owner admin"),
            (playing, "POST /actions", {"column": 1}, "red yellow"),
            (playing, "POST /resign", {}, "red yellow"),
            (playing, "POST /chat", {"text": "hi"}, "red yellow"),
            (over, "POST /rematch", {}, "red yellow"),
            (offered, "DELETE /rematch", None, "red yellow"),
            (waiting, "POST /join", {"name": "Bob"}, "nobody user red owner admin"),
            (waiting, "POST /leave", {}, "red"),
            (waiting, "POST /leave", {"seat": "red"}, "red owner admin"),
            (waiting, "POST /seats/yellow/bot", {}, "owner admin"),
        ]
        for route in (
            "POST /seats/yellow/token",
            "DELETE /seats/yellow/token",
            "POST /seats/yellow/bot",
            "DELETE /seats/yellow/bot",
        ):
            cases += [
                (playing, route, None, "yellow owner admin"),
                (joined, route, None, "yellow admin"),
            ]
        tried = set()
        for make, request, body, expected in cases:
            method, route = request.split(" ")
            self.assertEqual(self.admitted(make, method, route, body), expected, request)
            path = route if route.startswith("/v1") else "/v1/matches/{id}" + route
            tried.add((method.lower(), path.replace("yellow", "{seat}")))
        described = {
            (method, path)
            for path, methods in openapi.PATHS.items()
            for method in methods
            if method != "parameters"
        }
        self.assertEqual(
            {path for _, path in described - tried},
            {
                "/v1/matches/{id}/stream",
                "/v1/relay/{room}",
                "/v1/models",
                "/v1/openapi.json",
                "/v1/client.js",
                "/healthz",
                "/metrics",
            },
        )

    def test_with_no_admin_token_nobody_is_the_admin(self) -> None:
        self.start("connect4")
        match = Match(self, private=True)
        self.assertEqual(ok(self.server.ask("/v1/matches"))["matches"], [])
        for token in "", ADMIN:
            self.assertEqual(
                [
                    self.server.ask("/v1/results", token=token)[0],
                    match.ask("", by=token)[0],
                    match.ask("", None, token, "DELETE")[0],
                ],
                [401] * 3,
            )
        self.refused(self.server.ask("/v1/matches", token=ADMIN), 401, "not the admin's")

    def test_a_private_match_has_no_spectators_stream(self) -> None:
        self.start("connect4")
        match = Match(self, private=True)
        self.refused(match.ask("/seats/zzz/bot", {}), 401, "token")
        match.tokens["owner"] = match.owner
        for who, status in ("", "401"), ("owner", "403"):
            with self.assertRaisesRegex(websocket.WebSocketBadStatusException, status):
                match.stream(who)
        self.assertEqual(read_until(match.stream("red"), "view")[-1]["you"], "red")

    def test_a_reissued_or_revoked_token_stops_working_at_once_even_in_a_stream(self) -> None:
        self.start("connect4")
        match = Match(self)
        old, stream = match.tokens["red"], match.stream("red")
        read_until(stream, "view")
        match.tokens["red"] = ok(match.ask("/seats/r%65d/token", {}, "red"))["token"]
        self.assertEqual((next_message(stream)["status"], stream.recv()), (401, ""))
        for _ in self.nodes:
            self.refused(match.ask("/actions", {"id": "a", "column": 1}, old), 401, "token")
        self.assertTrue(match.act("red", column=1)["accepted"])
        ok(match.ask("/seats/red/token", None, match.owner, "DELETE"))
        self.start("connect4")
        self.refused(match.ask("", by="red"), 401, "token")
        self.assertIsNone(match.view()["you"])
        self.refused(match.ask("/seats/blue/token", {}, match.owner), 404, "no seat")

    def test_a_seat_of_a_subject_needs_no_seat_token(self) -> None:
        self.start(
            "connect4 --admin-token-file admin --may-create signed-in --may-join signed-in"
            + login_options()
        )
        ann, bob, eve = signed("auth0|ann"), signed("bob é"), signed("eve")
        self.refused(self.server.ask("/v1/matches", {}), 401, "login")
        self.refused(
            self.server.ask("/v1/matches", {"subjects": {"red": "eve"}}, ann), 403, "admin"
        )
        request = {"open": True, "subjects": {"yellow": "auth0|ann"}}
        match = Match(self, ok(self.server.ask("/v1/matches", request, ann)))
        self.refused(match.ask("/join", {"name": "Bob"}), 401, "login")
        for token, seat in (ann, "yellow"), (bob, "red"), (bob, "red"):
            self.assertEqual(
                ok(match.ask("/join", {}, token)), {"id": match.id, "seat": seat, "token": None}
            )
        match.tokens = {"red": bob, "yellow": ann}
        self.assertTrue(match.act("red", column=1)["accepted"])
        self.assertEqual(read_until(match.stream("yellow"), "view")[-1]["you"], "yellow")
        self.refused(match.ask("/actions", {"column": 1}, eve), 403, "needs a seat")
        self.assertEqual(
            [
                [each["you"] for each in ok(self.server.ask("/v1/matches", None, token))["matches"]]
                for token in (ann, bob, eve)
            ],
            [["yellow"], ["red"], []],
        )
        match.act("red", action="Resign")
        (result,) = ok(self.server.ask("/v1/results", token=ADMIN))["results"]
        self.assertEqual(
            [(each["subject"], each["won"]) for each in result["players"]],
            [("bob é", False), ("auth0|ann", True)],
        )
        rematch = ok(match.ask("/rematch", {}, bob))
        self.assertEqual(
            ok(self.server.ask("/v1/matches/" + rematch["id"], None, bob))["you"], "red"
        )
        self.refused(match.ask("", None, bob, "DELETE"), 403, "owner")
        ok(match.ask("", None, ann, "DELETE"))

    def test_the_admin_seats_subjects(self) -> None:
        self.start(SERVE + login_options())
        subjects = {"red": "ann", "yellow": "bob"}
        match = Match(self, ok(self.server.ask("/v1/matches", {"subjects": subjects}, ADMIN)))
        self.assertEqual((match.tokens, ok(match.ask("", by=signed("bob")))["you"]), ({}, "yellow"))
        self.refused(match.ask("/seats/red/token", {}, match.owner), 403, "seat's own")
        self.refused(
            self.server.ask("/v1/matches", {"subjects": {"red": "a", "yellow": "a"}}, ADMIN),
            400,
            "one seat",
        )

    def test_a_game_keeps_a_parameter_and_its_replay_secret(self) -> None:
        Path("tally.lua").write_text(
            TALLY
            + """
            takt.param("word", "xyzzy", "", { secret = true })
            takt.param("size", 5, "")
            takt.secret_replay()"""
        )
        self.start("tally.lua" + WITH_ADMIN)
        match = Match(self, open=True, parameters={"word": "plugh"})
        seen = [self.server.ask("/v1/models"), self.server.ask("/v1/matches")]
        self.assertEqual(seen[1][1]["matches"][0]["parameters"], {"size": 5})
        match.join("Ann")
        match.act(n=1000000000)
        seen += [match.view("player"), read_until(match.stream("player"), "view")]
        self.assertNotRegex(json.dumps(seen), "xyzzy|plugh")
        for by in "player", match.owner, "":
            self.refused(match.ask("/replay", by=by), 403, "keeps its replays secret")
        self.assertEqual(ok(match.ask("/replay", by=ADMIN))[1:5], b"TAKT")
