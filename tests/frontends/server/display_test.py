"""How a game looks, as the server sends it."""

import json
import random
from pathlib import Path
from typing import Any

from harness import CLOCKED, Match, ServerTest, ok, read_until, takt

PEEKING = """
takt.resource("Safe", { code = "i64" })
takt.secret("Safe", "code", function(viewer, _, _, world) return viewer == world:find("ann") end)
takt.record("Whisper", { word = "string", volume = "i64" })
takt.secret("Whisper", "word", function(viewer, actor) return viewer == actor end)
takt.action("whisper", "Whisper", function(staged, whisper)
  staged:set(takt.resource, "Safe", "code", 4711)
  staged:emit("Whisper", whisper)
end)
local function peek(world) return tostring(world:resource("Safe").code) end
takt.label("Pass", peek)
takt.show_player(function(world) return { peek(world) } end)
takt.show_table(function(world) return { caption = peek(world) } end)
"""


def story_of(match: Match, seat: str) -> list[str]:
    messages = read_until(match.stream(seat, "?display=true"), "view")
    return [sentence for each in messages[:-1] for sentence in each["story"]]


class Display(ServerTest):
    nodes_on_postgres = 2

    def display(self, match: Match, seat: str = "") -> Any:
        return ok(match.ask("?display=true", by=seat))["display"]

    def test_a_game_cannot_show_or_tell_what_a_viewer_may_not_see(self) -> None:
        Path("clocked.lua").write_text(CLOCKED + PEEKING)
        self.start("clocked.lua")
        match = Match(self, parameters={"ms": 10**9})
        match.act("ann", action="Whisper", word="plugh", volume=3)
        match.act("ann", action="Pass")
        match.act("ann", action="Whisper", word="plugh", volume=4)
        self.assertEqual(self.display(match, "ann")["table"]["caption"], "4711")
        self.assertIn("ann: Whisper (volume 3, word plugh)", story_of(match, "ann"))
        for seat in "bob", "":
            self.assertNotRegex(json.dumps(self.display(match, seat)), "4711|plugh")
            self.assertEqual(
                story_of(match, seat),
                [
                    "ann made a move.",
                    "Whisper (volume 3)",
                    "ann made a move.",
                    "Whisper (volume 4)",
                ],
            )

    def test_the_last_move_and_the_story_outlast_a_restart_and_are_sent_only_if_asked(self) -> None:
        self.start("connect4")
        match = Match(self)
        match.drop("47")
        self.start("connect4")
        spots = self.display(match)["table"]["areas"][0]["spots"]
        self.assertEqual([place for place, spot in enumerate(spots) if "highlight" in spot], [41])
        self.assertEqual(story_of(match, ""), ["red played column 4.", "yellow played column 7."])
        self.assertNotRegex(json.dumps(read_until(match.stream(), "view")), "display|story")

    def test_the_story_of_estates_has_tolls_rents_and_sales_and_keeps_offers_private(self) -> None:
        self.start("estates")
        wanted, draws, told = (
            ["a toll of 25", " in rent", "a private offer", " bought the ", " bid "],
            random.Random(1),
            "",
        )
        while not all(each in told for each in wanted):
            match = Match(self, parameters={"rounds": 12, "cash": 2000})
            while not (view := match.view())["over"]:
                match.act(view["to_act"][0], **draws.choice(match.view(view["to_act"][0])["legal"]))
            told += " ".join(story_of(match, ""))
            self.assertNotRegex(told, "offered the|sealed a bid")
        self.assertNotIn("failed", Path("log").read_text())

    def test_the_playtest_reports_a_table_that_cannot_be_shown(self) -> None:
        Path("clocked.lua").write_text(
            CLOCKED
            + """
            takt.show_table(function() return { areas = { { spots = { { txet = "x" } } } } } end)"""
        )
        self.assertRegex(takt("playtest clocked.lua --matches 1").stdout, r'txet.*"text"')
