"""Limits, idleness, and clients and matches that must not hold up others."""

import json
import time
from pathlib import Path

import websocket
from harness import CLOCKED, SMALL_BUFFER, TALLY, Match, ServerTest, read_until, wait_until


HOARD = """
takt.param("bytes", 0, "")
takt.resource("Hoard", { text = "string" })
takt.record("Keep", { bytes = "i64" })
takt.setup(function(world)
  world:set(takt.resource, "Hoard", "text", string.rep("x", world.params.bytes))
end)
takt.action("keep", "Keep", function(staged, keep)
  staged:set(takt.resource, "Hoard", "text", string.rep("x", keep.bytes))
end)
"""


class Limits(ServerTest):
    def test_bodies_and_headers(self) -> None:
        self.start("connect4")
        self.assertEqual(self.server.ask("/v1/matches", "{}".ljust(65536))[0], 200)
        self.refused(self.server.ask("/v1/matches", "{}".ljust(65537)), 413, "64 KiB")
        self.refused(self.server.ask("/healthz", Padding="x" * 20000), 431, "16 KiB")
        self.refused(self.server.ask("/v1/matches", {}, **{"Sec-Fetch-Site": "cross-site"}), 403,
                     "another site")
        raw = self.socket()
        raw.sendall(b"POST /v1/matches HTTP/1.1\r\nHost: localhost\r\n"
                    b"Transfer-Encoding: chunked\r\n\r\n2;" + b"x" * 100000)
        self.assertIn(b" 413 ", raw.recv(1000))
        raw = self.socket()
        raw.sendall(b"\x16\x03\x01 hello\r\n\r\n")
        self.assertIn(b" 400 ", raw.recv(1000))
        stream = Match(self).stream("red")
        read_until(stream, "view")
        stream.send(" " * 65537)
        self.assertEqual(stream.recv_frame().data[:2], (1009).to_bytes(2, "big"))

    def test_a_client_that_waits_to_send_its_body_is_told_to_go_on(self) -> None:
        self.start("connect4")
        raw = self.socket()
        raw.sendall(b"POST /v1/matches HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n"
                    b"Expect: 100-continue\r\n\r\n")
        self.assertEqual(raw.recv(1000), b"HTTP/1.1 100 Continue\r\n\r\n")
        raw.sendall(b"{}")
        self.assertIn(b" 200 ", raw.recv(1000))

    def test_one_seat_over_its_rate_leaves_the_other_alone(self) -> None:
        self.start("connect4 --rate 1 --create-rate 1")
        match = Match(self)
        self.refused([match.send("yellow", column=1) for _ in range(30)][-1], 429, "a second")
        self.assertTrue(match.act("red", column=1)["accepted"])
        self.refused([self.server.ask("/v1/matches", {}) for _ in range(30)][-1], 429, "matches")

    def test_connections(self) -> None:
        self.start("connect4 --max-connections 2")
        held = [self.socket(), self.socket()]
        self.refused(self.server.ask("/healthz"), 503, "2 connections")
        held[0].close()
        wait_until(lambda: self.server.ask("/healthz")[0] == 200)

    def test_an_idle_match_leaves_memory_and_wakes_no_thread(self) -> None:
        self.start("connect4 --idle 1")
        match, silent = Match(self), self.socket()
        receipt = match.act("red", id="a", column=1)
        self.assertEqual(silent.recv(1), b"")
        wait_until(lambda: self.server.metric("matches_in_memory") == 0)

        def switches() -> list[str]:
            return [line for task in Path(f"/proc/{self.server.process.pid}/task").iterdir()
                    for line in (task / "status").read_text().splitlines() if "ctxt" in line]

        def sleeps() -> bool:
            before = switches()
            time.sleep(1.2)
            return switches() == before

        if "tsan" not in Path(f"/proc/{self.server.process.pid}/maps").read_text():
            wait_until(sleeps)
        self.assertEqual(match.act("red", id="a", column=1), receipt)
        match.drop("2")

    def test_a_client_that_reads_nothing_is_dropped_and_can_catch_up(self) -> None:
        self.start("tally.lua --send-queue 100000")
        match = Match(self)
        slow = match.stream(sockopt=[SMALL_BUFFER])
        read_until(slow, "view")
        for _ in range(150):
            match.act(n=1, note="x" * 60000)
        while (frame := slow.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
            seen = json.loads(frame[1])["tick"]
        self.assertIn(b"too far behind", frame[1])
        rest = read_until(match.stream(query=f"?since={seen}"), "view")
        self.assertEqual([each["tick"] for each in rest], [*range(seen + 1, 151), 150])

    def start_hoard(self, options: str, size: int) -> Match:
        Path("hoard.lua").write_text(HOARD)
        self.start("hoard.lua " + options)
        return Match(self, parameters={"bytes": size})

    def test_a_match_is_neither_created_nor_grown_past_its_size(self) -> None:
        match = self.start_hoard("--max-match 10000", 9000)
        self.refused(self.server.ask("/v1/matches", {"parameters": {"bytes": 10000}}), 400,
                     "limit of 10000 bytes")
        self.refused(match.send("player", id="a", bytes=10000), 409, "limit of 10000 bytes")
        self.assertEqual(match.act(id="a", bytes=9500)["tick"], 1)
        self.start("hoard.lua --max-match 5000")
        self.assertEqual(match.act(bytes=9600)["tick"], 2)

    def test_a_set_up_that_would_never_end_is_stopped_at_the_size(self) -> None:
        Path("endless.lua").write_text("""
            takt.setup(function(world) while true do pcall(world.spawn, world, {}) end end)""")
        self.start("endless.lua --max-match 10000")
        self.refused(self.server.ask("/v1/matches", {}), 400, "limit of 10000 bytes")

    def test_a_download_that_goes_on_outlasts_the_idle_time(self) -> None:
        match = self.start_hoard("--idle 2", 7_000_000)
        request = f"GET {match.path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".encode()
        plain, stopped = self.socket(request), self.socket(request)
        stream = match.stream("player", sockopt=[SMALL_BUFFER])
        assert stream.sock is not None
        taken = {plain: b"", stream.sock: b""}
        for _ in range(100):
            time.sleep(0.05)
            for each in taken:
                taken[each] += each.recv(4096)
        for each, start in taken.items():
            rest = bytearray(start)
            while b'"tables":{}}}' not in rest[-20:]:
                rest += (part := each.recv(1 << 20))
                self.assertTrue(part)
            self.assertGreater(len(rest), 7_000_000)
        self.assertLess(len(stopped.makefile("rb").read()), 7_000_000)

    def test_a_stream_stays_only_while_it_answers_pings(self) -> None:
        self.start("connect4 --idle 2")
        match = Match(self)
        answering, silent = match.stream("red"), match.stream()
        read_until(answering, "view")
        for _ in range(4):
            self.assertEqual(answering.recv_data(True)[0], websocket.ABNF.OPCODE_PING)
        answering.send('{"column":1}')
        self.assertTrue(read_until(answering, "receipt")[-1]["accepted"])
        with self.assertRaises((websocket.WebSocketConnectionClosedException, ConnectionError)):
            read_until(silent, "view", 1)

    def test_a_match_whose_rules_are_slow_or_fail_holds_up_no_other(self) -> None:
        Path("slow.lua").write_text(TALLY + """
            takt.record("Spin", {})
            takt.action("spin", "Spin", function() while true do end end)""")
        self.start("connect4 slow.lua")
        slow, quick = Match(self, model="slow"), Match(self, model="connect4")
        stream = slow.stream("player")
        for _ in range(20):
            stream.send('{"action":"Spin"}')
        quick.drop("1")
        self.assertLess(self.server.metric("actions_rejected_total"), 20)
        self.assertFalse(read_until(stream, "receipt")[-1]["accepted"])
        self.assertTrue(slow.act(action="Add", n=1)["accepted"])
        self.assertIn(f"match {slow.id}: ", Path("log").read_text())

    def test_deadlines_that_fall_too_fast_stall_nothing(self) -> None:
        slow = 'takt.system("slow", function() for _ = 1, 1000000 do end end)'
        Path("clocked.lua").write_text(CLOCKED + slow)
        self.start("clocked.lua")
        match = Match(self)
        self.assertTrue(match.act("ann")["accepted"])
        self.assertEqual(match.view()["to_act"], ["bob"])

    def test_a_bot_moves_though_the_world_ticks_while_it_thinks(self) -> None:
        Path("clocked.lua").write_text(CLOCKED + """
            takt.candidates("Pass", function() return { {}, {} } end)""")
        self.start("clocked.lua")
        match = Match(self, bots="search", parameters={"ms": 100})
        match.act("ann")
        wait_until(lambda: match.view()["to_act"] == ["ann"])

    def test_a_view_that_fails_is_the_loss_of_its_viewer_alone(self) -> None:
        Path("clocked.lua").write_text(CLOCKED + """
            takt.candidates("Pass", function(world) assert(world.tick == 0) end)""")
        self.start("clocked.lua")
        match = Match(self, parameters={"ms": 1000000})
        stream = match.stream("bob")
        read_until(stream, "view")
        self.assertTrue(match.act("ann")["accepted"])
        self.assertEqual(read_until(stream, "error")[-1]["status"], 500)
