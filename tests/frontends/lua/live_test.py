"""A running takt, driven over its bridge, by its console and by an editor.

usage: live_test.py TAKT
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any, Callable

TAKT = os.path.abspath(sys.argv.pop(1))

MODEL = """
local pace = require("pace")
takt.component("Position", { x = "i64" })
takt.record("Jump", { by = "i64" })
takt.setup(function(world) world:spawn("ann", { Position = {} }) end)
takt.each("move", { writes = { "Position" } }, function(p) p.x = p.x + pace * SPEED end)
takt.translate("jump", "Jump", function(set, jump, actor)
  set:require(jump.by > 0, "only forwards")
  set:add(actor, "Position", "x", jump.by)
end)
takt.metric("x", function(world) return world:get(world:find("ann"), "Position").x end)
"""
WIND = 'takt.each("wind", { writes = { "Position" } }, function(p) p.x = p.x + 1000 end)\n'


def model(speed: int) -> str:
    return MODEL.replace("SPEED", str(speed))


def takt(arguments: str, typed: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([TAKT, *arguments.split()], input=typed, capture_output=True, text=True)


class Live(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("walk.lua").write_text(model(1))
        Path("pace.lua").write_text("return 1")

    def start(self, options: str = "") -> None:
        arguments = f"run walk.lua --live --paused --json {options}".split()
        self.process = subprocess.Popen(
            [TAKT, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        assert self.process.stderr is not None
        self.assertIn("live on takt.sock", self.process.stderr.readline())
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect("takt.sock")
            connection.settimeout(60)
            self.stream, self.replies = connection.makefile("w"), connection.makefile("r")
        self.addCleanup(self.stream.close)
        self.addCleanup(self.replies.close)
        self.events: list[Any] = []

    def send(self, line: str) -> Any:
        print(line, file=self.stream, flush=True)
        while "event" in (message := json.loads(self.replies.readline())):
            self.events.append(message)
        return message

    def ask(self, op: str, **members: Any) -> Any:
        return self.send(json.dumps({"op": op, **members}))

    def x_after(self, ticks: int) -> Any:
        self.ask("step", ticks=ticks)
        return self.ask("query", type="Position")["rows"][0]["row"]["x"]

    def ids(self) -> dict[str, int]:
        return {system["name"]: system["id"] for system in self.ask("systems")["systems"]}

    def wait_for(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not (self.ask("status") and condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def result(self) -> Any:
        printed = self.process.communicate(timeout=60)[0]
        self.assertEqual(self.process.returncode, 0)
        self.assertFalse(Path("takt.sock").exists())
        return json.loads(printed)

    def test_rules_change_under_a_run_whose_recording_verifies_without_them(self) -> None:
        self.start("--record run.takt --save end.takt")
        self.assertEqual(Path("takt.sock").stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.x_after(3), 3)
        before = self.ids()

        Path("walk.lua").write_text(model(10) + WIND)
        self.assertEqual(self.ask("reload", file="walk.lua")["added"], ["wind"])
        self.assertEqual(self.x_after(2), 2023)
        self.assertEqual(self.ids()["move"], before["move"])

        self.assertIn("reload-2.lua:1:", self.ask("reload", source="takt.each(")["error"])
        self.assertEqual(self.x_after(1), 3033)
        self.assertEqual(self.ask("rewind", to=2)["tick"], 2)
        self.assertEqual(self.x_after(1), 1012)
        self.ask("resume")
        self.wait_for(lambda: self.ask("status")["tick"] > 5)
        self.ask("stop")
        result = self.result()
        self.assertEqual(result["metrics"]["x"], 2 + (result["ticks"] - 2) * 1010)

        Path("walk.lua").write_text(model(0))
        resumed = json.loads(takt("run walk.lua --resume end.takt --ticks 5 --json").stdout)
        self.assertEqual(resumed["metrics"], result["metrics"])
        os.remove("walk.lua")
        os.remove("pace.lua")
        verdict = json.loads(takt("verify run.takt --json").stdout)
        self.assertEqual((verdict["ok"], verdict["hash"]), (True, result["hash"]))
        self.assertEqual(takt("report run.takt -o run.html").returncode, 0)
        self.assertIn("reloaded", Path("run.html").read_text())
        self.assertEqual(takt("diff run.takt end.takt").returncode, 0)

    def test_a_file_is_reloaded_however_it_is_saved(self) -> None:
        self.start("--watch")
        self.ask("log")
        Path("walk.tmp").write_text(model(10))
        os.replace("walk.tmp", "walk.lua")
        self.wait_for(lambda: len(self.events) == 1)
        self.assertEqual(self.x_after(1), 10)
        Path("pace.lua").write_text("return (")
        self.wait_for(lambda: len(self.events) == 2)
        self.assertIn("pace.lua:1:", self.events[1]["text"])
        Path("pace.lua").write_text("return 2")
        self.wait_for(lambda: len(self.events) == 3)
        self.assertEqual(self.x_after(1), 30)
        Path("walk.lua").write_text(model(10) + 'require("extra")')
        self.wait_for(lambda: len(self.events) == 4)
        Path("extra.lua").write_text(WIND)
        self.wait_for(lambda: "wind" in self.ids())
        self.process.send_signal(signal.SIGINT)
        self.assertEqual(self.result()["ticks"], 2)

    def test_a_bad_request_gets_its_reason_and_the_run_goes_on(self) -> None:
        self.start("--metrics m.csv")
        for line, reason in {
            "[1": "not valid JSON",
            '{"op":"setp"}': 'the nearest is "step"',
            '{"op":"step","tikcs":1}': 'the nearest is "ticks"',
            '{"op":"step","ticks":-1}': "a whole number",
            '{"op":"query","entity":"#7"}': 'no entity "#7"',
            '{"op":"submit","action":"Jump","fields":{"by":0.5}}': "by: ",
            '{"op":"reload","file":"none.lua"}': "cannot open",
            '{"op":"reload","source":"takt.metric(\'y\', print)"}': "--metrics cannot change",
            '{"op":"rewind","ticks":0}': "cannot go back",
        }.items():
            self.assertIn(reason, self.send(line)["error"])
        self.assertIn("in use by another run", takt("run walk.lua --live").stderr)
        self.assertEqual(self.x_after(1), 1)

    def test_the_console_does_all_that_the_bridge_can(self) -> None:
        self.start()
        typed = "as ann Jump by=5\nas ann jump {\"by\":0}\nstep 2\nentity ann\nrewind\nstatus\n"
        session = takt("console", typed + "lua " + WIND + "systems\nnonsense 1\nstop\n")
        for part in ["accepted\nrejected: only forwards\ntick 2, paused", "Position={x=7}", "x=6",
                     "added  wind", "wind  update  query  reload-1.lua:1"]:
            self.assertIn(part, session.stdout)
        self.assertEqual((session.returncode, session.stderr.count("error:")), (2, 1))
        self.assertEqual(self.result()["metrics"]["x"], 6)
        self.assertIn("cannot connect", takt("console status").stderr)

    def test_clients_that_leave_during_a_step_take_up_no_connection(self) -> None:
        self.start()
        for _ in range(70):
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect("takt.sock")
                connection.sendall(b'{"op":"step","ticks":1000000000}\n')
            self.ask("status")
            self.ask("status")
        self.assertEqual(takt("console stop").returncode, 0)

    def test_the_socket_is_there_before_the_inputs_are_read(self) -> None:
        os.mkfifo("inputs")
        self.start("--inputs inputs")
        Path("inputs").write_text("actor,by\nann,5\n")
        self.assertEqual(self.x_after(1), 6)

    def test_a_report_lists_each_reload_between_two_ticks(self) -> None:
        self.start("--record walk.takt")
        for source in ('takt.param("a", 1)', 'takt.param("b", 2)', 'takt.param("a", 9)'):
            self.assertTrue(self.ask("reload", source=source)["ok"])
        self.ask("step")
        self.ask("stop")
        self.result()
        self.assertEqual(takt("report walk.takt -o walk.html").returncode, 0)
        page = Path("walk.html").read_text()
        self.assertEqual(page.count("<td>reloaded</td>"), 3)
        self.assertIn("<td>a</td><td>1</td><td>9</td>", page)

    def test_a_mistake_in_a_metric_loses_no_file(self) -> None:
        self.start("--record run.takt --save end.takt")
        self.assertIn("metric", self.ask("reload", source="takt.metric('x', error)")["error"])
        self.ask("reload", source="takt.ends_when(function(w) assert(w.tick < 2, 'late') end)")
        print('{"op":"step","ticks":5}', file=self.stream, flush=True)
        self.assertEqual(self.process.wait(timeout=60), 1)
        self.assertIn("2 ticks agree", takt("verify run.takt").stdout)
        self.assertEqual(takt("diff run.takt end.takt").returncode, 0)

    def test_a_run_that_was_killed_after_a_reload_is_resumed(self) -> None:
        self.start("--record run.takt")
        self.x_after(3)
        Path("walk.lua").write_text(model(10))
        self.ask("reload", file="walk.lua")
        Path("other").mkdir()
        Path("other/pace.lua").write_text("return 500")
        Path("other/patch.lua").write_text("-- It requires nothing.")
        self.ask("reload", file="other/patch.lua")
        self.assertEqual(self.x_after(2), 23)
        self.process.kill()
        self.process.wait()
        resumed = json.loads(takt("run walk.lua --resume run.takt --ticks 1 --json").stdout)
        self.assertEqual(resumed["metrics"]["x"], 33)

    def test_the_socket_of_a_run_that_was_killed_is_taken_over(self) -> None:
        self.start()
        self.process.kill()
        self.process.wait()
        self.assertEqual(takt("run walk.lua --live --ticks 2").returncode, 0)


if __name__ == "__main__":
    unittest.main()
