"""Pages from other origins: CORS, and WebSockets that are refused."""

import http.client

import websocket
from harness import Match, ServerTest, next_message, read_until

PAGE = "http://localhost:5173"
BROWSER = {"header": ["User-Agent: Mozilla/5.0"]}


class Origins(ServerTest):
    def reply_to(
        self, method: str, path: str, origin: str, body: str = "", **headers: str
    ) -> http.client.HTTPResponse:
        connection = self.server.connect()
        self.addCleanup(connection.close)
        connection.request(method, path, body, {"Origin": origin, **headers})
        return connection.getresponse()

    def preflight(self, origin: str) -> http.client.HTTPResponse:
        return self.reply_to(
            "OPTIONS", "/v1/matches/x", origin, **{"Access-Control-Request-Method": "DELETE"}
        )

    def open(self, path: str, origin: str, **options: list[str]) -> websocket.WebSocket:
        stream = websocket.create_connection(
            f"ws://127.0.0.1:{self.server.port}{path}",
            60,
            origin=origin,
            http_no_proxy=["127.0.0.1"],
            **options,
        )
        self.addCleanup(stream.shutdown)
        return stream

    def test_only_an_allowed_origin_can_read_replies_errors_included(self) -> None:
        self.start(f"connect4 --allow-origin {PAGE}/ --allow-origin HTTPS://Games.Example:443")
        cross = {"Sec-Fetch-Site": "cross-site"}
        for origin in PAGE, "https://games.example":
            replies = [
                self.preflight(origin),
                self.reply_to("GET", "/v1/matches/x", origin),
                self.reply_to("POST", "/v1/matches", origin, "{}", **cross),
                self.reply_to("POST", "/v1/matches", origin, " " * 70000),
            ]
            self.assertEqual(
                [(each.status, each.headers["Access-Control-Allow-Origin"]) for each in replies],
                [(n, origin) for n in (204, 404, 200, 413)],
            )
            self.assertIn("DELETE", replies[0].headers["Access-Control-Allow-Methods"])
            self.assertIn("Authorization", replies[0].headers["Access-Control-Allow-Headers"])
        join = Match(self, open=True).path + "/join"
        for origin in "http://localhost:5174", PAGE + ".evil.example", "null":
            replies = [
                self.preflight(origin),
                self.reply_to("GET", "/v1/models", origin),
                self.reply_to("POST", "/v1/matches", origin, "{}", **cross),
                self.reply_to("POST", join, origin, '{"name":"Eve"}', **cross),
            ]
            self.assertEqual(
                [(each.status, each.headers["Access-Control-Allow-Origin"]) for each in replies],
                [(n, None) for n in (403, 200, 403, 403)],
            )

    def test_by_default_no_origin_is_allowed_and_with_a_star_all_are(self) -> None:
        for option, status, allowed in ("", 405, None), (" --allow-origin *", 204, "*"):
            self.start("connect4" + option)
            reply = self.preflight(PAGE)
            self.assertEqual(
                (reply.status, reply.headers["Access-Control-Allow-Origin"]), (status, allowed)
            )
        for origin in "localhost:5173", PAGE + "/game", "https://*.example.org", "http://":
            self.assertIn("not an origin", self.refusal_to_start("--allow-origin " + origin))

    def test_a_browser_is_told_why_its_socket_is_refused_and_a_program_gets_a_status(self) -> None:
        self.start(f"connect4 --allow-origin {PAGE}")
        path, private = (Match(self, private=each).path + "/stream" for each in (False, True))
        for origin in PAGE, f"http://127.0.0.1:{self.server.port}":
            read_until(self.open(path, origin, **BROWSER), "view")
        for target, origin, status, reason in [
            (path, "http://localhost:5174", 403, "--allow-origin"),
            (private, PAGE, 401, "private"),
            ("/v1/matches/x/stream", PAGE, 404, "no match"),
            (path + "?from=1", PAGE, 400, "since"),
        ]:
            stream = self.open(target, origin, **BROWSER)
            message = next_message(stream)
            self.refused((message["status"], message), status, reason)
            self.assertEqual(stream.recv_frame().data[:2], (1008).to_bytes(2, "big"))
        with self.assertRaisesRegex(websocket.WebSocketBadStatusException, "403"):
            self.open(path, "http://localhost:5174")
