"""Starts `takt explore` and `takt report` in a folder of their own, and opens their pages."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browsing import DESKTOP, FIREFOX, Page
from harness import TAKT, takt, wait_until
from selenium.webdriver.common.keys import Keys

MODELS = Path(__file__).parents[3] / "models"
HOSTILE = "<img src=x onerror=alert(1)>"

# Tenants pay rent until they are broke. Ann is the first to be, at tick 4.
RENT = (
    """takt.param("rent", 3, "coins a tick")
takt.component("Purse", { coins = "i64" })
takt.resource("Landlord", { coins = "i64" })
takt.record("Pay", { to = "entity", coins = "i64" })
takt.record("Paid", { coins = "i64" })
takt.setup(function(world)
  world:spawn("ann", { Purse = { coins = 10 } })
  world:spawn("%s", { Purse = { coins = 100 } })
end)
takt.invariant("no overdraft", "Purse", function(purse) return purse.coins >= 0 end)
takt.each("rent", { with = "Purse" }, function(self, ctx)
  local set = ctx:propose()
  set:subtract(self, "Purse", "coins", ctx.params.rent)
  set:add(takt.resource, "Landlord", "coins", ctx.params.rent)
end)
takt.translate("pay", "Pay", function(set, pay, payer)
  set:subtract(payer, "Purse", "coins", pay.coins)
  set:add(pay.to, "Purse", "coins", pay.coins)
  set:emit("Paid", { coins = pay.coins })
end)
takt.metric("income", { unit = "coins", meaning = "The rent so far." }, function(world)
  return world:resource("Landlord").coins
end)
"""
    % HOSTILE
)


class PageTest(unittest.TestCase):
    """All the tests of a class share one browser."""

    page: Page

    @classmethod
    def setUpClass(cls) -> None:
        keeper = unittest.TestCase()
        cls.page = Page(keeper, "about:blank")
        cls.addClassCleanup(keeper.doCleanups)

    def setUp(self) -> None:
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(os.chdir, "/")
        self.page.test = self
        self.page.resize(DESKTOP)
        Path("rent.lua").write_text(RENT)

    def tearDown(self) -> None:
        log = [] if FIREFOX else self.page.browser.get_log("browser")
        self.assertEqual(
            [each for each in log if each["source"] not in ("network", "rendering")], []
        )
        self.assertEqual(self.page.all("img"), [])
        self.page.browser.get("about:blank")

    def run_takt(self, arguments: str, status: int = 0) -> str:
        result = takt(arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout

    def texts(self, selector: str) -> list[str]:
        return self.page.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
            selector,
        )

    def type(self, selector: str, text: str) -> None:
        field = self.page.find(selector)
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(text.replace("\n", Keys.ENTER))

    def explore(self, arguments: str, place: str = "", program: str = TAKT) -> str:
        process = subprocess.Popen(
            [program, "explore", *arguments.split(), "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.addCleanup(lambda: self.assertEqual(process.wait(30), 0))
        self.addCleanup(process.terminate)
        with process.stdout:
            url = process.stdout.readline().split()[-1]
        self.page.browser.get(f"{url}#{place}")
        return url

    def settle(self) -> None:
        wait_until(lambda: self.page.all(".pane") and not self.page.all("body[data-busy]"))

    def script(self, code: str, *arguments: Any) -> Any:
        return self.page.browser.execute_script(code, *arguments)
