"""What is acknowledged stays. TAKT_KILLS sets the rounds of kill -9."""

import http.client
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import TAKT, Match, Server, ServerTest, read_until, sqlite_only


class Client:
    """Adds 1, 2, 3 and so on to its match, and sends again what was not answered."""

    def __init__(self, test: ServerTest) -> None:
        self.match = Match(test)
        self.receipts: list[Any] = []

    def add(self, n: int) -> Any:
        return self.match.act(id=f"a{n}", n=n)

    def add_until_cut_off(self) -> None:
        try:
            while True:
                self.receipts.append(self.add(len(self.receipts) + 1))
        except (OSError, http.client.HTTPException):
            return


class Durability(ServerTest):
    def test_kill_9_under_load_loses_no_action_and_applies_none_twice(self) -> None:
        serve = "tally.lua --rate 100000"
        self.start(serve)
        clients = [Client(self) for _ in range(8)]
        unanswered = 0
        for _ in range(int(os.environ.get("TAKT_KILLS", 4))):
            with ThreadPoolExecutor(len(clients)) as threads:
                load = threads.map(Client.add_until_cut_off, clients)
                time.sleep(random.uniform(0.05, 0.4))
                self.server.stop(signal.SIGKILL)
                list(load)
            self.start(serve)
            for client in clients:
                count, view = len(client.receipts), client.match.view()
                self.assertIn(view["tick"], (count, count + 1))
                self.assertEqual(view["metrics"]["sum"], sum(range(view["tick"] + 1)))
                unanswered += view["tick"] - count
                client.receipts.append(client.add(count + 1))
                again = random.randrange(count + 1)
                self.assertEqual(client.add(again + 1), client.receipts[again])
        for client in clients:
            count = len(client.receipts)
            self.assertEqual([each["tick"] for each in client.receipts], [*range(1, count + 1)])
            client.match.act(n=1000000000)
            self.assertIn(f"ok, {count + 1} ticks agree", client.match.verify())
        print(sum(len(each.receipts) for each in clients), "actions;", unanswered,
              "were stored but not answered")

    def test_a_repeated_id_gets_its_first_receipt_even_a_rejection(self) -> None:
        self.start("connect4")
        match = Match(self)
        early, first = match.act("yellow", id="m", column=1), match.act("red", id="m", column=2)
        self.assertEqual((early["accepted"], first["accepted"]), (False, True))
        for _ in range(2):
            self.assertEqual(match.act("yellow", id="m", column=1), early)
            self.assertEqual(match.act("red", id="m", column=7), first)
            self.server.stop(signal.SIGKILL)
            self.start("connect4")
        self.assertEqual(match.view()["tick"], 1)


