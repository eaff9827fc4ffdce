"""The command under Wine. TAKT_WINDOWS names the folder of the Windows build."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import TAKT
from recordings import RUNS, SOURCE, PlatformTest, arguments_of, blocks, output

BUILD = Path(os.environ["TAKT_WINDOWS"])
WINE = ["wine", BUILD / "takt.exe"]


class WindowsTest(PlatformTest):
    def test_it_records_and_verifies_as_the_native_build_does(self) -> None:
        self.record_natively()
        for model in RUNS:
            output(*WINE, *arguments_of(model), "--record=own.takt")
            verdict = json.loads(output(*WINE, "verify", "--json", f"{model}.takt"))
            self.compare(model, "own.takt", verdict)
        self.assertIn("30 ticks agree", output(*WINE, "diff", "own.takt", "predation.lua.takt"))
        self.assertEqual(
            output(*WINE, "inspect", "market.takt"), output(TAKT, "inspect", "market.takt")
        )

    def test_paths_are_unicode_and_files_are_binary(self) -> None:
        Path("zoë 模型").mkdir()
        shutil.copy(SOURCE / "conformance/first.lua", "zoë 模型/é🙂.lua")
        for _ in range(2):
            output(*WINE, "run", "zoë 模型\\é🙂.lua", "--ticks=3", "--record=zoë 模型/é.takt")
        self.assertEqual(sorted(os.listdir("zoë 模型")), ["é.takt", "é🙂.lua"])
        output(TAKT, "verify", "zoë 模型/é.takt")
        missing = subprocess.run([*WINE, "verify", "ü.takt"], capture_output=True, text=True)
        self.assertIn("ü.takt", missing.stdout + missing.stderr)

        payments = (SOURCE / "models/bank/payments.csv").read_text().replace("farm", "fërm€")
        for encoding in "utf-8", "utf-16", "utf-16-be", "cp1252":
            Path("in.csv").write_bytes(payments.replace("\n", "\r\n").encode(encoding))
            for program, name in (WINE, "own"), ([TAKT], "native"):
                files = [f"--receipts={name}.csv", f"--save={name}.takt"]
                output(*program, "run", "bank", "--inputs=in.csv", *files)
            self.assertEqual(blocks("own.takt"), blocks("native.takt"))
            self.assertEqual(Path("own.csv").read_bytes(), Path("native.csv").read_bytes())

    def test_the_library_exports_the_header_alone(self) -> None:
        table = output("x86_64-w64-mingw32-objdump", "-p", BUILD / "takt.dll")
        header = (SOURCE / "include/takt/takt.h").read_text()
        self.assertCountEqual(
            re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.M),
            re.findall(r"^TAKT_API .*?(\w+)\(", header, re.M),
        )
        self.assertNotRegex(table, r"DLL Name: (lib|zlib)")
