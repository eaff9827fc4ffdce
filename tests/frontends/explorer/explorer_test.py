"""The explorer, with real clicks and keys."""

import http.client
import json
import os
import subprocess
import unittest
import urllib.parse
import urllib.request
from pathlib import Path

from browsing import PHONE
from exploring import HOSTILE, MODELS, RENT, PageTest
from harness import wait_until
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

NETWORK = """local network, plane = takt.use("network"), takt.use("plane")
takt.enum("State", { "well", "ill" })
takt.component("Health", { state = "State" })
takt.setup(function(world)
  world:insert(takt.resource, plane.Plane, { width = 20, height = 10 })
  local hub = world:spawn("hub", { Health = { state = "ill" }, Position = { x = 10, y = 5 } })
  for i = 1, 5 do
    local other = world:spawn("p" .. i, { Health = {}, Position = { x = i, y = i } })
    world:apply(network.Link, { from = hub, to = other })
  end
end)
"""


class Replays(PageTest):
    def record(self) -> None:
        rows = f"2,ann,ann,1\n6,ann,ann,0\n6,ann,{HOSTILE},50\n"
        Path("in.csv").write_text("tick,actor,to,coins\n" + rows)
        self.run_takt("run rent.lua --inputs in.csv --ticks 60 --record r.takt")

    def test_a_value_leads_to_its_history_its_writes_and_their_source(self) -> None:
        self.record()
        url, page = self.explore("r.takt"), self.page
        page.shows(".changes", "Purse.coins 10 → 7")
        self.type("#tick", "3\n")
        page.press("World")
        page.press("ann")
        page.click("#entity a.value")
        page.shows("#value", "Purse.coins of ann")
        page.shows("#why", "tick 3 4 → 1\nrent rent.lua:11")
        page.shows("#why", "action Pay {coins: 1, to: ann}")
        page.find("#value .lines path")
        page.press("rent.lua:11", "//*[@id='why']")
        page.shows("#source .marked", 'takt.each("rent"')
        page.review("explorer-why")

        shared = page.browser.current_url
        page.browser.get("about:blank")
        page.browser.get(shared)
        page.shows("#value .now", "1")
        page.shows("#source .marked", 'takt.each("rent"')
        page.press("tick 1", "//*[@id='why']")
        page.shows("#value .now", "7")
        page.browser.back()
        page.shows("#value .now", "1")
        page.resize(PHONE)
        self.settle()
        page.review("explorer-phone")
        self.assertTrue(shared.startswith(url + "#"))

    def test_a_tick_has_its_receipts_events_and_stages(self) -> None:
        self.record()
        self.explore("r.takt", "tick=6")
        page = self.page
        page.shows(".actions", f"Pay {{coins: 50, to: {HOSTILE}}}\tann\tno overdraft")
        page.shows(".actions .accepted", "accepted")
        page.shows(".events", "Paid {coins: 0}\tann\tpay rent.lua:16")
        page.shows(".rejections", "no overdraft rent.lua:10")
        page.review("explorer-tick")
        page.shows(".figures", "income\n27")
        page.click("[aria-label='Previous stage']")
        page.click("[aria-label='Previous stage']")
        page.shows("#stages [aria-current]", "input")
        page.shows(".figures", "income\n24")
        self.assertEqual(page.all(".changes"), [])
        ActionChains(page.browser).send_keys(Keys.LEFT, Keys.LEFT).perform()
        page.shows(".figures", "income\n21")
        page.click("[aria-label='Next stage']")
        page.shows("#stages [aria-current]", "update")
        page.shows(".figures", "income\n24")
        page.find("[aria-label=Speed]").send_keys("100 ")
        page.press("Play")
        wait_until(lambda: page.find("#tick").get_attribute("value") == "60")
        page.shows("#transport .primary", "Play")

    def test_entities_and_rejections_are_searched(self) -> None:
        self.record()
        self.explore("r.takt", "tick=3&tab=world&type=Purse")
        page = self.page
        for search, found in ("coins > 50", HOSTILE), ("AN purse", "ann"), ("#1", HOSTILE):
            self.type(".search", search)
            wait_until(lambda: self.texts(".pane td:first-child") == [found])
        self.type(".search", "coin=1")
        page.shows(".pane .warning", 'the nearest is "Purse.coins"')
        page.press("Rejections")
        # Ann fails from tick 4 on, the other tenant from tick 34 on, and one payment does.
        page.shows(".pane", "85 rejected")
        # How many come with each press depends on the machine's speed.
        ending = "//*[@class='found']/*[.='Later rejections' or .='There are no more.']"
        while wait_until(lambda: page.all(ending)) and "no more" not in page.text(".found"):
            shown = len(page.all(".found tbody tr"))
            page.press("Later rejections")
            wait_until(
                lambda: len(page.all(".found tbody tr")) > shown or "no more" in page.text(".found")
            )
        self.assertEqual(len(page.all(".found tbody tr")), 85)
        self.type(".search", "coins: 50")
        wait_until(lambda: self.texts(".found td:first-child") == ["6"])
        page.review("explorer-rejections")
        page.press("6")
        page.shows(".actions", "no overdraft")

    def test_the_schedule_has_its_times_and_conflicts(self) -> None:
        self.run_takt("run baseline --ticks 25 --record r.takt")
        doctor = json.loads(self.run_takt("doctor baseline --json"))
        self.explore("r.takt", "tab=schedule")
        self.page.shows(".graph li .time", "s")
        names = [system["name"] for stage in doctor["stages"] for system in stage["systems"]]
        self.assertEqual(self.texts(".graph b"), names)
        self.assertEqual(len(self.page.all(".graph .right path")), len(doctor["conflicts"]))
        self.page.click("//li[b='go shopping']/a")
        self.page.shows("#source .marked", '"go shopping"')
        self.page.review("explorer-schedule")

    def test_two_replays_open_at_the_write_that_differs(self) -> None:
        self.record()
        Path("other").mkdir()
        fee = "ctx.params.rent + ctx.tick // 7)\nend"
        Path("other/rent.lua").write_text(RENT.replace("ctx.params.rent)\nend", fee))
        self.run_takt("run other/rent.lua --inputs in.csv --ticks 60 --record o.takt")
        self.explore("r.takt o.takt")
        page = self.page
        page.shows("#comparison", "first differ at tick 7")
        page.shows("#comparison", "Landlord.coins\t30\t31")
        wait_until(lambda: self.texts(".figures div:first-child dd") == ["30 coins", "31 coins"])
        page.review("explorer-comparison")
        page.press("rent.lua:11", "//*[@id='comparison']")
        page.shows("#source", "ctx.tick // 7")
        self.type("#tick", "8\n")
        page.press("Differences")
        page.shows("main > .scroll", "Landlord.coins\t33\t35")

    def test_a_damaged_replay_opens_up_to_its_fault(self) -> None:
        self.record()
        whole = bytearray(Path("r.takt").read_bytes())
        whole[len(whole) * 2 // 3] ^= 1
        Path("bad.takt").write_bytes(whole)
        self.explore("bad.takt", "tick=60")
        self.page.shows(".fault", "bad.takt: damaged at byte")
        last = self.page.text(".fault a").split()[-1]
        self.assertTrue(6 < int(last) < 60)
        self.page.shows(".fault", f"whole up to tick {last}")
        self.page.shows(".changes", "Landlord.coins")

    def test_a_diverging_replay_opens_up_to_the_tick_that_differs(self) -> None:
        fickle = os.environ["TAKT_FICKLE"]
        for name, variables in ("fee", {"FEE": "1"}), ("free", {}):
            arguments = f"run fickle --ticks 60 --record {name}.takt".split()
            subprocess.run([fickle, *arguments], env=variables, check=True, capture_output=True)
        self.explore("fee.takt", "tick=50&row=ann&path=Purse.coins", fickle)
        self.page.shows(".fault", "Tick 4 of fee.takt comes out differently")
        self.page.shows(".fault", "earn fickle.cpp:")
        self.page.shows("#transport", "of 4")
        self.page.shows("#why", "tick 4 30 → 40")
        self.page.review("explorer-fault")
        self.explore("free.takt fee.takt", "", fickle)
        self.page.shows("#comparison", "differ are written only by earn")
        why = subprocess.run([fickle, "why", "fee.takt", "ann", "Purse"], capture_output=True)
        self.assertEqual((why.returncode, b"tick 4 comes out" in why.stderr), (1, True))


class Maps(PageTest):
    def colours(self) -> set[str]:
        return set(
            self.script(
                """const canvas = document.querySelector('canvas'), seen = new Set();
                const pen = canvas.getContext('2d');
                const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
                for (let at = 0; at < data.length; at += 4) seen.add(data.slice(at, at + 4).join());
                return [...seen];"""
            )
        )

    def test_a_grid_is_coloured_by_any_field(self) -> None:
        self.explore(f"{MODELS}/predation/predation.lua")
        self.page.shows(".legend", "Cell, Sheep")
        wait_until(lambda: {"31,119,196,255", "213,94,0,255"} <= self.colours())
        self.page.press("Play")
        self.page.find(".plots .lines path")
        self.page.press("Pause")
        self.page.find(".choices select").send_keys("Wolf.energy")
        self.page.find(".legend .shades")
        wait_until(lambda: "253,231,37,255" in self.colours())
        self.page.review("explorer-grid")

    def test_a_plane_and_a_network_are_drawn_and_clicked(self) -> None:
        Path("net.lua").write_text(NETWORK)
        self.explore("net.lua")
        self.page.shows(".pane", "6 entities")
        self.page.click("canvas")
        self.page.shows("#entity", "hub")
        self.page.press("Zoom in")
        self.page.shows(".pane", "2 entities")
        self.page.find(".choices select").send_keys("Edges")
        self.page.shows(".pane", "6 nodes and 5 edges")
        self.page.review("explorer-network")

    def test_the_browser_gets_only_what_it_shows_of_a_large_world(self) -> None:
        size = "--set width=400 --set height=400 --set agents=100000"
        self.run_takt(f"run schelling {size} --ticks 2 --record r.takt")
        self.explore("r.takt")
        self.page.shows(".pane", "100,000 entities. Each square stands for all that are in it.")
        for tab, shown in ("Tick", "Changed rows"), ("World", "1 to 50 of 100,000"):
            self.page.press(tab)
            self.page.shows(".pane", shown)
        sizes = self.script(
            "return performance.getEntriesByType('resource')"
            ".map((each) => [each.name, each.decodedBodySize])"
        )
        for name, length in sizes:
            if "api/" in name:
                self.assertLess(length, 600_000 if "api/map" in name else 60_000, name)

    def test_a_game_is_shown_as_each_player_saw_it(self) -> None:
        self.explore("kuhn")
        page = self.page
        wait_until(lambda: len(page.all(".spot.down")) == 2)
        page.press("first")
        wait_until(lambda: len(page.all(".spot.down")) == 1)
        page.press("Bet")
        page.shows("#transport", "of 1")
        page.shows("#receipt", "was accepted")
        self.type("[name='takt.actor']", "first\n")
        page.shows("#receipt", "was refused: it is not your turn")
        page.review("explorer-receipt")
        page.press("second")
        page.press("Call")
        page.shows(".game", "The game is over")
        wait_until(lambda: not page.all(".spot.down"))
        page.click("[aria-label='Previous tick']")
        wait_until(lambda: len(page.all(".spot.down")) == 1)
        page.shows(".story", "first")
        page.review("explorer-game")


class LiveRuns(PageTest):
    def step(self, income: int) -> None:
        self.page.click("[aria-label='Next tick']")
        self.page.shows(".figures", f"income\n{income} ")

    def saved(self) -> dict:
        with urllib.request.urlopen(self.page.find("a[download]").get_attribute("href")) as reply:
            Path("saved.takt").write_bytes(reply.read())
        self.assertIn(": ok", self.run_takt("verify saved.takt"))
        return json.loads(self.run_takt("inspect saved.takt"))

    def test_a_run_is_changed_branched_reloaded_and_saved(self) -> None:
        self.explore("rent.lua --set rent=2")
        page = self.page
        self.step(4)
        self.type("[name=rent]", "one\n")
        page.shows("#problem", '"one"')
        self.type("[name=rent]", "1\n")
        page.shows("#queued", "rent = 1")
        self.step(6)
        for name, text in ("takt.actor", "ann"), ("to", "#1"), ("coins", "99\n"):
            self.type(f"[name='{name}']", text)
        page.shows(".actions", "no overdraft")
        self.assertEqual(self.saved()["resources"]["Landlord"], {"coins": 8})

        self.type("#tick", "1\n")
        wait_until(lambda: page.all("[name=rent][value='2']"))
        self.type("[name=rent]", "5\n")
        page.find("//*[@aria-label='Run']/option[.='run 2, from tick 1 of run 1']")
        self.step(14)
        Path("rent.lua").write_text(RENT + "oops(")
        page.shows("#notice", "not reloaded: rent.lua:24")
        Path("rent.lua").write_text(RENT.replace("ctx.params.rent)\nend", "1000)\nend"))
        page.shows("#notice", "rent.lua was reloaded")
        self.step(1014)
        page.review("explorer-live")
        self.assertEqual(self.saved()["resources"]["Landlord"], {"coins": 1014})
        page.find("[aria-label='Compare with']").send_keys("run 1")
        page.shows("#comparison", "first differ at tick 2")

        self.type("[name='takt.seed']", "9")
        page.press("Restart")
        page.shows("#transport", "of 0")
        self.step(2000)
        self.assertEqual(self.saved()["seed"], [9, 0])

    def test_a_script_that_the_run_refuses_stays_named(self) -> None:
        page = self.page
        self.explore("rent.lua")
        self.step(6)
        Path("rent.lua").write_text(RENT.replace('"i64"', '"f64"'))
        page.shows("#notice", "rent.lua was reloaded")
        page.click("[aria-label='Next tick']")
        page.shows("#notice", "This run keeps its old rules")
        self.step(12)
        page.shows("#notice", "This run keeps its old rules")

    def test_only_its_own_page_on_this_machine_is_answered(self) -> None:
        address = urllib.parse.urlsplit(self.explore("rent.lua")).netloc

        def status(method: str, path: str, **headers: str) -> int:
            connection = http.client.HTTPConnection(address)
            self.addCleanup(connection.close)
            connection.request(method, path, "{}", headers)
            return connection.getresponse().status

        self.assertEqual(status("POST", "/api/step", Origin=f"http://{address}"), 200)
        for origin in "http://elsewhere.test", "http://127.0.0.1:1", "null":
            self.assertEqual(status("POST", "/api/step", Origin=origin), 403)
        self.assertEqual(status("GET", "/api/state", **{"Sec-Fetch-Site": "same-site"}), 403)
        self.assertEqual(status("GET", "/", **{"Sec-Fetch-Site": "cross-site"}), 200)
        self.assertEqual(status("GET", "/api/state", Host="rebound.test"), 403)
        self.assertEqual(status("GET", "/api/source?file=" + urllib.parse.quote(__file__)), 404)
        for query in "tick=2", "tick=x", "stage=9", "run=7":
            self.assertIn(status("GET", "/api/state?" + query), (400, 404))
        self.page.shows("#transport", "of 1")


if __name__ == "__main__":
    unittest.main()
