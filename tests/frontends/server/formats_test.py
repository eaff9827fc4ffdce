"""Databases of each stored format open whole, in SQLite and after a move to PostgreSQL."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import (
    ADMIN,
    FORMAT_1,
    ON_POSTGRES,
    WITH_ADMIN,
    Match,
    ServerTest,
    ok,
    postgres,
    read_until,
    takt,
)


class Formats(ServerTest):
    def serve_stored(self, folder: Path, models: str) -> Any:
        os.mkdir("data")
        with closing(sqlite3.connect("data/matches.db")) as database:
            database.executescript((folder / "matches.sql").read_text())
        if ON_POSTGRES:
            moved = takt(f"migrate --data data --database {self.data}")
            self.assertRegex(moved.stdout, r"copied \d matches", moved.stderr)
        self.start(models + WITH_ADMIN)
        return json.loads((folder / "matches.json").read_text())

    def test_a_database_of_version_1_opens(self) -> None:
        made = self.serve_stored(FORMAT_1, "connect4 tally.lua")
        board, tally = Match(self, made["connect4"]), Match(self, made["tally"])
        self.assertEqual(board.act("yellow", id="early")["reason"], "it is not your turn")
        listed = ok(self.server.ask("/v1/matches?state=playing", token=ADMIN))["matches"]
        self.assertEqual({each["id"] for each in listed}, {board.id, tally.id})
        self.assertEqual(ok(self.server.ask("/v1/matches"))["matches"], [])
        self.refused(board.ask("", method="DELETE"), 401, "owner")
        board.drop("121")
        self.assertEqual(board.view()["metrics"], {"moves": 7, "winner": 1})
        self.assertIn("ok, 7 ticks", board.verify())
        self.assertEqual(
            read_until(tally.stream(), "events")[0]["events"],
            [{"event": "Add", "fields": {"n": 5, "note": "é"}}],
        )
        tally.act(n=1000000000)
        self.assertIn("ok, 2 ticks", tally.verify())
        self.assertEqual(len(ok(self.server.ask("/v1/results", token=ADMIN))["results"]), 2)
        self.assertTrue(Match(self, model="tally").act(n=1)["accepted"])

    def test_a_database_of_version_2_opens(self) -> None:
        made = self.serve_stored(FORMAT_1.with_name("format2"), "connect4")
        over, waiting = Match(self, made["over"]), Match(self, made["open"])
        self.refused(over.ask(""), 401, "private")
        self.assertEqual(ok(over.ask("/chat", by="red"))["messages"][0]["text"], "gg é")
        self.assertEqual(ok(over.ask("/replay", by="red"))[1:5], b"TAKT")
        (result,) = ok(self.server.ask("/v1/results", token=ADMIN))["results"]
        self.assertEqual(
            [(each["name"], each["won"]) for each in result["players"]],
            [("red", True), ("yellow", False)],
        )
        rematch = ok(over.ask("/rematch", {}, "yellow"))
        self.assertEqual(rematch["id"], over.view("red")["rematch"])
        (listed,) = ok(self.server.ask("/v1/matches"))["matches"]
        self.assertEqual((listed["id"], listed["players"][0]["player"]), (waiting.id, "Ann"))
        self.assertEqual(waiting.join("Bob"), "yellow")
        waiting.drop("1212121")
        self.assertIn("ok, 7 ticks", waiting.verify())
        ok(waiting.ask("", by=waiting.owner, method="DELETE"))

    def test_a_move_to_postgres_is_whole_or_refused(self) -> None:
        url = postgres().new_database()
        self.start("tally.lua", data="data")
        match = Match(self)
        receipt = match.act(id="\0'; --", n=5, note="\0")
        self.assertIn("in use", takt(f"migrate --data data --database {url}").stderr)
        self.stop()
        for arguments, part in [
            (f"--data nowhere --database {url}", "no such file"),
            ("--data data --database mysql://ann:sesame@x", "postgresql://"),
            (f"--data data --database {postgres().url('absent')}", "does not exist"),
        ]:
            done = takt("migrate " + arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(part, done.stderr)
            self.assertNotIn("sesame", done.stderr)
        self.assertIn("copied 1 match ", takt(f"migrate --data data --database {url}").stdout)
        self.assertIn(
            "matches or results already", takt(f"migrate --data data --database {url}").stderr
        )
        self.start("tally.lua", data=url)
        self.assertEqual(match.act(id="\0'; --", n=9), receipt)
        self.stop()
        postgres().sql(url, "UPDATE takt.format SET version = 3")
        self.assertIn("later Takt", self.refusal_to_start(f"--port 0 --database {url}"))
