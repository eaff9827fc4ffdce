"""What a report looks like in a browser, on a phone and on paper."""

import base64
import subprocess
import unittest
from pathlib import Path

from browsing import FIREFOX, PHONE
from exploring import HOSTILE, PageTest
from harness import wait_until

# 47 of 100 sets are refused in each tick, and a rate of 3 always fails.
TRIALS = """takt.param("rate", 1, "") takt.param("scale", 1, "")
takt.component("Person", { rank = "i64" })
takt.record("Try", { rank = "i64" })
takt.setup(function(world) for i = 1, 100 do world:spawn({ Person = { rank = i } }) end end)
takt.action("try", "Try", function(staged, try) staged:require(try.rank > 47, "too low") end)
takt.each("go", { reads = "Person" }, function(person, _, ctx)
  assert(ctx.params.rate ~= 3, "it broke")
  ctx:propose():apply("Try", { rank = person.rank })
end)
takt.metric("flip", function(world) return world.tick % 2 end)
takt.metric("size", function(world) return world.params.rate * world.params.scale end)
"""


class Reports(PageTest):
    def report(self, files: str) -> None:
        self.run_takt(f"report {files} -o page.html")
        self.page.browser.get(Path("page.html").resolve().as_uri())
        wait_until(lambda: len(self.page.all(".plot svg")) == len(self.page.all(".plot")))

    def sweep(self, options: str, status: int = 0) -> None:
        Path("trials.lua").write_text(TRIALS)
        self.run_takt(f"sweep {options} --ticks 2 --out s.csv", status)
        self.report("s.csv")

    def within(self, figure: int, selector: str) -> list:
        return self.script(
            """return [...document.querySelectorAll('figure')[arguments[0]]
                 .querySelectorAll(arguments[1])]
                 .filter((each) => each.getAttribute('opacity') != 0)
                 .map((each) => each.getAttribute('d') ?? each.textContent)""",
            figure,
            selector,
        )

    def test_a_replay_has_each_rejection_its_keyframes_and_names_as_text(self) -> None:
        Path("in.csv").write_text(f"tick,actor,to,coins\n2,ann,{HOSTILE},50\n")
        self.run_takt("run rent.lua --inputs in.csv --ticks 3 --record r.takt")
        self.report("r.takt")
        action = f"Pay {{coins: 50, to: {HOSTILE}}}"
        self.page.shows("main", f"2\t{action}\tann\tno overdraft\tno overdraft\trent.lua:10")
        self.page.review("report-replay")
        self.page.press("0")
        visible = [each.text for each in self.page.all(".keyframe h3") if each.is_displayed()]
        self.assertEqual(visible, ["Tick 0"])

    def test_metrics_have_units_meanings_and_a_value_at_any_tick(self) -> None:
        self.run_takt("run market --record r.takt --metrics m.csv")
        rows = [line.split(",") for line in Path("m.csv").read_text().split()]
        _, efficiency, trades, price = next(row for row in rows if row[0] == "4321")
        for file in "r.takt", "m.csv":
            self.report(file)
            self.page.shows("figcaption", "efficiency (%)\nThe profit made so far")
            self.type(".chooser [type=number]", "4321")
            self.page.shows("section dl", f"trades (units) at tick 4321\n{trades}\n")
            shown = [float(text) for text in self.texts("[data-values]")]
            self.assertAlmostEqual(shown[0], float(efficiency))
            self.assertEqual(shown[2], float(price))
        self.page.review("report-metrics")

    def test_an_alternating_metric_shows_both_values_and_shares_are_of_all_sets(self) -> None:
        Path("trials.lua").write_text(TRIALS)
        shocks = " ".join(f"--at {10 * n}:scale={n}" for n in range(2, 152))
        self.run_takt(f"run trials.lua --ticks 5000 {shocks} --record r.takt")
        self.report("r.takt")
        points = self.within(0, ".lines path")[0][1:].split("L")
        self.assertEqual({point.split(",")[1] for point in points}, {"0", "200"})
        self.assertGreater(len(points), 900)
        self.assertEqual(len(self.within(0, ".marks.mark-rule line, .mark-rule.marks line")), 150)
        self.page.shows("main", "Changes of parameters or rules: 150")
        self.page.shows("main", "Of 500000 sets, 265000 were accepted")
        self.page.shows("main", "too low\t235000\t47%")
        self.page.shows("main", "The other 234900 are left out")

    def test_an_axis_has_every_digit_and_one_seed_claims_no_interval(self) -> None:
        self.sweep("wealth --set agents=10 --vary coins=10000000,10000001 --seeds 1")
        self.assertIn("100000010", self.within(1, "text"))
        self.page.shows("main", "file\ns.csv\nruns\n2\nseed\n0\nticks\n2")
        self.page.shows("main", "run with one seed")
        self.assertNotIn("confidence", self.page.text("main"))
        self.take_a_phone()
        self.assertLegible()

    def take_a_phone(self) -> None:
        self.page.resize(PHONE)
        widths = (
            "return [...document.querySelectorAll('svg')].map((svg) => svg.viewBox.baseVal.width)"
        )
        # Firefox has no window as narrow as a phone.
        wait_until(lambda: max(self.script(widths)) < self.script("return innerWidth") <= 500)

    def assertLegible(self) -> None:
        faults = self.script(
            """const texts = [...document.querySelectorAll('.plot text:not([opacity="0"])')];
               return texts.filter((text) => {
                 const box = text.getBoundingClientRect();
                 const frame = text.closest('svg').getBoundingClientRect();
                 return box.left < frame.left - 1 || box.right > frame.right + 1 ||
                   Math.max(box.height, box.width) < 11;
               }).map((text) => text.textContent)"""
        )
        self.assertEqual(faults, [])

    def test_a_setting_that_always_fails_is_a_gap(self) -> None:
        self.sweep("trials.lua --vary rate=1,2,3,4,5 --seeds 2", 1)
        self.assertEqual(self.within(1, ".lines path")[0].count("M"), 2)
        self.page.shows("main", "3\t0 (2 failed)")

    def test_scales_are_shared_and_logarithmic_where_the_values_call_for_it(self) -> None:
        self.sweep("wealth --vary agents=2,20,200,2000 --vary coins=1,5 --seeds 3")
        self.assertIn("agents, log scale", self.within(0, "text"))
        self.assertIn("gini", self.within(0, "text"))
        self.assertIn("total (coins), log scale", self.within(1, "text"))
        self.assertEqual(self.within(0, ".role-legend-label text"), ["coins = 1", "coins = 5"])
        bars = self.page.find("figure").find_elements("css selector", ".bars line")
        self.assertGreater(len(bars), 4)
        self.assertEqual(len({bar.rect["x"] for bar in bars}), len(bars))
        self.page.review("report-sweep")
        Path("s.csv").write_text(
            "seed,a,b,c,hash,m\n"
            + "".join(
                f"0,{a},{b},{c},h,{a + b + 10 * c}\n"
                for a in (1, 2, 3)
                for b in (0, 1)
                for c in (0, 5)
            )
        )
        self.report("s.csv")
        self.assertEqual(self.texts("figcaption"), ["m, c = 0", "m, c = 5"])
        self.assertEqual(self.within(0, "text"), self.within(1, "text"))

    def test_a_wide_grid_is_a_heat_map_and_a_sample_is_scattered(self) -> None:
        self.sweep("trials.lua --vary rate=1:12:1 --vary scale=1:10:1 --seeds 1", 1)
        self.assertEqual(len(self.within(1, ".mark-rect.role-mark path")), 110)
        self.page.review("report-heat-map")
        rows = "".join(f"{10 + n},{n * 7 % 30}\n" for n in range(30))
        Path("design.csv").write_text("rate,scale\n" + rows)
        self.sweep("trials.lua --design design.csv --seeds 1")
        self.assertEqual(
            self.texts("figcaption")[2:], ["size, against rate", "size, against scale"]
        )
        self.assertEqual(len(self.within(2, ".symbols path")), 30)
        self.assertEqual(self.page.all(".lines, .warning"), [])
        self.page.review("report-sample")

    def test_lists_are_told_apart_on_a_phone_on_paper_and_without_scripts(self) -> None:
        lists = ",".join(f"[102,97,92,87,82,77,70,{last}]" for last in (60, 50, 40))
        self.sweep(f"market --vary values={lists} --vary periods=1,2 --seeds 2")
        self.take_a_phone()
        legend = [f"values = …{last}]" for last in (60, 50, 40)]
        self.assertEqual(self.within(0, ".role-legend-label text"), legend)
        dashes = {each.get_attribute("stroke-dasharray") for each in self.page.all(".lines path")}
        self.assertEqual(len(dashes), 3)
        self.assertLegible()
        self.page.review("report-phone")
        if FIREFOX:
            return
        browser = self.page.browser
        paper = browser.execute_cdp_cmd(
            "Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.7}
        )
        Path("page.pdf").write_bytes(base64.b64decode(paper["data"]))
        sheets = subprocess.check_output("pdftotext -layout page.pdf -".split(), text=True)
        for sheet in sheets.split("\f"):
            titles = sum(
                sheet.count(word) for word in ("The profit made", "The units", "The price")
            )
            self.assertEqual(titles, sheet.count(legend[0]))
        self.assertRegex(
            sheets, r"runs +efficiency \(%\) +trades \(units\) +price \(money per unit\)"
        )

        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
        self.addCleanup(
            browser.execute_cdp_cmd, "Emulation.setScriptExecutionDisabled", {"value": False}
        )
        browser.refresh()
        self.assertIn("[102,97,92,87,82,77,70,50] 2 2", self.page.find("main").text)
        self.assertFalse(self.page.find("figure").is_displayed())

    def test_numbers_that_are_flat_vast_tiny_or_missing_are_drawn(self) -> None:
        Path("s.csv").write_text(
            "seed,x,hash,flat,vast,tiny,gaps\n0,1,a,5,1e308,1e-320,NaN\n0,2,b,5,-1e299,0,1\n"
            "0,3,c,5,1e299,0,\n"
        )
        self.report("s.csv")
        self.assertEqual([len(self.within(n, ".symbols path")) for n in range(4)], [3, 3, 3, 1])
        self.assertNotRegex(self.page.find(".plots").get_attribute("innerHTML"), "NaN|Infinity")
        self.assertLegible()


if __name__ == "__main__":
    unittest.main()
