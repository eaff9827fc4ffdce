"""The lobby, and each bundled game played to its end on the page."""

import signal
import time
from contextlib import suppress
from pathlib import Path

from browsing import BETWEEN_MOVES, DESKTOP, PHONE, Page, link_to
from harness import Match, ServerTest, wait_until
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys

TICTACTOE = Path(__file__).parents[3] / "models/tictactoe/tictactoe.lua"
SERVE = f"connect4 kuhn estates tally.lua {TICTACTOE}"


def card(name: str) -> str:
    return f"//section[@aria-label='{name}']"


class Pages(ServerTest):
    def test_two_people_meet_in_the_lobby_play_across_a_restart_chat_and_play_again(self) -> None:
        self.start(SERVE)
        red, yellow = Page(self, self.server.url), Page(self, self.server.url, PHONE, is_dark=True)
        red.find("[name=name]").send_keys("Ann <b>")
        red.press("Play people", card("Connect4"))
        red.press("Copy")
        red.shows("#waiting", "Copied")
        self.assertNotIn(
            "token", red.browser.current_url + red.find(".link input").get_attribute("value")
        )
        red.review("waiting")
        yellow.shows("#open", "with Ann <b>; 1 free")
        yellow.review("lobby-phone")
        yellow.find("[name=name]").send_keys("Bob")
        yellow.press("Join")
        red.shows("#status", "Your move")
        for mover, other, column in (
            (red, yellow, 4),
            (yellow, red, 5),
            (red, yellow, 4),
            (yellow, red, 5),
        ):
            mover.spot(column)
            other.shows("#status", "Your move")
        self.server.stop(signal.SIGKILL)
        red.shows("#notice", "The connection is lost")
        red.spot(4)
        self.start(SERVE, port=self.server.port)
        yellow.shows("#status", "Your move")
        yellow.browser.refresh()
        self.assertEqual(
            yellow.find(".last").get_attribute("aria-label"), "Row 4, column 4: red, the last move"
        )
        yellow.review("connect4-phone")
        yellow.spot(5)
        red.shows("#status", "Your move")
        red.spot(4)
        red.shows("#status", "You won: four in a row")
        yellow.shows("#status", "Ann <b> (red) won")
        self.assertEqual([len(yellow.all(each)) for each in (".spot.win", "#log p")], [4, 7])
        yellow.find("[name=chat]").send_keys("<i>again?", Keys.ENTER)
        red.shows("#chat", "Bob: <i>again?")
        yellow.press("Rematch")
        yellow.shows("#waiting", "when everyone has accepted")
        red.shows("#rematch", "Accept")
        red.review("connect4")
        red.press("Accept the rematch")
        yellow.shows("#status", "Waiting for Ann")
        red.shows("#status", "Your move")
        red.press("Lobby")
        red.browser.refresh()
        red.shows("#own", "over: Ann <b>, Bob")
        red.review("lobby")
        red.press("Open as red")
        red.shows("#status", "Your move")

    def test_tictactoe_is_played_by_keyboard_and_the_focus_stays(self) -> None:
        self.start(SERVE)
        for size, is_dark in (DESKTOP, True), (PHONE, False):
            match = Match(self, model="tictactoe")
            page = Page(self, link_to(match, "x"), size, is_dark)
            page.shows("#status", "Your move")
            ActionChains(page.browser).send_keys(Keys.TAB, Keys.TAB).perform()
            while "spot" not in page.browser.switch_to.active_element.get_attribute("class"):
                ActionChains(page.browser).send_keys(Keys.TAB).perform()
            for square, reply in (1, 2), (5, 3), (9, 0):
                ActionChains(page.browser).pause(0.3).send_keys(Keys.ENTER).perform()
                wait_until(lambda: page.all(".spot")[square - 1].text == "X")
                self.assertEqual(
                    page.browser.switch_to.active_element, page.all(".spot")[square - 1]
                )
                if reply:
                    match.act("o", square=reply)
                    page.shows("#status", "Your move")
                    ActionChains(page.browser).send_keys(Keys.DOWN, Keys.RIGHT).perform()
            page.shows("#status", "You won: three in a row")
            self.assertEqual(len(page.all(".win")), 3)
            page.review("tictactoe")

    def test_the_second_player_of_kuhn_folds_or_calls_and_sees_their_own_payoff(self) -> None:
        self.start(SERVE)
        for size, is_dark, label, hidden in (PHONE, False, "Fold", 1), (DESKTOP, True, "Call", 0):
            match = Match(self, model="kuhn")
            page = Page(self, link_to(match, "second"), size, is_dark)
            match.act("first", choice="bet")
            page.shows("#log", "The first player bet a chip.")
            self.assertEqual([each.text for each in page.all("#actions button")], ["Fold", "Call"])
            self.assertEqual(len(page.all(".spot.down")), 1)
            page.review("kuhn")
            page.press(label)
            page.shows("#status", " won")
            own = -match.view()["metrics"]["payoff"]
            page.shows("#players li:nth-child(2)", f"{'Won' if own > 0 else 'Lost'}: {abs(own)}")
            self.assertEqual(len(page.all(".spot.down")), hidden)

    def test_estates_is_played_against_bots_to_its_end(self) -> None:
        self.start(SERVE)
        for size, is_dark in (DESKTOP, False), (PHONE, True):
            page = Page(self, self.server.url, size, is_dark)
            page.press("Options", card("Estates"))
            page.find("[name=rounds]").clear()
            page.find("[name=rounds]").send_keys("3")
            page.click(card("Estates") + "//option[@value='random']")
            page.press("Play a bot", card("Estates"))
            is_reviewed = False
            while " won: " not in page.text("#status"):
                time.sleep(BETWEEN_MOVES)
                if page.all(".choices .primary") and page.all(".owned") and not is_reviewed:
                    page.review("estates")
                    is_reviewed = True
                with suppress(StaleElementReferenceException):
                    for button in page.all("#actions .primary")[:2][-1:]:
                        button.click()
            page.shows("#status", " won: ")
            page.shows("#caption", "Final worth")
            self.assertEqual(
                [len(page.all(each)) for each in (".track > .spot", ".dice .spot")], [16, 2]
            )
            self.assertRegex(page.text("#log"), r"Red rolled \d and \d\. .*Red landed on the")
            self.assertRegex(page.text("#players"), r"(?s)red\s+you.*Cash: \d+.*blue\s+bot")
            self.assertNotRegex(page.text("body"), "Deadlines|OffersBy")
            page.review("estates-over")

    def test_a_game_that_declares_nothing_is_playable_and_its_text_stays_text(self) -> None:
        self.start(SERVE)
        page = Page(self, self.server.url)
        page.press("Play a bot", card("Tally"))
        page.shows("#forms", "The game lists no moves for you")
        note = "<img src=x onerror=alert(1)>"
        page.find("#forms [name=note]").send_keys(note)
        page.find("#forms [name=n]").send_keys("0", Keys.ENTER)
        page.shows("#notice", "Only upwards.")
        page.find("#forms [name=n]").clear()
        page.find("#forms [name=n]").send_keys("9007199254740993")
        page.review("plain")
        page.press("Add")
        page.shows("#state", "9007199254740993")
        page.shows("#log", f"Add (n 9007199254740993, note {note})")
        page.press("Raw view")
        page.shows("#raw", '"Tally"')
        self.assertEqual(page.all("img"), [])

    def test_at_a_plain_http_name_only_the_same_site_creates_matches(self) -> None:
        self.start("connect4")
        url = f"http://api.games.test:{self.server.port}/"
        page = Page(self, url)
        page.press("Play a bot")
        page.shows("#status", "Your move")
        post = """fetch(arguments[0], { method: 'POST', mode: 'no-cors', body: '{}' })
                  .finally(() => arguments[1]())"""
        for name, created in ("other.test", 1), ("www.games.test", 2):
            page.browser.get(f"http://{name}:{self.server.port}/metrics")
            page.browser.execute_async_script(post, url + "v1/matches")
            self.assertEqual(self.server.metric("matches_created_total"), created)

    def test_a_page_of_ones_own_is_served_and_nothing_else_in_its_folder(self) -> None:
        Path("own/a b").mkdir(parents=True)
        Path("own/a b/show.js").write_text("""import { Client } from '../v1/client.js';
            document.body.textContent = (await new Client(location.origin).models())[0].name;""")
        Path("own/index.html").write_text('<body><script type="module" src="a b/show.js"></script>')
        for name in "own/rules.lua", "own/.hidden.txt", "outside.txt":
            Path(name).write_text("secret")
        Path("own/link.txt").symlink_to("../outside.txt")
        self.start("connect4 --page own")
        Page(self, self.server.url).shows("body", "connect4")
        for path in (
            "/rules.lua",
            "/.hidden.txt",
            "/../outside.txt",
            "/%2e%2e/outside.txt",
            "/link.txt",
            "/play.js",
            "/a%20b/",
        ):
            self.refused(self.server.ask(path), 404, "no file")
        self.assertIn("no index.html", self.refusal_to_start("--page nowhere"))