@sqlite_only
class Files(ServerTest):
    def test_a_full_disk_refuses_the_action_and_keeps_the_match_sound(self) -> None:
        self.start("connect4")
        match = Match(self)
        match.drop("12")
        before, stream = match.view(), match.stream()
        read_until(stream, "view")
        pid, unlimited = self.server.process.pid, resource.RLIM_INFINITY
        room = Path("data/matches.db-wal").stat().st_size + 5000
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (room, unlimited))
        self.refused(match.send("red", id="m", column=7), 507, "disk")
        self.refused(self.server.ask("/v1/matches", {}), 507, "disk")
        self.refused(self.server.ask("/healthz"), 503, "disk")
        self.assertEqual(match.view(), before)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        self.assertEqual(match.act("red", id="m", column=1)["tick"], 3)
        self.assertEqual(read_until(stream, "view")[-1]["world"], match.view()["world"])
        match.drop("2121")
        self.assertIn("ok, 7 ticks agree", match.verify())

    def test_a_log_that_reaches_the_limit_on_a_files_size_is_emptied(self) -> None:
        self.start("tally.lua --rate 100000")
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (500_000, 500_000))
        match = Match(self)
        for _ in range(300):  # Each commit adds at least 8 KB to the log.
            match.act(n=1)
        self.server.stop(signal.SIGKILL)
        self.start("tally.lua")
        self.assertEqual(match.view()["metrics"]["sum"], 300)

    def test_a_small_disk_fills_with_matches_and_not_with_the_log(self) -> None:
        mount = "mkdir -p disk; mount -t tmpfs -o size=2m none disk"
        if subprocess.run(["unshare", "-rm", "sh", "-c", mount], capture_output=True).returncode:
            self.skipTest("this user may not mount a file system")
        Path("mounted").write_text(
            f"#!/bin/sh\nexec unshare -rm sh -c '{mount}; exec \"$@\"' sh '{TAKT}' \"$@\"")
        Path("mounted").chmod(0o700)
        self.start("tally.lua --rate 100000", program="./mounted", data="disk/data")
        filler = Path(f"/proc/{self.server.process.pid}/cwd/disk/filler")
        filler.write_bytes(bytes(500_000))
        match, count = Match(self), 0
        while (reply := match.send("player", n=1, note=os.urandom(500).hex()))[0] == 200:
            count += 1
        self.refused(reply, 507, "disk")
        self.assertGreater((filler.parent / "data/matches.db").stat().st_size, 1_200_000)
        filler.unlink()
        self.assertEqual(match.act(n=1)["tick"], count + 1)
        self.assertEqual(self.server.ask("/healthz")[0], 200)

    def test_sigterm_says_goodbye_and_leaves_one_sound_file(self) -> None:
        self.start("connect4")
        stream = Match(self).stream()
        read_until(stream, "view")
        self.server.process.terminate()
        self.assertIn(b"the server is stopping", stream.recv_data()[1])
        self.stop()
        self.assertEqual(sorted(os.listdir("data")), ["lock", "matches.db"])
        with closing(sqlite3.connect("data/matches.db")) as database:
            self.assertEqual(database.execute("PRAGMA integrity_check").fetchall(), [("ok",)])

    def test_a_folder_or_port_that_is_not_free_is_refused(self) -> None:
        self.start("connect4")
        self.assertIn("in use by another server", self.refusal_to_start())
        self.assertIn("cannot listen", self.refusal_to_start(f"--port {self.server.port}"))

    def test_no_link_lets_two_servers_share_a_database(self) -> None:
        self.start("connect4", data="app/data")
        match = Match(self)
        for folder, link in ("soft", os.symlink), ("hard", os.link):
            os.mkdir(folder)
            link(os.path.abspath("app/data/matches.db"), folder + "/matches.db")
            self.assertIn("in use", self.refusal_to_start("--port 0 --data " + folder))
        os.makedirs("elsewhere/deep")
        os.symlink("../elsewhere/deep", "app/link")
        other = Server("connect4", data="app/link/../data")
        self.addCleanup(other.stop)
        self.refused(other.ask(match.path), 404, "no match")
        self.assertTrue(Path("elsewhere/data/matches.db").exists())

    def test_a_database_that_was_left_apart_from_its_lock_is_found(self) -> None:
        self.start("connect4", data="app/data")
        match = Match(self)
        os.makedirs("elsewhere/data")
        Path("elsewhere/data/lock").touch()
        os.symlink("../elsewhere/data", "app/link")
        self.assertIn("in use", self.refusal_to_start("--port 0 --data app/link/../data"))
        self.start("connect4", data="app/link/../data")
        match.drop("1")

    def test_a_database_that_is_not_understood_is_left_alone(self) -> None:
        self.start("connect4")
        self.stop()
        file = Path("data/matches.db")
        for change, part in [("user_version = 3", "later Takt"), ("application_id = 1", "not a")]:
            with closing(sqlite3.connect(file)) as database:
                database.execute("PRAGMA " + change)
            before = file.read_bytes()
            self.assertIn(part, self.refusal_to_start())
            self.assertEqual(file.read_bytes(), before)

    def test_a_match_that_cannot_be_read_for_a_while_is_not_set_aside(self) -> None:
        self.start("tally.lua")
        match = Match(self)
        match.act(n=5)
        self.start("tally.lua")
        for table in "seats", "entries":
            with closing(sqlite3.connect("data/matches.db")) as database:
                database.execute(f"ALTER TABLE {table} RENAME TO away")
                self.refused(match.send("player", n=1), 503, "cannot read its database")
                database.execute(f"ALTER TABLE away RENAME TO {table}")
        self.assertEqual(match.view()["metrics"]["sum"], 5)
        self.assertEqual(self.server.metric("matches_set_aside"), 0)

    def test_a_match_on_a_damaged_page_is_set_aside(self) -> None:
        self.start("tally.lua --rate 100000")
        match, other = Match(self), Match(self)
        for _ in range(100):
            other.act(n=1)
        self.stop()
        with closing(sqlite3.connect("data/matches.db")) as database:
            (start,) = database.execute("SELECT pgoffset FROM dbstat WHERE name = 'entries'"
                                        " AND pagetype = 'leaf' ORDER BY path").fetchone()
        with open("data/matches.db", "r+b") as file:
            file.seek(start)
            file.write(bytes(16))
        self.start("tally.lua")
        self.refused(match.send("player", n=1), 409, "set aside")
        self.assertIn("malformed", Path("log").read_text())
        self.assertTrue(Match(self).act(n=1)["accepted"])
