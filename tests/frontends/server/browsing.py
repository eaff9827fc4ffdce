"""Drives the play page with real clicks and keys.

TAKT_FIREFOX names a folder with firefox and geckodriver, to use in place of Chromium. TAKT_AXE
names axe.min.js, to check each screen against WCAG 2.2 AA. TAKT_SHOTS names a folder for pictures.
"""

import contextlib
import os
import socket
import threading
import time
from pathlib import Path
from typing import Any
from unittest import TestCase

from chromium import open_chromium
from harness import Match, ServerTest, wait_until
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service

FIREFOX = os.environ.get("TAKT_FIREFOX")
DESKTOP, PHONE, SIDEWAYS = (1200, 800), (390, 760), (760, 360)
BETWEEN_MOVES = 0.27  # The page takes two taps within a quarter of a second for one.


def open_firefox(folder: str, is_dark: bool) -> Any:
    options = webdriver.FirefoxOptions()
    options.binary_location = folder + "/FirefoxApp/firefox"
    options.add_argument("--headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 0 if is_dark else 1)
    options.set_preference("network.dns.forceResolve", "127.0.0.1")
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(
        service=Service(folder + "/geckodriver", log_path=os.devnull), options=options
    )


class Page:
    def __init__(
        self, test: TestCase, url: str, size: tuple[int, int] = DESKTOP, is_dark: bool = False
    ) -> None:
        self.test, self.is_dark = test, is_dark
        if FIREFOX:
            self.browser = open_firefox(FIREFOX, is_dark)
        else:
            self.browser = open_chromium(
                "host-resolver-rules=MAP *.test 127.0.0.1", "no-proxy-server"
            )
            self.emulate("prefers-color-scheme", "dark" if is_dark else "light")
        test.addCleanup(self.browser.quit)
        self.resize(size)
        self.browser.get(url)

    def emulate(self, feature: str, value: str) -> None:
        self.browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": feature, "value": value}]}
        )

    def resize(self, size: tuple[int, int]) -> None:
        if FIREFOX:
            frame = self.browser.execute_script("return outerHeight - innerHeight")
            self.browser.set_window_size(size[0], size[1] + frame)
        else:
            metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def all(self, selector: str) -> Any:
        return self.browser.find_elements(
            By.XPATH if selector.startswith("//") else By.CSS_SELECTOR, selector
        )

    def find(self, selector: str) -> Any:
        return wait_until(lambda: self.all(selector))[0]

    def text(self, selector: str) -> str:
        return str(
            self.browser.execute_script(
                "return document.querySelector(arguments[0])?.innerText ?? ''", selector
            )
        )

    def shows(self, selector: str, text: str) -> None:
        try:
            wait_until(lambda: text in self.text(selector))
        except AssertionError:
            self.test.fail(f"{selector} does not show {text!r}: {self.text('body')!r}")

    def click(self, selector: str) -> None:
        time.sleep(BETWEEN_MOVES)
        while True:
            with contextlib.suppress(StaleElementReferenceException):
                return self.find(selector).click()

    def press(self, label: str, within: str = "") -> None:
        self.click(f"{within}//*[self::button or self::summary or self::a][.='{label}']")

    def spot(self, number: int) -> None:
        self.click(f".board > :nth-child({number})")

    def review(self, name: str) -> None:
        """Checks that the screen fits and is accessible, and keeps a picture of it."""
        self.test.assertTrue(
            self.browser.execute_script(
                "return document.documentElement.scrollWidth <= innerWidth"
            ),
            name,
        )
        clipped = """return [...document.querySelectorAll('.spot, .middle')].filter((each) =>
            each.scrollHeight > each.clientHeight + 2 || each.scrollWidth > each.clientWidth + 2)"""
        self.test.assertEqual(
            [each.text for each in self.browser.execute_script(clipped)], [], name
        )
        if folder := os.environ.get("TAKT_SHOTS"):
            self.browser.execute_script("scrollTo(0, 0)")
            self.browser.save_screenshot(f"{folder}/{name}{'-dark' if self.is_dark else ''}.png")
        if axe := os.environ.get("TAKT_AXE"):
            faults = self.browser.execute_async_script(
                Path(axe).read_text()
                + """;
                const runOnly = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
                window.axe.run({ runOnly }).then(({ violations }) => arguments[0](
                  violations.map(({ id, nodes: [at] }) => [id, at.html, at.failureSummary])));"""
            )
            self.test.assertEqual(faults, [], name)


def link_to(match: Match, seat: str, base: str = "") -> str:
    return f"{base or match.test.server.url}#match={match.id}&token={match.tokens[seat]}"


class Relay:
    """Passes connections on to a server. It can drop their bytes, or answer as a failing proxy."""

    def __init__(self, test: ServerTest) -> None:
        self.port, self.is_silent, self.is_failing = test.server.port, False, False
        self.listener = test.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        with contextlib.suppress(OSError):
            while client := self.listener.accept()[0]:
                server = socket.create_connection(("127.0.0.1", self.port))
                for ends in (client, server), (server, client):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source: socket.socket, target: socket.socket) -> None:
        with contextlib.suppress(OSError), source:
            while data := source.recv(65536):
                if self.is_failing and data.startswith((b"GET /v1", b"POST /v1")):
                    source.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 4\r\n\r\n<h1>")
                elif not self.is_silent:
                    target.sendall(data)
            target.shutdown(socket.SHUT_WR)
