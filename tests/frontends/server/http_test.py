"""What RFC 9110 and RFC 9112 ask for, and what browsers and proxies send."""

import email.utils
import http.client
import json
import time

from harness import Match, ServerTest

HANDSHAKE = ("Host: x\r\nUpgrade: websocket\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
             "Connection: keep-alive\r\nConnection: Upgrade\r\n")
BASIC = "Basic YW5uOnNlc2FtZQ=="


class Http(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.start("connect4")

    def reply_to(self, request: str) -> http.client.HTTPResponse:
        reply = self.enterContext(http.client.HTTPResponse(self.socket(request.encode())))
        reply.begin()
        return reply

    def test_a_body_in_an_unknown_coding_is_never_run_as_a_request(self) -> None:
        hidden = "POST /v1/matches HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{}"
        for version, coding, status in [
            ("1.1", "gzip", 400), ("1.1", "", 400), ("1.1", "chunked, gzip", 400),
            ("1.1", "chunked;x=1", 400), ("1.1", "gzip\r\nContent-Length: 0", 400),
            ("1.0", "chunked", 400), ("1.1", "gzip, chunked", 501),
            ("1.1", "gzip\r\nTransfer-Encoding: chunked", 501),
        ]:
            raw = self.socket(f"GET /healthz HTTP/{version}\r\nHost: x\r\nConnection: keep-alive"
                              f"\r\nTransfer-Encoding: {coding}\r\n\r\n{hidden}".encode())
            replies = raw.makefile("rb").read()
            self.assertEqual((replies.count(b"HTTP/1.1 "), int(replies[9:12])), (1, status), coding)
        self.assertEqual(self.server.metric("matches_created_total"), 0)
        self.assertEqual(self.reply_to("POST /v1/matches HTTP/1.1\r\nHost: x\r\nTransfer-Encoding:"
                                       " Chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n").status, 200)

    def test_a_request_names_one_host_and_may_do_so_in_its_target(self) -> None:
        for head, status in [
            ("/healthz HTTP/1.1", 400), ("/healthz HTTP/1.0", 200),
            ("/healthz HTTP/1.1\r\nHost: a\r\nHost: b", 400),
            ("/healthz HTTP/1.1\r\nHost: a b", 400), ("/healthz HTTP/1.1\r\nHost: [::1]:80", 200),
            ("http://a:80/healthz HTTP/1.1\r\nHost: a", 200),
            ("HTTP://a HTTP/1.1\r\nHost: a", 200), ("http://a?b/c HTTP/1.1\r\nHost: a", 200),
            ("http://ann@a/ HTTP/1.1\r\nHost: a", 400),
        ]:
            self.assertEqual(self.reply_to(f"GET {head}\r\n\r\n").status, status, head)

    def test_replies_have_the_headers_that_their_status_needs(self) -> None:
        stream = f"GET {Match(self).path}/stream HTTP/1.1\r\n"
        for request, status, name, value in [
            ("GET /v1/matches/a/actions HTTP/1.1\r\nHost: x", 405, "Allow", "POST"),
            ("DELETE /healthz HTTP/1.1\r\nHost: x", 405, "Allow", "GET, HEAD"),
            (stream + "Host: x", 426, "Upgrade", "websocket"),
            (stream + "Host: x", 426, "Connection", "keep-alive, Upgrade"),
            (stream + HANDSHAKE + "Sec-WebSocket-Version: 8", 426, "Upgrade", "websocket"),
            (stream + HANDSHAKE + "Sec-WebSocket-Version: 13", 101, "Upgrade", "websocket"),
        ]:
            before = int(time.time())
            reply = self.reply_to(request + "\r\n\r\n")
            self.assertEqual((reply.status, reply.headers[name]), (status, value))
            seconds = range(before - 1, int(time.time()) + 1)
            self.assertIn(reply.headers["Date"],
                          [email.utils.formatdate(each, usegmt=True) for each in seconds])

    def test_a_token_is_found_among_several_lines_and_beside_a_proxys_login(self) -> None:
        match = Match(self)
        for first, second in ("takt", "bearer.TOKEN"), ("bearer.TOKEN", "takt"):
            raw = self.socket(
                f"GET {match.path}/stream HTTP/1.1\r\n{HANDSHAKE}Sec-WebSocket-Version: 13\r\n"
                f"Authorization: {BASIC}\r\nSec-WebSocket-Protocol: {first}\r\n"
                f"Sec-WebSocket-Protocol: {second}\r\n\r\n"
                .replace("TOKEN", match.tokens["red"]).encode())
            heard = b""
            while b'"players"' not in heard:
                heard += (part := raw.recv(1000))
                self.assertTrue(part, heard)
            self.assertIn(b"Sec-WebSocket-Protocol: takt\r\n", heard)
            self.assertIn(b'"you":"red"', heard)
        reply = self.reply_to(f"GET {match.path} HTTP/1.1\r\nHost: x\r\nAuthorization: {BASIC}\r\n"
                              f"Authorization: bearer {match.tokens['red']}\r\n\r\n")
        self.assertEqual(json.load(reply)["you"], "red")

    def test_a_proxys_login_is_no_token(self) -> None:
        match, ask = Match(self), self.server.ask
        for path in "/", "/healthz", "/v1/models", match.path:
            self.assertEqual(ask(path, Authorization=BASIC)[0], 200)
        self.assertEqual(ask("/v1/matches", {}, Authorization=BASIC)[0], 200)
        self.refused(ask(match.path + "/actions", {}, Authorization=BASIC), 401, "seat's token")
        seat = {"Authorization": BASIC, "Takt-Token": match.tokens["red"]}
        self.assertEqual(ask(match.path, **seat)[1]["you"], "red")
        self.refused(ask(match.path, Authorization=match.tokens["red"]), 401, "Bearer")

    def test_only_a_page_of_the_same_site_creates_a_match(self) -> None:
        for origin, host, others, status in [
            ("http://evil.example", "games.example.org", {}, 403),
            ("https://evil.example", "games.example.org", {}, 403),
            ("http://games.example.org.evil.example", "games.example.org", {}, 403),
            ("http://evil.co.uk", "games.co.uk", {}, 403),
            ("http://10.1.0.1", "10.0.0.1:8080", {}, 403),
            ("http://[fd00::2]", "[fd00::1]:8080", {}, 403),
            ("null", "games.example.org", {}, 403),
            ("http://evil.example", "127.0.0.1:8080", {}, 403),
            ("https://evil.example", "127.0.0.1", {"Sec-Fetch-Site": "cross-site"}, 403),
            ("https://evil.example", "127.0.0.1", {"X-Forwarded-Host": "games.example.org"}, 403),
            ("http://games.example.org", "Games.Example.org:80", {}, 200),
            ("http://den:3000", "den:8080", {}, 200),
            ("http://[fd00::1]:3000", "[fd00::1]:8080", {}, 200),
            ("http://www.games.co.uk", "api.games.co.uk", {}, 200),
            # Behind proxies that do not pass on the host.
            ("https://games.example.org", "127.0.0.1:8080", {}, 200),
            ("https://games.example.org", "takt:8080", {"Sec-Fetch-Site": "same-origin"}, 200),
            ("http://games.example.org", "takt", {"X-Forwarded-Host": "games.example.org"}, 200),
            ("http://games.example.org", "takt", {"Takt-Page": "1"}, 200),
        ]:
            reply = self.server.ask("/v1/matches", {}, Origin=origin, Host=host, **others)
            self.assertEqual(reply[0], status, (origin, host, others))
        self.assertEqual(self.reply_to(
            "POST http://games.example.org/v1/matches HTTP/1.1\r\nHost: evil.example\r\n"
            "Origin: http://evil.example\r\nContent-Length: 2\r\n\r\n{}").status, 403)
        self.assertIn('"view"', Match(self).stream("red", origin="http://other.example").recv())
