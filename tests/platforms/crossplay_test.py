"""Sessions between a native peer, a peer under Wine, and Chromium."""

import os
import signal
from typing import Any

from chromium import open_chromium
from harness import wait_until
from relay_test import WithPeers
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

# Plays as conformance/peer.c does, as player 2, and loses 15% of the messages each way.
BROWSER_PEER = """
const { load, Link } = await import('/index.js');
const session = (await load()).model('bumpers').start({ seed: 7, parameters: { players: 3 } })
  .becomeSession({ player: 2, players: 3, prediction: 8, session: 7,
                   allows: (player, actor) => actor === `player ${player}` });
const link = new Link(location.origin, 'rink');
const lossy = {
  receive: (message) => Math.random() < 0.15 || session.receive(message),
  messages: () => session.messages().filter(() => Math.random() >= 0.15),
};
const way = () => Math.floor(Math.random() * 3) - 1;
const steering = () => ({ across: way(), down: way() });
setInterval(() => {
  link.deliverTo(lossy);
  const { tick, ticksToWait, agreedTick, confirmedHash } = session.progress;
  const { hasRun } = tick < 400 && ticksToWait === 0 ? session.advance() : session.settle();
  if (hasRun && tick % 10 === 0) session.submit('player 2', 'Steer', steering());
  for (const { player, silenceMs } of session.peers) {
    if (agreedTick > 10 && silenceMs > 4000) session.drop(player);
  }
  link.sendFrom(lossy);
  const players = session.peers.length + 1;
  if (agreedTick === 400) window.result = `hash ${confirmedHash} players ${players}`;
}, 10);
"""


class CrossplayTest(WithPeers):
    def setUp(self) -> None:
        super().setUp()
        self.start("--relay --page " + os.environ["TAKT_WASM"])

    def browser(self, address: str) -> Any:
        browser = open_chromium("window-size=640,900")
        self.addCleanup(browser.quit)
        browser.get(address)
        return browser

    def play_without(self, vanished: int) -> None:
        browser = self.browser(self.server.url)
        browser.execute_script(f"return (async () => {{ {BROWSER_PEER} }})()")
        under_wine = ["wine", os.environ["TAKT_WINDOWS"] + "/conformance_peer.exe"]
        peers = [
            self.start_peer([os.environ["TAKT_PEER"]], 0, is_bridged=False),
            self.start_peer(under_wine, 1, is_bridged=True),
        ]
        for peer in peers:
            self.assertEqual(peer.stdout.readline(), "agreed 100\n")
        browser.get("about:blank") if vanished == 2 else peers.pop(vanished).send_signal(
            signal.SIGKILL
        )
        results = [peer.stdout.read().splitlines()[-1] for peer in peers]
        if vanished != 2:
            results.append(wait_until(lambda: browser.execute_script("return window.result")))
        self.assertRegex(results[0], r"^hash \w{16} players 2$")
        self.assertEqual(results[0], results[1])

    def test_the_native_peer_vanishes(self) -> None:
        self.play_without(0)

    def test_the_peer_under_wine_vanishes(self) -> None:
        self.play_without(1)

    def test_the_browser_vanishes(self) -> None:
        self.play_without(2)

    def test_the_game_in_two_windows(self) -> None:
        def shows(browser: Any, selector: str, text: str) -> None:
            script = "return document.querySelector(arguments[0]).innerText"
            wait_until(lambda: text in browser.execute_script(script, selector))

        def photograph(browser: Any, name: str) -> None:
            if folder := os.environ.get("TAKT_SCREENSHOTS"):
                browser.save_screenshot(f"{folder}/bumpers-{name}.png")

        first = self.browser(self.server.url)
        shows(first, "#seats", "Play as player 2")
        photograph(first, "lobby")
        seats = [
            link.get_attribute("href") for link in first.find_elements(By.CSS_SELECTOR, "li a")
        ]
        first.get(seats[0])
        shows(first, "#status", "Waiting for the other players")
        second = self.browser(seats[1])
        shows(first, "#status", "Steer with")
        ActionChains(first).key_down(Keys.ARROW_RIGHT).perform()
        for browser in first, second:
            shows(browser, "tbody td + td", "1")
        photograph(first, "first")
        photograph(second, "second")
        second.get("about:blank")
        shows(first, "tbody", "Player 2 (gone)")
        second.get(seats[1])
        shows(second, "#status", "The others have gone on without you")
