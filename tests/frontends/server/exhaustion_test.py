"""Memory and descriptors that run out. TAKT_STARVED_MATCHES lengthens the test of allocations."""

import http.client
import json
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

import websocket
from harness import SMALL_BUFFER, Match, ServerTest, read_until, wait_until

# Not a time-out: a connection may be lost, but must not be left hanging.
CUT_OFF = (ConnectionError, http.client.HTTPException, websocket.WebSocketConnectionClosedException,
           websocket.WebSocketBadStatusException)


def until_served(ask: Callable[[], tuple[int, Any]]) -> Any:
    """Does as a client should: after 503 or silence, it sends the same again."""
    for _ in range(1000):
        try:
            status, body = ask()
        except CUT_OFF:
            continue
        if status != 503:
            assert status == 200, body
            return body
    raise AssertionError("it was never served")


class Exhaustion(ServerTest):
    def memory(self, name: str) -> int:
        lines = Path(f"/proc/{self.server.process.pid}/status").read_text().splitlines()
        return 1024 * int(next(line for line in lines if line.startswith(name)).split()[1])

    def limit(self, what: int, most: int) -> None:
        hard = resource.prlimit(self.server.process.pid, what)[1]
        resource.prlimit(self.server.process.pid, what, (most, hard))

    def test_a_match_too_large_is_refused_before_it_has_taken_the_memory(self) -> None:
        self.start("wealth")
        self.limit(resource.RLIMIT_AS, 1_536_000 * 1024)
        for agents in 8_000_000, 100_000_000:
            self.refused(self.server.ask("/v1/matches", {"parameters": {"agents": agents}}), 400,
                         "--max-match")
        self.assertLess(self.memory("VmHWM"), 400_000_000)
        self.assertEqual(Match(self, parameters={"agents": 1_000_000}).act()["tick"], 1)

    def test_a_view_that_does_not_fit_in_memory_fails_alone(self) -> None:
        self.start("wealth")
        small, large = Match(self), Match(self, parameters={"agents": 2_000_000})
        self.limit(resource.RLIMIT_AS, self.memory("VmSize") + 50_000_000)
        self.refused(self.server.ask(large.path), 503, "out of memory")
        self.assertEqual(read_until(large.stream(), "error")[-1]["status"], 503)
        self.assertIn(f"match {large.id}: out of memory", Path("log").read_text())
        self.assertEqual(small.act()["tick"], 1)

    def test_the_server_goes_on_when_it_can_start_no_thread(self) -> None:
        self.start("connect4")
        Match(self).drop("1")
        self.limit(resource.RLIMIT_AS, self.memory("VmSize") + 2_000_000)
        match = Match(self, bots="random")
        match.drop("1")
        self.assertEqual(match.view()["tick"], 1)
        self.limit(resource.RLIMIT_AS, resource.RLIM_INFINITY)
        wait_until(lambda: match.view()["tick"] == 2)

    def test_allocations_that_fail_anywhere_lose_and_double_nothing(self) -> None:
        self.start("tally.lua connect4 --rate 100000", program=os.environ["TAKT_STARVED"])
        count = 50  # A long match could never be loaded between two failures.

        def create(**request: Any) -> Match:
            return Match(self, until_served(lambda: self.server.ask("/v1/matches", request)))

        def play(match: Match) -> None:
            for n in range(1, count + 1):
                receipt = until_served(lambda: match.send("player", id=f"a{n}", n=n))
                self.assertEqual(receipt["tick"], n)
                view = until_served(lambda: self.server.ask(match.path))
                self.assertEqual(view["metrics"]["sum"], sum(range(n + 1)))

        def watch(match: Match) -> None:
            seen = 0
            for _ in range(1000):
                if seen == count:
                    return
                try:
                    stream = match.stream(query=f"?since={seen}")
                    while seen != count and (text := stream.recv()):
                        if (message := json.loads(text))["type"] == "events":
                            self.assertEqual(message["tick"], seen := seen + 1)
                except CUT_OFF:
                    continue
            self.fail("the stream never caught up")

        self.server.process.send_signal(signal.SIGUSR1)
        matches = range(int(os.environ.get("TAKT_STARVED_MATCHES", 20)))
        tallies = [create(model="tally") for _ in matches]
        bots = [create(model="connect4", bots={"red": "random", "yellow": "random"})
                for _ in matches]
        with ThreadPoolExecutor(6) as threads:
            for job in [threads.submit(role, each) for each in tallies for role in (play, watch)]:
                job.result()
        self.server.process.send_signal(signal.SIGUSR2)
        self.assertIn("out of memory", Path("log").read_text())
        for match in tallies:
            until_served(lambda: match.send("player", id="last", n=1000000000))
            self.assertIn(f"ok, {count + 1} ticks agree", match.verify())
        for match in bots:
            wait_until(lambda: match.view()["over"])
            self.assertIn("ok,", match.verify())

    def test_clients_that_stop_reading_share_one_view_and_streams_are_closed(self) -> None:
        self.start("wealth --idle 1000")
        match = Match(self, parameters={"agents": 100_000})
        size = len(json.dumps(match.view(), separators=(",", ":")))
        self.assertGreater(size, 6_000_000)
        before = self.memory("VmHWM")
        for _ in range(50):
            match.stream(sockopt=[SMALL_BUFFER])
        downloads = [self.socket(f"GET {match.path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
                     for _ in range(50)]
        for each in downloads:
            each.recv(1)
        match.act()
        self.assertLess(self.memory("VmHWM") - before, 25 * size)
        for each in downloads:
            each.close()
        wait_until(lambda: self.server.metric("connections") == 1)
        self.assertEqual(read_until(match.stream(), "view")[-1]["tick"], 1)

    def test_without_descriptors_a_client_is_told_and_so_is_the_log(self) -> None:
        self.start("connect4")
        match = Match(self)
        stream = match.stream("red")
        read_until(stream, "view")
        self.limit(resource.RLIMIT_NOFILE, 40)
        silent = [self.socket() for _ in range(300)]
        self.refused(self.server.ask("/healthz"), 503, "descriptors")
        self.assertIn(b" 503 ", silent[-1].recv(1000))
        self.assertIn("out of descriptors", Path("log").read_text())
        stream.send('{"column":1}')
        self.assertTrue(read_until(stream, "receipt")[-1]["accepted"])
        for each in silent:
            each.close()
        wait_until(lambda: self.server.ask("/healthz")[0] == 200)
