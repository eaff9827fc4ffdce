"""Matches in progress, across a change of rules. TAKT_RELEASES names releases.cpp, built."""

import os
import signal
from pathlib import Path

from harness import TALLY, Match, ServerTest, read_until, wait_until

RELEASES = os.environ["TAKT_RELEASES"]
DOUBLED = TALLY.replace("+ add.n", "+ 2 * add.n")


def log() -> str:
    return Path("log").read_text()


class Scripts(ServerTest):
    def test_a_reload_is_recorded(self) -> None:
        self.start("tally.lua --watch")
        match = Match(self)
        stream = match.stream()
        match.act(n=1)
        Path("tally.lua").write_text(DOUBLED)
        wait_until(lambda: "reloaded" in log())
        match.act(n=10)
        Path("tally.lua").write_text("takt.")
        wait_until(lambda: "tally.lua:1" in log())
        match.act(n=100)
        self.assertEqual(read_until(stream, "view", 3)[-1]["metrics"]["sum"], 221)

        Path("factor.lua").write_text("return 3")
        Path("tally.lua").write_text('local factor = require("factor")'
                                     + TALLY.replace("+ add.n", "+ factor * add.n"))
        self.start("tally.lua")
        match.act(n=1000)
        Path("factor.lua").write_text("return 4")
        self.server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: log().count("reloaded") == 2)
        self.start("tally.lua")
        match.act(n=1000000000)
        self.assertEqual(match.view()["metrics"]["sum"], 4000003221)
        os.remove("tally.lua")
        self.assertIn("ok, 5 ticks agree", match.verify())

    def test_a_new_default_leaves_the_parameters_of_a_match_alone(self) -> None:
        script = 'takt.param("by", 1, "")' + TALLY.replace("+ add.n", "+ staged.params.by * add.n")
        Path("tally.lua").write_text(script)
        self.start("tally.lua")
        match = Match(self, parameters={"by": 7})
        Path("tally.lua").write_text(script.replace('"by", 1', '"by", 2'))
        self.start("tally.lua")
        match.act(n=1000000000)
        self.assertEqual(match.view()["metrics"]["sum"], 7000000000)
        self.assertIn("ok,", match.verify())

    def test_a_match_that_a_script_cannot_take_over_keeps_its_old_one(self) -> None:
        self.start("tally.lua")
        old = Match(self)
        old.act(n=5)
        Path("tally.lua").write_text(DOUBLED.replace('sum = "i64"', 'sum = "i32"'))
        self.start("tally.lua")
        new = Match(self)
        for match in (old, new):
            match.act(n=1)
        self.assertEqual([match.view()["metrics"]["sum"] for match in (old, new)], [6, 2])
        self.assertRegex(log(), f"match {old.id}: it goes on under its old script: .*Tally.sum")


class Programs(ServerTest):
    def run_release(self, release: str) -> None:
        self.start("count", program=RELEASES, RELEASE=release)

    def verify(self, match: Match, release: str, query: str = "") -> str:
        return match.verify(query, RELEASES, RELEASE=release)

    def test_a_new_program_goes_on_from_the_stored_state(self) -> None:
        self.run_release("first")
        match = Match(self)
        match.act(n=1)
        self.run_release("doubled")
        self.assertEqual(match.view()["metrics"]["sum"], 1)
        match.act(n=50)
        self.assertEqual(match.view()["metrics"]["sum"], 101)
        self.assertIn("ok, 1 tick", self.verify(match, "doubled"))
        self.assertIn("ok, 1 tick", self.verify(match, "first", "?part=1"))

    def test_the_replay_stays_whole_if_the_old_moves_mean_the_same(self) -> None:
        self.run_release("first")
        match = Match(self)
        match.act(n=1)
        self.run_release("rebuilt")
        match.act(n=99)
        self.assertIn("ok, 2 ticks", self.verify(match, "rebuilt"))

    def test_a_match_that_cannot_resume_is_set_aside_named_and_kept(self) -> None:
        self.run_release("first")
        match = Match(self)
        match.act(n=7)
        self.run_release("renamed")
        wait_until(lambda: self.server.metric("matches_set_aside") == 1)
        self.refused(match.send("player", n=1), 409, "set aside")
        self.assertRegex(log(), f"match {match.id} is set aside.*sum")
        self.assertTrue(Match(self).act(n=1)["accepted"])
        self.start("connect4")
        self.refused(self.server.ask(match.path), 409, "set aside")
        self.run_release("migrated")
        match.act(n=1)
        self.assertEqual(match.view()["metrics"]["sum"], 8)

    def test_a_rule_that_never_returns_does_not_keep_sigterm_from_ending_the_server(self) -> None:
        self.run_release("endless")
        match, other = Match(self), Match(self)
        match.act(n=7)
        match.stream("player").send('{"n":0}')
        wait_until(lambda: Path("spinning").exists())
        self.assertTrue(other.act(n=1)["accepted"])
        self.stop()
        self.assertIn(f"a rule is still running for match {match.id}\n", log())
        self.run_release("endless")
        self.assertEqual([each.view()["metrics"]["sum"] for each in (match, other)], [7, 1])
