"""The runs that every platform must record as the native build does."""

import json
import re
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Any

from harness import TAKT, ServerTest

SOURCE = Path(__file__).parents[2]

# Each model, with its parameters and its number of ticks.
RUNS: dict[str, tuple[dict[str, Any], int]] = {
    "bank": ({}, 2),
    "baseline": ({}, 50),
    "bumpers": ({"players": 8}, 50),
    "clearing": ({}, 3),
    "connect4": ({}, 2),
    "estates": ({}, 2),
    "exchange": ({}, 2),
    "kuhn": ({}, 2),
    "market": ({}, 200),
    "schelling": ({}, 5),
    "wealth": ({}, 300),
    "predation.lua": ({}, 30),
}


def sample(page: str, language: str, number: int = 0) -> tuple[str, str]:
    """Returns a block of code from the manual, and the text that it must print."""
    pattern = rf"```{language}\n([^`]*)```\n```text\n([^`]*)```"
    return re.findall(pattern, (SOURCE / "docs" / page).read_text())[number]


def blocks(file: str) -> list[bytes]:
    """Leaves out the first block, which names the build, and the sums, which depend on its size."""
    data = Path(file).read_bytes()
    found, offset = [], 22
    while offset < len(data):
        kind, size = struct.unpack_from("<BI", data, offset)
        found.append(bytes([kind]) + data[offset + 9:][:size])
        offset += 17 + size
    return [data[:22], *found[1:]]


def output(*command: Any) -> str:
    done = subprocess.run(command, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode()


def arguments_of(model: str) -> list[str]:
    parameters, ticks = RUNS[model]
    settings = [f"--set={name}={value}" for name, value in parameters.items()]
    return ["run", model, "--seed=5", f"--ticks={ticks}", "--json", *settings]


class PlatformTest(ServerTest):
    def record_natively(self) -> None:
        shutil.copy(SOURCE / "models/predation/predation.lua", ".")
        for model in RUNS:
            output(TAKT, *arguments_of(model), f"--record={model}.takt")

    def compare(self, model: str, own_replay: str, verdict: Any) -> None:
        """`verdict` is the platform's, on the native replay."""
        with self.subTest(model):
            self.assertEqual(verdict, json.loads(output(TAKT, "verify", "--json", f"{model}.takt")))
            self.assertEqual(blocks(own_replay), blocks(f"{model}.takt"))
            output(TAKT, "verify", own_replay)
