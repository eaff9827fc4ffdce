"""Several servers on one PostgreSQL. TAKT_FAULTS sets the rounds of faults under load."""

import http.client
import os
import random
import re
import signal
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import websocket
from harness import (
    ADMIN,
    CLOCKED,
    TALLY,
    WITH_ADMIN,
    Match,
    Server,
    ServerTest,
    next_message,
    ok,
    postgres,
    read_until,
    wait_until,
)

SERVE = "tally.lua connect4 clocked.lua --rate 100000" + WITH_ADMIN


class Cluster(ServerTest):
    nodes_on_postgres = 3

    def until_served(self, path: str, body: Any, token: str) -> Any:
        """Does as a client behind a load balancer: it sends the same again, to any node."""
        while True:
            try:
                status, reply = random.choice(self.nodes).ask(path, body, token, timeout=1)
            except (OSError, http.client.HTTPException):
                status = 503
            if status != 503:
                return ok((status, reply))
            time.sleep(0.02)

    def kill_a_node(self) -> None:
        place = random.randrange(len(self.nodes))
        self.nodes[place].stop(signal.SIGKILL)
        self.nodes[place] = Server(SERVE, data=self.data)

    def pause_a_node(self) -> None:
        process = random.choice(self.nodes).process
        process.send_signal(signal.SIGSTOP)
        time.sleep(random.choice([0.2, 1.5, 3.5]))
        process.send_signal(signal.SIGCONT)

    def restart_the_database(self) -> None:
        postgres().crash()
        time.sleep(0.3)
        postgres().start()

    def test_under_faults_no_acknowledged_move_is_lost_or_doubled(self) -> None:
        self.start(SERVE)
        matches = [Match(self, model="tally") for _ in range(4)]
        bots = [Match(self, model="connect4", bots={"red": "search", "yellow": "random"})]
        is_over = threading.Event()

        def add(match: Match, client: int) -> list[tuple[int, int]]:
            """Three clients race in each match. Returns each tick with what it added."""
            added: list[tuple[int, int]] = []
            while not is_over.is_set():
                n = 3 * len(added) + client + 1
                receipt = self.until_served(
                    match.path + "/actions", {"id": f"a{n}", "n": n}, match.tokens["player"]
                )
                added.append((receipt["tick"], n))
                view = self.until_served(match.path, None, "")
                self.assertGreaterEqual(view["tick"], receipt["tick"])
            return added

        with ThreadPoolExecutor(12) as threads:
            load = [
                [threads.submit(add, match, client) for client in range(3)] for match in matches
            ]
            try:
                for fault in [self.kill_a_node, self.pause_a_node, self.restart_the_database] * int(
                    os.environ.get("TAKT_FAULTS", 3)
                ):
                    request = {"model": "connect4", "bots": {"red": "search", "yellow": "random"}}
                    bots.append(Match(self, self.until_served("/v1/matches", request, "")))
                    time.sleep(random.uniform(0.3, 0.8))
                    fault()
            finally:
                is_over.set()
        wait_until(lambda: all(node.ask("/healthz")[0] == 200 for node in self.nodes))
        for match, clients in zip(matches, load):
            added = sorted(each for client in clients for each in client.result())
            self.assertEqual([tick for tick, _ in added], [*range(1, len(added) + 1)])
            self.assertEqual(
                [
                    (each["tick"], each["events"][0]["fields"]["n"])
                    for each in read_until(match.stream(), "view")[:-1]
                ],
                added,
            )
            self.assertEqual(match.view()["metrics"]["sum"], sum(n for _, n in added))
            match.act(n=1000000000)
            self.assertIn(f"ok, {len(added) + 1} ticks agree", match.verify())

        def ended() -> list[str]:
            return [
                each["id"] for each in ok(self.server.ask("/v1/results", token=ADMIN))["results"]
            ]

        wait_until(lambda: {each.id for each in bots} <= set(ended()))
        self.assertEqual(len(set(ended())), len(ended()))
        for match in bots:
            self.assertIn(f"ok, {match.view()['metrics']['moves']} ticks agree", match.verify())
        conflicts = sum(node.metric("commit_conflicts_total") for node in self.nodes)
        self.assertGreater(conflicts, 0)
        print(
            sum(len(each.result()) for clients in load for each in clients),
            "actions;",
            conflicts,
            "conflicts",
        )

    def test_a_deadline_fires_once_on_whichever_node_is_left(self) -> None:
        Path("clocked.lua").write_text(
            CLOCKED
            + """
            takt.ends_when(function(world) return world:resource("Tocks").count == 25 end)"""
        )
        self.start(SERVE)
        first = self.nodes[0]
        match = Match(
            self, ok(first.ask("/v1/matches", {"model": "clocked", "parameters": {"ms": 100}}))
        )
        streams = [match.stream() for _ in self.nodes]
        for stream in streams:
            wait_until(lambda: read_until(stream, "view")[-1]["tick"] >= 5)
        for node in self.nodes[:2]:
            node.stop(signal.SIGKILL)
        self.nodes = self.nodes[2:]
        wait_until(lambda: ok(self.server.ask("/v1/results", token=ADMIN))["results"])
        events = read_until(match.stream(), "view")[:-1]
        self.assertEqual(
            [(each["tick"], len(each["events"])) for each in events],
            [(tick, 1) for tick in range(1, 26)],
        )
        self.assertIn("ok, 25 ticks", match.verify())

    def test_a_node_that_never_saw_a_match_finds_it_overdue(self) -> None:
        self.start(SERVE)
        creator = self.nodes.pop()
        request = {"model": "connect4", "takeover": {"seconds": 1, "bot": "random"}}
        match = Match(self, ok(creator.ask("/v1/matches", request)))
        creator.stop(signal.SIGKILL)
        wait_until(lambda: ok(self.server.ask("/v1/results", token=ADMIN))["results"])
        self.assertIn("ok,", match.verify())

    def test_a_paused_node_cannot_overwrite_a_newer_move(self) -> None:
        self.start(SERVE)
        match = Match(self, model="connect4")
        stream = match.stream("red")
        paused = self.nodes.pop((next(self.turns) - 1) % 3)
        self.addCleanup(paused.stop)
        read_until(stream, "view")
        paused.process.send_signal(signal.SIGSTOP)
        stream.send('{"id":"late","column":7}')
        match.drop("1")
        paused.process.send_signal(signal.SIGCONT)
        self.assertEqual(read_until(stream, "receipt")[-1]["reason"], "it is not your turn")
        self.assertEqual(match.view()["world"]["resources"]["Board"]["rows"][0], [1] + [0] * 6)

    def test_a_row_that_another_holds_delays_no_other_match(self) -> None:
        self.start(SERVE)
        held, free = Match(self, model="tally"), Match(self, model="tally")
        holder = self.enterContext(
            subprocess.Popen(
                ["psql", "-XAtq", self.data],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        assert holder.stdin and holder.stdout
        print(
            "BEGIN; SELECT match FROM takt.standings ORDER BY match LIMIT 1 FOR UPDATE;",
            file=holder.stdin,
            flush=True,
        )
        holder.stdout.readline()
        with ThreadPoolExecutor() as threads:
            waiting = threads.submit(held.act, n=1)
            wait_until(lambda: any(node.metric("commit_conflicts_total") for node in self.nodes))
            self.assertEqual([free.act(n=1)["tick"] for _ in self.nodes], [1, 2, 3])
            self.assertFalse(waiting.done())
            holder.stdin.close()
            self.assertEqual(waiting.result()["tick"], 1)

    def test_while_the_database_is_away_requests_get_503_and_streams_then_go_on(self) -> None:
        self.start(SERVE)
        match = Match(self, model="tally")
        stream = match.stream()
        read_until(stream, "view")
        for tick, (go, come_back) in enumerate(
            [
                (postgres().crash, postgres().start),
                (
                    lambda: postgres().send_to_all(signal.SIGSTOP),
                    lambda: postgres().send_to_all(signal.SIGCONT),
                ),
            ],
            1,
        ):
            go()
            try:
                with ThreadPoolExecutor(5) as threads:
                    for reply in threads.map(
                        lambda each: self.server.ask(*each),
                        [
                            (
                                match.path + "/actions",
                                {"id": f"a{tick}", "n": 1},
                                match.tokens["player"],
                            ),
                            (match.path,),
                            ("/v1/matches", {"model": "tally"}),
                            ("/v1/matches",),
                        ],
                    ):
                        self.refused(reply, 503, "database")
                wait_until(lambda: all(node.ask("/healthz")[0] == 503 for node in self.nodes))
            finally:
                come_back()
            wait_until(lambda: all(node.ask("/healthz")[0] == 200 for node in self.nodes))
            self.assertEqual(match.act(id=f"a{tick}", n=1)["tick"], tick)
            self.assertEqual(read_until(stream, "view")[-1]["metrics"]["sum"], tick)
        self.assertIn("the database is back", Path("log").read_text())

    def test_a_node_joins_in_a_long_match_that_another_keeps_busy(self) -> None:
        Path("clocked.lua").write_text(
            CLOCKED + 'takt.system("slow", function() for _ = 1, 100000 do end end)'
        )
        self.start(SERVE)
        request = {"model": "clocked", "parameters": {"ms": 30}}
        match = Match(self, ok(self.nodes[0].ask("/v1/matches", request)))
        wait_until(lambda: ok(self.nodes[0].ask(match.path))["tick"] > 150)
        receipt = ok(self.nodes[1].ask(match.path + "/actions", {}, match.tokens["ann"]))
        self.assertTrue(receipt["accepted"])

    def test_a_commit_that_lands_after_its_503_reaches_the_senders_own_streams(self) -> None:
        def wait_for_standby(names: str) -> None:
            postgres().sql(self.data, f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
            postgres().sql(self.data, "SELECT pg_reload_conf(), pg_sleep(0.5)")

        self.nodes_on_postgres = 1
        self.start(SERVE)
        match = Match(self, model="tally")
        stream = match.stream()
        read_until(stream, "view")
        wait_for_standby("absent")
        try:
            self.refused(match.send("player", id="a", n=1), 503, "database")
            time.sleep(6)  # By now the server has looked again, in vain.
        finally:
            wait_for_standby("")
        self.assertEqual(read_until(stream, "view")[-1]["tick"], 1)

    def test_nodes_with_different_scripts_share_a_match_and_its_replay_verifies(self) -> None:
        self.start(SERVE)
        match = Match(self, model="tally")
        streams = [match.stream() for _ in self.nodes]
        match.act(n=1)
        Path("tally.lua").write_text(TALLY.replace("+ add.n", "+ 2 * add.n"))
        self.nodes[0].process.send_signal(signal.SIGHUP)
        wait_until(lambda: "reloaded" in Path("log").read_text())
        ok(self.nodes[0].ask(match.path))
        for _ in self.nodes:
            match.act(n=10)
        for stream in streams:
            self.assertEqual(read_until(stream, "view", 4)[-1]["metrics"]["sum"], 61)
        match.act(n=1000000000)
        self.assertIn("ok, 5 ticks", match.verify())

    def start_nginx(self) -> int:
        """Runs the manual's configuration, with this test's ports and certificate."""
        manual = (Path(__file__).parents[3] / "docs/server-operations.md").read_text()
        (site,) = re.findall("```nginx\n(.*?)```", manual, re.DOTALL)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = int(spare.getsockname()[1])
        for old, new in [
            ("listen 443", f"listen 127.0.0.1:{port}"),
            ("/etc/ssl", os.getcwd()),
            ("10.0.0.1:8080", f"127.0.0.1:{self.nodes[0].port}"),
            ("10.0.0.2:8080", f"127.0.0.1:{self.nodes[1].port}"),
        ]:
            self.assertIn(old, site)
            site = site.replace(old, new)
        folders = "".join(
            f"{kind}_temp_path {kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        Path("nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {folders} {site} }}"
        )
        subprocess.run(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=games.example.org"
            " -addext subjectAltName=IP:127.0.0.1 -keyout games.key -out games.pem".split(),
            check=True,
            capture_output=True,
        )
        nginx = self.enterContext(
            subprocess.Popen(
                ["/usr/sbin/nginx", "-p", os.getcwd(), "-c", "nginx.conf", "-e", "nginx.log"]
            )
        )
        self.addCleanup(nginx.terminate)
        wait_until(lambda: nginx.poll() is not None or Path("nginx.pid").exists())
        return port

    def test_the_manuals_nginx_spreads_requests_and_outlives_a_node(self) -> None:
        self.start("connect4 --allow-origin https://other.example")
        port, nodes = self.start_nginx(), self.nodes
        self.addCleanup(setattr, self, "nodes", nodes)
        self.nodes = [Proxy(port)]
        page = f"https://127.0.0.1:{port}"
        match = Match(self, ok(self.server.ask("/v1/matches", {}, Origin=page)))
        match.drop("12")
        self.assertEqual([node.metric("matches_in_memory") for node in nodes], [1, 1, 0])
        with closing(self.server.connect()) as connection:
            connection.request("GET", "/metrics")
            self.assertEqual(connection.getresponse().status, 403)
        nodes[0].stop(signal.SIGKILL)
        stream = websocket.create_connection(
            f"wss://127.0.0.1:{port}{match.path}/stream?since=2",
            60,
            origin=page,
            sslopt={"ca_certs": "games.pem"},
            http_no_proxy=["127.0.0.1"],
        )
        self.addCleanup(stream.shutdown)
        self.assertEqual(next_message(stream)["tick"], 2)
        match.drop("12121")
        self.assertTrue(read_until(stream, "view", 7)[-1]["over"])
        self.assertIn("ok, 7 ticks", match.verify())


class Proxy(Server):
    def __init__(self, port: int) -> None:
        self.port = port

    def connect(self, timeout: float = 60) -> http.client.HTTPConnection:
        return http.client.HTTPSConnection(
            "127.0.0.1",
            self.port,
            timeout=timeout,
            context=ssl.create_default_context(cafile="games.pem"),
        )
