"""Resigning, rematches, takeovers, deletion, chat and the feed of results."""

import json
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import (
    ADMIN,
    CLOCKED,
    ON_POSTGRES,
    WITH_ADMIN,
    Match,
    ServerTest,
    next_message,
    ok,
    postgres,
    read_until,
    wait_until,
)


class Ending(ServerTest):
    nodes_on_postgres = 2

    def results(self, query: str = "") -> Any:
        return ok(self.server.ask("/v1/results?" + query, token=ADMIN))

    def test_a_player_resigns_out_of_turn_and_the_replay_verifies(self) -> None:
        self.start("connect4 tally.lua")
        match = Match(self, model="connect4")
        receipt = ok(match.ask("/resign", {"id": "r"}, "yellow"))
        self.assertEqual(ok(match.ask("/resign", {"id": "r"}, "yellow")), receipt)
        self.assertEqual(
            match.view()["world"]["resources"]["Outcome"],
            {"winners": ["#0"], "reason": "resignation"},
        )
        self.assertEqual(ok(match.ask("/resign", "", "red"))["reason"], "the game is over")
        self.assertIn("ok, 1 tick", match.verify())
        self.refused(Match(self, model="tally").ask("/resign", {}, "player"), 400, "turns")

    def test_a_games_own_resign_is_used_and_the_others_play_on(self) -> None:
        self.start("estates")
        match = Match(self, parameters={"players": 3})
        stream = match.stream()
        read_until(stream, "view")
        self.assertTrue(ok(match.ask("/resign", {}, "blue"))["accepted"])
        self.assertIn("Bankrupt", json.dumps(next_message(stream)))
        self.assertFalse(match.view()["over"])

    def test_bots_never_resign(self) -> None:
        Path("clocked.lua").write_text(
            CLOCKED
            + """
            takt.record("Resign", {})
            takt.action("resign", "Resign", function(staged) staged:apply(turns.End, {}) end)"""
        )
        self.start("clocked.lua")
        match = Match(self, bots={"ann": "random", "bob": "random"}, parameters={"ms": 10**9})
        view = wait_until(lambda: ((now := match.view())["tick"] > 60 or now["over"]) and now)
        self.assertFalse(view["over"])

    def test_a_rematch_tells_the_others_and_starts_once_all_accept(self) -> None:
        self.start("estates")
        first = Match(
            self,
            open=True,
            private=True,
            bots={"green": "random"},
            parameters={"players": 3, "cash": 777},
        )
        first.join("Ann"), first.join("Bob")
        self.refused(first.ask("/rematch", {}, "red"), 409, "not over")
        for seat in "blue", "red":
            first.act(seat, action="Resign")
        stream = first.stream("blue")
        read_until(stream, "view")
        seated = ok(first.ask("/rematch", {}, "red"))
        self.assertEqual(next_message(stream)["rematch"], seated["id"])
        self.assertEqual(ok(first.ask("/rematch", {}, "red")), seated)
        second = Match(self, {"id": seated["id"], "players": {"red": seated["token"]}})
        self.assertEqual(
            second.view("red")["players"],
            [
                {"name": "red", "bot": None, "player": "Ann"},
                {"name": "blue", "bot": None, "player": "Bob", "invited": True},
                {"name": "green", "bot": "random"},
            ],
        )
        self.refused(second.ask("/join", {"name": "Eve"}), 409, "full")
        self.refused(second.ask(""), 401, "private")
        self.refused(second.ask("", by=first.tokens["red"]), 401, "token")
        second.tokens["blue"] = ok(first.ask("/rematch", {}, "blue"))["token"]
        view = second.view("blue")
        self.assertEqual(
            (view["state"], view["world"]["resources"]["Charter"]["cash"]), ("playing", 777)
        )

    def test_a_rematch_can_be_declined_and_its_owner_cannot_fill_an_invited_seat(self) -> None:
        self.start("connect4")
        first = Match(self)
        first.act("red", action="Resign")
        self.refused(first.ask("/rematch", None, "yellow", "DELETE"), 409, "nobody has asked")
        seated = ok(first.ask("/rematch", {}, "red"))
        second = Match(self, {"id": seated["id"], "players": {"red": seated["token"]}})
        self.refused(second.ask("/seats/yellow/bot", {}, first.owner), 403, "seat's own")
        stream = second.stream("red")
        read_until(stream, "view")
        ok(first.ask("/rematch", None, "yellow", "DELETE"))
        self.assertEqual(next_message(stream)["status"], 404)
        self.refused(first.ask("/rematch", {}, "red"), 409, "declined")

    def test_requests_that_are_no_moves_do_not_put_off_a_takeover(self) -> None:
        self.start("connect4")
        match = Match(self, takeover={"seconds": 1, "bot": "random"})
        wait_until(
            lambda: (
                ok(match.ask("/seats/yellow/bot", None, "yellow", "DELETE"))
                and match.view()["tick"] > 0
            )
        )

    def test_players_who_ask_for_a_rematch_at_once_meet_in_one(self) -> None:
        self.start("connect4" + WITH_ADMIN)
        for _ in range(10):
            match = Match(self)
            match.act("red", action="Resign")
            with ThreadPoolExecutor() as threads:
                ids = set(
                    threads.map(lambda by: ok(match.ask("/rematch", {}, by))["id"], match.tokens)
                )
            self.assertEqual(len(ids), 1)
        listed = ok(self.server.ask("/v1/matches", token=ADMIN))["matches"]
        self.assertEqual([each["state"] for each in listed], ["playing", "over"] * 10)

    def test_a_bot_takes_over_an_abandoned_seat_until_its_player_is_back(self) -> None:
        self.start("connect4")
        match = Match(self, takeover={"seconds": 2, "bot": "random"})
        match.act("red", column=1)
        self.start("connect4")
        view = read_until(match.stream(), "view", 2)[-1]
        self.assertEqual([each["bot"] for each in view["players"]], [None, "random"])
        match.act("yellow", column=1)
        self.assertIsNone(match.view()["players"][1]["bot"])
        for takeover in {"seconds": 0}, {"seconds": 1.5}, {"seconds": 9, "bot": "x"}, 9:
            self.assertEqual(self.server.ask("/v1/matches", {"takeover": takeover})[0], 400)

    def test_a_player_hands_their_seat_to_a_bot_and_takes_it_back(self) -> None:
        self.start("connect4")
        match = Match(self)
        ok(match.ask("/seats/red/bot", {"bot": "random"}, "red"))
        wait_until(lambda: match.view()["tick"] == 1)
        ok(match.ask("/seats/red/bot", None, "red", "DELETE"))
        match.drop("12")
        self.assertEqual(match.view()["tick"], 3)

    def rows_of_matches(self) -> int:
        counts = " + ".join(
            f"(SELECT count(*) FROM {table})"
            for table in ("matches", "seats", "standings", "entries", "listings")
        )
        if ON_POSTGRES:
            return int(postgres().sql(self.data, "SET search_path = takt; SELECT " + counts))
        with closing(sqlite3.connect("data/matches.db")) as database:
            return int(database.execute("SELECT " + counts).fetchone()[0])

    def test_a_deleted_match_leaves_only_its_result(self) -> None:
        self.start("connect4" + WITH_ADMIN)
        other = Match(self)
        other.drop("1")
        rows, match = self.rows_of_matches(), Match(self)
        match.drop("123")
        ok(match.ask("/chat", {"text": "hi"}, "red"))
        streams = [match.stream("red"), match.stream()]
        for stream in streams:
            read_until(stream, "view")
        ok(match.ask("", None, match.owner, "DELETE"))
        for stream in streams:
            self.assertEqual((next_message(stream)["status"], stream.recv()), (404, ""))
            self.refused(match.send("yellow", column=1), 404, "no match")
        self.assertEqual(self.rows_of_matches(), rows)
        (result,) = self.results()["results"]
        self.assertEqual(
            [result[key] for key in ("id", "finished", "reason")],
            [match.id, False, "deleted by the owner"],
        )
        other.drop("212121")
        self.assertIn("ok, 7 ticks", other.verify())

    def test_keep_removes_the_matches_that_ended_long_enough_ago(self) -> None:
        self.start("connect4 --keep 1" + WITH_ADMIN)
        over, playing, waiting = Match(self), Match(self), Match(self, open=True)
        over.drop("1212121")
        self.start("connect4 --keep 1" + WITH_ADMIN)
        self.assertIn("ok,", over.verify())
        self.start("connect4 --keep 0.00001" + WITH_ADMIN)
        wait_until(lambda: over.ask("")[0] == 404)
        self.assertEqual([each.view()["state"] for each in (playing, waiting)], ["playing", "open"])
        self.assertEqual([each["id"] for each in self.results()["results"]], [over.id])
        self.assertIn("--keep", self.refusal_to_start("--keep 30d"))

    def test_a_follower_of_the_results_gets_each_once_while_matches_end(self) -> None:
        self.start("connect4" + WITH_ADMIN)
        matches = [Match(self) for _ in range(60)]
        seen, cursor = [], 0
        with ThreadPoolExecutor(8) as threads:
            ending = [threads.submit(each.act, "red", action="Resign") for each in matches]
            for is_last in iter(lambda: all(each.done() for each in ending), None):
                page = self.results(f"after={cursor}&limit=7")
                seen, cursor = seen + page["results"], page["next"]
                if is_last and not page["results"]:
                    break
        self.assertEqual([each["cursor"] for each in seen], [*range(1, 61)])
        self.assertCountEqual([each["id"] for each in seen], [each.id for each in matches])
        self.assertEqual(
            [(each["won"], each["score"]) for each in seen[0]["players"]], [(False, 0), (True, 1)]
        )
        self.server.stop(signal.SIGKILL)
        self.start("connect4" + WITH_ADMIN)
        self.assertEqual(self.results()["results"], seen)
        self.refused(self.server.ask("/v1/results?after=61", token=ADMIN), 409, "no result 61")
        self.refused(self.server.ask("/v1/results?limit=1001", token=ADMIN), 400, "1 to 1000")

    def test_chat_works_before_the_start_and_after_the_end_and_is_no_move(self) -> None:
        self.start("connect4")
        match = Match(self, open=True)
        match.join("Ann")
        said = [ok(match.ask("/chat", {"text": '<b>"\0\n🙂', "id": "m"}, "red"))]
        stream = match.stream()
        self.assertEqual(len(read_until(stream, "view")), 1)
        match.join("Bob")
        self.assertTrue(match.act("red", id="m", column=1)["accepted"])
        match.drop("212121")
        said.append(ok(match.ask("/chat", {"text": "gg \\'); --"}, "yellow")))
        self.assertEqual(read_until(stream, "chat")[-1], {"type": "chat", **said[1]})
        self.start("connect4")
        self.assertEqual(ok(match.ask("/chat", {"text": "again", "id": "m"}, "red")), said[0])
        self.assertEqual(
            [(each["number"], each["player"], each["text"]) for each in said],
            [(1, "Ann", '<b>"\0\n🙂'), (2, "Bob", "gg \\'); --")],
        )
        self.assertEqual(
            [
                ok(match.ask("/chat" + query))["messages"]
                for query in ("", "?after=1", "?limit=1", "?after=9")
            ],
            [said, said[1:], said[:1], []],
        )
        self.assertEqual(
            read_until(match.stream(query="?since=7&chat=1"), "view")[:-1],
            [{"type": "chat", **said[1]}],
        )
        self.assertIn("ok, 7 ticks", match.verify())

    def test_chat_is_limited_in_size_and_rate(self) -> None:
        self.start("connect4")
        match = Match(self)
        for text in "", " \n", "é" * 1001, 7:
            self.refused(match.ask("/chat", {"text": text}, "red"), 400, "text")
        replies = [match.ask("/chat", {"text": "é" * 1000}, "red") for _ in range(60)]
        self.assertEqual([status for status, _ in replies[:10]], [200] * 10)
        self.assertGreater([status for status, _ in replies].count(429), 20)
        ok(match.ask("/chat", {"text": "hi"}, "yellow"))
        self.assertTrue(match.act("red", column=1)["accepted"])

    def test_an_action_that_names_its_tick_is_refused_once_the_match_has_moved_on(self) -> None:
        Path("timed.lua").write_text("""
            takt.record("Wake", { tick = "i64" })
            takt.action("wake", "Wake", function(staged, wake) staged:emit("Wake", wake) end)""")
        self.start("tally.lua timed.lua")
        match = Match(self, model="tally")
        self.assertTrue(match.act(id="a", tick=0, n=1)["accepted"])
        self.assertTrue(match.act(id="a", tick=0, n=1)["accepted"])
        for action in {"n": 1}, {"fields": {"n": 1}}:
            receipt = match.act(tick=0, **action)
            self.assertEqual(
                [receipt[key] for key in ("accepted", "code", "tick")], [False, "stale", 1]
            )
        self.refused(match.send("player", tick=-1, n=1), 400, "whole number")
        timed = Match(self, model="timed")
        self.assertTrue(timed.act(tick=9)["accepted"])
        self.assertEqual(timed.act(tick=9, fields={"tick": 1})["code"], "stale")
