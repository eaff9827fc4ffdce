"""What the page does about slips, lost connections and faulty games."""

import time
import unittest
from pathlib import Path

from browsing import DESKTOP, FIREFOX, PHONE, SIDEWAYS, Page, Relay, link_to
from harness import CLOCKED, Match, ServerTest, ok, wait_until
from selenium.webdriver import ActionChains, Keys

RACE = """
local turns = takt.use("turns")
takt.component("Runner", { at = "i32" })
takt.record("Run", {})
takt.setup(function(world)
  local function runner(name) return world:spawn(name, { Runner = { at = 10 } }) end
  world:apply(turns.Begin, { players = { runner("ann"), runner("bob"), runner("cy") } })
end)
takt.action("run", "Run", function(staged, _, player)
  staged:apply(turns.RequireTurn, {})
  staged:add(player, "Runner", "at", 1)
  staged:apply(turns.EndTurn, {})
end)
takt.label("Run", function(world, player) return "Run from " .. world:get(player, "Runner").at end)
takt.show_table(function(world)
  local track, cards = {}, {}
  for at = 1, 40 do track[at] = { text = tostring(at), pieces = {} } end
  for player, runner in world:each("Runner") do
    table.insert(track[runner.at].pieces, player)
    table.insert(cards, { face_down = true, text = "7", note = world:name_of(player) })
  end
  return { areas = { { layout = "track", spots = track }, { layout = "cards", spots = cards } } }
end)
"""


