"""The manual's call from C#, under Mono."""

import os
from pathlib import Path

from harness import TAKT
from recordings import PlatformTest, output, sample


class CSharpTest(PlatformTest):
    def test_the_manual_s_sample(self) -> None:
        program, expected = sample("c.md", "csharp")
        Path("Sample.cs").write_text(program)
        output("mcs", "-warn:4", "-warnaserror", "Sample.cs")
        os.environ["LD_LIBRARY_PATH"] = str(Path(TAKT).parent)
        self.assertEqual(output("mono", "Sample.exe"), expected)
