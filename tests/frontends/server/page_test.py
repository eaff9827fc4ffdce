"""The page, in Chromium."""

import signal
import subprocess
import urllib.request
from typing import Any

from chromium import open_chromium
from harness import TAKT, ServerTest, wait_until
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select


class Page:
    def __init__(self, test: ServerTest, url: str) -> None:
        self.browser = open_chromium("host-resolver-rules=MAP *.test 127.0.0.1", "no-proxy-server")
        test.addCleanup(self.browser.quit)
        self.browser.get(url)

    def find(self, selector: str) -> Any:
        return wait_until(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))

    def shows(self, selector: str, text: str) -> None:
        wait_until(lambda: text in self.find(selector)[0].text)

    def click(self, selector: str) -> None:
        """In one step, since a view may replace the button at any time."""
        script = "const found = document.querySelector(arguments[0]); found?.click(); return found"
        wait_until(lambda: self.browser.execute_script(script + " !== null", selector))

    def drop(self, column: int) -> None:
        self.click(f"#board button:nth-child({column}):enabled")

    def create(self, model: str, others: str = "People") -> list[str]:
        self.find("#model option")
        Select(self.find("#model")[0]).select_by_visible_text(model)
        Select(self.find("#bots")[0]).select_by_visible_text(others)
        self.click("#create button")
        return [link.get_attribute("href") for link in self.find("#links a")]


class Pages(ServerTest):
    def test_two_pages_play_a_match_across_a_restart(self) -> None:
        self.start("kuhn connect4")
        red = Page(self, self.server.url)
        links = red.create("connect4")
        red.browser.get(links[0])
        yellow = Page(self, links[1])
        for _ in range(2):
            red.drop(4)
            yellow.drop(5)
        red.shows("#status", "Your move")
        self.server.stop(signal.SIGKILL)
        red.shows("#connection", "Connecting again")
        red.drop(4)
        self.start("kuhn connect4", port=self.server.port)
        yellow.drop(5)
        red.drop(4)
        for page in (red, yellow):
            page.shows("#status", "red won: four in a row")
            self.assertEqual([len(page.find(".disc." + each)) for each in ("red", "yellow")],
                             [4, 3])
            self.assertEqual(len(page.find("#events li")), 7)
        urllib.request.urlretrieve(red.find("#replay")[0].get_attribute("href"), "match.takt")
        self.assertIn(b"ok, 7 ticks", subprocess.check_output([TAKT, "verify", "match.takt"]))

    def test_at_a_plain_http_name_only_the_same_site_creates_matches(self) -> None:
        self.start("connect4")
        url = f"http://api.games.test:{self.server.port}/"
        page = Page(self, url)
        page.browser.get(page.create("connect4")[0])
        page.shows("#status", "Your move")
        post = """fetch(arguments[0], { method: 'POST', mode: 'no-cors', body: '{}' })
                  .then(() => arguments[1]())"""
        for name, created in ("other.test", 1), ("www.games.test", 2):
            page.browser.get(f"http://{name}:{self.server.port}/healthz")
            page.browser.execute_async_script(post, url + "v1/matches")
            self.assertEqual(self.server.metric("matches_created_total"), created)

    def test_any_model_gets_forms_and_its_text_stays_text(self) -> None:
        self.start("tally.lua kuhn")
        page = Page(self, self.server.url)
        page.browser.get(page.create("tally")[0])
        note = "<img src=x onerror=alert(1)>"
        page.find("#forms [name=note]")[0].send_keys(note)
        number = page.find("#forms [name=n]")[0]
        number.send_keys("0\n")
        page.shows("#problem", "only upwards")
        number.clear()
        number.send_keys("9007199254740993\n")
        page.shows("#world", "9007199254740993")
        self.assertIn(note, page.find("#events li")[0].get_attribute("textContent"))
        self.assertEqual(page.browser.find_elements(By.TAG_NAME, "img"), [])

        page.browser.get(self.server.url)
        page.browser.get(page.create("kuhn", "Bots that search")[0])
        page.click("#legal button:nth-child(2)")
        page.shows("#status", " won")
        self.assertEqual(page.browser.get_log("browser"), [])