class Mishaps(ServerTest):
    def test_a_refused_click_gives_the_reason_until_the_game_moves_on(self) -> None:
        self.start("connect4")
        match = Match(self)
        match.drop("111111")
        page = Page(self, link_to(match, "red"))
        page.spot(1)
        page.shows("#notice", "The column is full.")
        match.drop("2")
        page.shows("#status", "Waiting for yellow")
        page.spot(3)
        page.shows("#notice", "It is not your turn.")
        match.drop("3")
        page.shows("#status", "Your move")
        self.assertEqual(page.text("#notice"), "")
        page.press("Resign…")
        page.review("resign")
        page.press("Play on")
        self.assertFalse(match.view()["over"])
        page.press("Resign…")
        page.press("Yes, resign")
        page.shows("#status", "Yellow won: resignation")
        page.spot(4)
        page.shows("#notice", "The game is over.")

    def test_a_refusal_goes_when_the_match_ends(self) -> None:
        self.start("connect4")
        match = Match(self)
        page = Page(self, link_to(match, "yellow"))
        page.spot(1)
        page.shows("#notice", "It is not your turn.")
        match.act("red", action="Resign")
        page.shows("#status", "You won")
        self.assertEqual(page.text("#notice"), "")

    def test_a_declined_rematch_is_told_to_both_and_leads_back(self) -> None:
        self.start("connect4")
        match = Match(self)
        match.act("red", action="Resign")
        red, yellow = (Page(self, link_to(match, seat)) for seat in ("red", "yellow"))
        red.press("Rematch")
        red.shows("#waiting", "when everyone has accepted")
        yellow.press("Decline")
        yellow.shows("#rematch", "You have declined")
        self.assertEqual(yellow.all("#rematch button"), [])
        red.shows("#notice", "The rematch has been called off.")
        red.press("Go back to the match before")
        red.shows("h1", "You are red")
        red.shows("#status", "Yellow won")

    def test_a_long_numbered_track_fits_with_cards_and_a_label_does_not_go_stale(self) -> None:
        Path("race.lua").write_text(RACE)
        self.start("race.lua")
        for name, size in ("race", DESKTOP), ("race-phone", PHONE):
            page = Page(self, link_to(Match(self), "ann"), size)
            page.shows("#actions", "Run from 10")
            page.review(name)
            self.assertEqual([each.text for each in page.all(".down")], ["ann", "bob", "cy"])
            button = page.find("#actions button").rect
            self.assertLessEqual(
                button["y"] + button["height"], page.browser.execute_script("return innerHeight")
            )
            page.press("Run from 10")
            page.shows("#status", "Waiting for bob")
            self.assertEqual(page.text("#actions").strip(), "Run")

    def test_a_double_click_against_a_quick_bot_is_one_move(self) -> None:
        self.start("connect4")
        match = Match(self, bots="random")
        page = Page(self, link_to(match, "red"))
        spot = page.find(".spot")
        ActionChains(page.browser).move_to_element(spot).click().pause(0.1).click().perform()
        time.sleep(0.5)
        self.assertEqual(match.view()["tick"], 2)

    def test_a_pointer_that_rests_on_roll_while_waiting_then_rolls(self) -> None:
        self.start("estates")
        match = Match(self, parameters={"players": 2})
        page = Page(self, link_to(match, "blue"))
        roll = page.find("//button[.='Roll']")
        ActionChains(page.browser).move_to_element(roll).perform()
        place = roll.rect
        while (view := match.view())["to_act"] != ["blue"] or "Lot" in view["world"]["resources"]:
            seat = view["to_act"][0]
            tick = match.act(seat, **match.view(seat)["legal"][0])["tick"]
            self.assertEqual(roll.rect, place, tick)
        wait_until(lambda: "primary" in roll.get_attribute("class"))
        ActionChains(page.browser).click().perform()
        page.shows("#log", "Blue rolled")

    def test_a_move_is_sent_again_if_only_a_clock_has_ticked(self) -> None:
        self.start("clocked.lua")
        match = Match(self, parameters={"ms": 3})
        page = Page(self, link_to(match, "ann"))
        page.shows("#status", "Your move")
        page.press("Pass")
        page.shows("#status", "Waiting for bob")
        self.assertEqual(page.text("#log").strip(), "Ann: Pass.")

    def test_a_silent_link_is_noticed_and_a_click_from_before_is_dropped(self) -> None:
        self.start("connect4")
        match, relay = Match(self), Relay(self)
        page = Page(self, link_to(match, "red", relay.url))
        page.shows("#status", "Your move")
        relay.is_silent = True
        page.spot(7)
        match.drop("12")
        page.shows("#notice", "The connection is lost")
        relay.is_silent = False
        page.shows("#notice", "that move was not played")
        self.assertEqual((match.view()["tick"], len(page.all(".spot .piece"))), (2, 2))

    def test_a_cut_link_a_failing_proxy_and_a_deleted_match_are_told_plainly(self) -> None:
        self.start("connect4")
        match, relay = Match(self), Relay(self)
        link = link_to(match, "red", relay.url)
        page = Page(self, link[:-5], PHONE)
        for url, words in (
            (link[:-5], "not good for a seat"),
            (link + "%20(red)", "not good for a seat"),
            (link[:-60], "does not exist"),
        ):
            page.browser.get("about:blank")
            page.browser.get(url)
            page.shows("#notice", words)
            self.assertNotIn(match.tokens["red"][:9], page.text("body"))
        page.review("bad-link")
        relay.is_failing = True
        page.browser.get("about:blank")
        page.browser.get(link)
        page.shows("body", "The server cannot be reached")
        relay.is_failing = False
        page.shows("#status", "Your move")
        ok(match.ask("", None, match.owner, "DELETE"))
        page.shows("#notice", "may have been deleted")

    def test_a_phone_held_sideways_shows_the_whole_table(self) -> None:
        self.start("connect4 estates kuhn")
        page = Page(self, self.server.url, SIDEWAYS)
        for model in "connect4", "estates", "kuhn":
            match = Match(self, model=model)
            page.browser.get(link_to(match, next(iter(match.tokens))))
            page.shows("h1", model.capitalize())
            table = page.find("#table").rect
            self.assertLessEqual(
                table["y"] + table["height"],
                page.browser.execute_script("return innerHeight"),
                model,
            )
            self.assertGreater(table["height"], 200)
            page.review(model + "-sideways")

    @unittest.skipIf(FIREFOX, "only Chromium can be told to force colours")
    def test_with_forced_colours_the_holes_have_edges_and_the_discs_differ(self) -> None:
        self.start("connect4")
        match = Match(self)
        match.drop("445")
        page = Page(self, link_to(match, "red"))
        page.emulate("forced-colors", "active")
        hole, red, yellow = (page.find(each) for each in (".spot", ".spot .red", ".spot .yellow"))
        self.assertNotEqual(
            *(hole.value_of_css_property(name) for name in ("border-top-color", "background-color"))
        )
        self.assertNotEqual(
            *(each.value_of_css_property("background-color") for each in (red, yellow))
        )
        self.assertEqual((red.text, yellow.text), ("R", "Y"))
        page.review("forced-colours")

    def test_a_game_whose_candidates_are_missing_empty_or_throw_says_so(self) -> None:
        game = (
            CLOCKED.replace('"Pass", {}', '"Pass", { n = "i64" }')
            .replace("world:apply(turns.SetDeadline", "local _ = (turns.SetDeadline")
            .replace(', { name = "tock", milliseconds = world.params.ms })', ")")
        )
        page = Page(self, "about:blank")
        for more, words in [
            ("", "The game lists no moves for you"),
            ('takt.candidates("Pass", function() return {} end)', "lists no moves for you"),
            ('takt.candidates("Pass", function() error("hush") end)', "failed to list your moves"),
            ("takt.show_table(function() return { areas = 3 } end)", "failed to show the table"),
        ]:
            Path("faulty.lua").write_text(game + more)
            self.start("faulty.lua")
            page.browser.get(link_to(Match(self, bots="random"), "ann"))
            page.shows("body", words)
            self.assertNotIn("hush", page.text("body"))
            page.find("#forms [name=n]").send_keys("1", Keys.ENTER)
            page.shows("#notice", "The bot cannot move")
        self.assertIn("hush", Path("log").read_text())
