"""Takt's files in the tools that people open them with: Chromium, pandas and R.

usage: outside_tools_test.py TAKT
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import pandas
from chromium import open_chromium
from selenium.webdriver.common.by import By

TAKT = os.path.abspath(sys.argv.pop(1))
HOSTILE_NAME = "<img src=x onerror=alert(1)>'\"&amp;"


def takt(arguments: str) -> None:
    subprocess.run([TAKT, *arguments.split()], check=True, stdout=subprocess.DEVNULL)


def setUpModule() -> None:
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    os.chdir(folder.name)
    payments = {"from": ["ann", "ann", "NA"], "to": [HOSTILE_NAME, "ann", "bob"], "amount": 2.5}
    pandas.DataFrame(payments).to_csv("payments.csv", index=False)
    takt("run bank --inputs payments.csv --record bank.takt --panel Account=panel.csv")
    takt("run market --ticks 200 --metrics metrics.csv")
    takt("sweep market --vary traders=zi-c,zi-u --vary periods=1,2 --seeds 3 --out sweep.csv")
    takt("report bank.takt -o replay.html")
    takt("report sweep.csv -o sweep.html")


class Tables(unittest.TestCase):
    def test_pandas_reads_each_file_with_its_types(self) -> None:
        panel = pandas.read_csv("panel.csv")
        self.assertEqual(panel.groupby("tick").balance.sum().tolist(), [2000, 2000, 4000])
        self.assertEqual(panel.id.nunique(), 4)
        self.assertEqual(panel.name[1], HOSTILE_NAME)
        metrics = pandas.read_csv("metrics.csv")
        self.assertEqual([kind.kind for kind in metrics.dtypes], ["i", "f", "i", "f"])
        sweep = pandas.read_csv("sweep.csv")
        self.assertEqual(sweep[sweep.traders == "zi-u"].efficiency.mean(), 90)
        self.assertTrue(sweep.error.isna().all())

    def test_r_reads_each_file_with_its_types(self) -> None:
        script = """
            panel <- read.csv("panel.csv")
            sweep <- read.csv("sweep.csv")
            cat(nrow(panel), length(unique(panel$id)), sum(panel$balance), nchar(panel$name[2]),
                is.numeric(read.csv("metrics.csv")$price),
                mean(sweep$efficiency[sweep$traders == "zi-u"]))
        """
        printed = subprocess.check_output(["Rscript", "-"], input=script, text=True)
        self.assertEqual(printed, f"8 4 8000 {len(HOSTILE_NAME)} TRUE 90")


class Reports(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = open_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, page: str) -> None:
        self.browser.get(Path(page).resolve().as_uri())
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.all("script, img, link, iframe"), [])

    def all(self, selector: str) -> list:
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def visible(self, selector: str) -> list[str]:
        return [each.text for each in self.all(selector) if each.is_displayed()]

    def test_a_sweep_is_drawn_to_scale_with_a_line_for_each_kind_of_trader(self) -> None:
        self.open("sweep.html")
        self.assertEqual(self.visible("figcaption"), ["efficiency", "trades", "price"])
        figure = "figure:first-child "
        self.assertEqual(self.visible(figure + ".legend span"),
                         ["\u25cf traders = zi-c", "\u25cf traders = zi-u"])
        self.assertEqual(len(self.all(figure + ".interval")), 4)
        label = next(each.rect for each in self.all(figure + "text") if each.text == "90")
        dots = [each.rect for each in self.all(figure + "circle")]
        self.assertAlmostEqual(dots[2]["y"] + dots[2]["height"] / 2,
                               label["y"] + label["height"] / 2, delta=3)
        self.assertLess(dots[0]["y"], dots[2]["y"] - 100)
        self.assertLess(dots[0]["x"], dots[1]["x"] - 300)

    def test_the_timeline_shows_the_keyframe_that_is_chosen_and_names_stay_text(self) -> None:
        self.open("replay.html")
        self.assertIn("cannot transfer to oneself", self.visible("td"))
        self.assertEqual(self.visible(".keyframe h3"), ["Tick 3"])
        self.all(".timeline a")[0].click()
        self.assertEqual(self.visible(".keyframe h3"), ["Tick 0"])
        self.all(".timeline a")[-1].click()
        self.assertNotIn(HOSTILE_NAME, self.visible("td"))
        next(each for each in self.all("summary") if each.text == "Account: 4 rows").click()
        self.assertIn(HOSTILE_NAME, self.visible("td"))


if __name__ == "__main__":
    unittest.main()
