"""Takt's files in the tools that people open them with: pandas and R.

usage: outside_tools_test.py TAKT
"""

import os
import subprocess
import sys
import tempfile
import unittest

import pandas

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
    takt("run bank --inputs payments.csv --panel Account=panel.csv")
    takt("run market --ticks 200 --metrics metrics.csv")
    takt("sweep market --vary traders=zi-c,zi-u --vary periods=1,2 --seeds 3 --out sweep.csv")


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


if __name__ == "__main__":
    unittest.main()
