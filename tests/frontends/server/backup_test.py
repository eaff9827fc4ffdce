"""`takt backup` and `takt restore`, and a backup that is copied in by hand."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from harness import TAKT, Match, ServerTest, takt


def files_in(folder: str) -> dict[str, bytes]:
    """SQLite builds the index in -shm anew whenever it looks at a log."""
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()
            if file.is_file() and not file.name.endswith("-shm")}


class Backups(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.start("tally.lua --rate 100000")
        self.match = Match(self)
        self.match.act(n=5)

    def succeeds(self, arguments: str) -> str:
        done = takt(arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def fails(self, arguments: str, part: str) -> None:
        done = takt(arguments)
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn(part, done.stderr)

    def test_a_backup_under_load_holds_one_moment(self) -> None:
        with ThreadPoolExecutor() as threads:
            load = threads.submit(lambda: [self.match.act(n=5) for _ in range(500)])
            ticks = []
            for name in range(3):
                ticks.append(self.match.view()["tick"])
                self.assertIn("1 match ", self.succeeds(f"backup {name}.db --data data"))
            load.result()
        self.assertEqual(Path("0.db").stat().st_mode & 0o777, 0o600)
        for name, least in enumerate(ticks):
            self.succeeds(f"restore {name}.db --data new{name}")
            self.start("tally.lua", data=f"new{name}")
            view = self.match.view()
            self.assertGreaterEqual(view["tick"], least)
            self.assertEqual(view["metrics"]["sum"], 5 * view["tick"])
            self.match.act(n=1000000000)
            self.assertIn("ok,", self.match.verify())

    def test_a_restore_after_a_crash_drops_the_log_and_can_be_undone(self) -> None:
        self.succeeds("backup kept.db --data data")
        self.match.act(n=1)
        self.fails("restore kept.db --data data", "in use")
        self.server.stop(signal.SIGKILL)
        for file, total in ("kept.db", 5), ("data/replaced-1.db", 6):
            self.assertIn("is kept as", self.succeeds(f"restore {file} --data data"))
            self.start("tally.lua")
            self.assertEqual(self.match.view()["metrics"]["sum"], total)
            self.stop()

    def test_what_is_no_sound_backup_is_refused_and_nothing_changes(self) -> None:
        self.succeeds("backup kept.db --data data")
        self.stop()
        sound, before = Path("kept.db").read_bytes(), files_in("data")
        Path("short.db").write_bytes(sound[:-5000])
        Path("holed.db").write_bytes(sound[:8192] + bytes(4096) + sound[12288:])
        Path("later.db").write_bytes(sound[:63] + b"\x03" + sound[64:])
        Path("empty.db").touch()
        for file, part in [("absent.db", "no such file"), ("tally.lua", "not a database"),
                           ("short.db", "malformed"), ("holed.db", "holed.db"),
                           ("later.db", "later Takt"), ("empty.db", "not a database"),
                           ("data/matches.db", "own files")]:
            self.fails(f"restore {file} --data data", part)
        self.fails("backup data/matches.db-wal --data data", "own files")
        self.fails("backup kept.db --data nowhere", "no such file")
        self.assertEqual(files_in("data"), before)
        self.assertFalse(Path("nowhere").exists())

    def test_a_backup_that_does_not_fit_leaves_the_one_before(self) -> None:
        def limit() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

        os.mkdir("backups")
        self.succeeds("backup backups/kept.db --data data")
        before = files_in("backups")
        done = subprocess.run([TAKT, "backup", "backups/kept.db", "--data", "data"],
                              preexec_fn=limit, capture_output=True, text=True)
        self.assertIn("backups/kept.db", done.stderr)
        self.assertEqual((done.returncode, files_in("backups")), (2, before))

    def make_copies(self) -> list[str]:
        """By each of the ways that people use. The server then makes a checkpoint, and goes on."""
        self.stop()
        shutil.copy("data/matches.db", "stopped.db")
        shutil.copy("data/matches.db", "unstamped.db")
        with closing(sqlite3.connect("unstamped.db")) as database:
            database.execute("DROP TABLE stamp")
        self.start("tally.lua --rate 100000")
        with closing(sqlite3.connect("data/matches.db")) as database:
            with closing(sqlite3.connect("paged.db")) as copy:
                database.backup(copy)
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, (300_000, 300_000))
        for _ in range(50):
            self.match.act(n=1)
        self.succeeds("backup vacuumed.db --data data")
        return ["stopped.db", "unstamped.db", "paged.db", "vacuumed.db"]

    def test_a_file_copied_in_beside_another_files_log_is_refused(self) -> None:
        copies = self.make_copies()
        self.server.stop(signal.SIGKILL)
        shutil.copy("data/matches.db", "right.db")
        for copy in copies:
            shutil.copy(copy, "data/matches.db")
            before = files_in("data")
            self.assertIn("takt restore", self.refusal_to_start(), copy)
            self.fails("backup mixed.db --data data", "-wal was written for")
            self.assertEqual(files_in("data"), before)
        shutil.copy("right.db", "data/matches.db")
        self.start("tally.lua")
        self.assertEqual(self.match.view()["metrics"]["sum"], 55)

    def test_a_file_copied_in_under_a_running_server_stops_its_writes(self) -> None:
        copy = self.make_copies()[0]
        shutil.copy(copy, "data/matches.db")
        self.refused(self.server.ask("/healthz"), 503, "replaced")
        self.refused(self.server.ask("/v1/matches", {}), 507, "cannot write")
        self.stop()
        self.assertEqual(Path("data/matches.db").read_bytes(), Path(copy).read_bytes())
        self.assertIn("takt restore", self.refusal_to_start())

    def test_a_folder_that_was_copied_whole_or_checkpointed_by_others_opens(self) -> None:
        self.assertEqual(self.server.ask("/healthz")[0], 200)
        with closing(sqlite3.connect("data/matches.db")) as database:
            self.assertEqual(database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0], 0)
        self.match.act(n=1)
        self.assertEqual(self.server.ask("/healthz")[0], 200)
        self.server.stop(signal.SIGKILL)
        shutil.copytree("data", "moved 100%?#")
        self.start("tally.lua", data="moved 100%?#")
        self.assertEqual(self.match.view()["metrics"]["sum"], 6)
