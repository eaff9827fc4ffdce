"""The ES module under Node.js. TAKT_WASM names its folder."""

import json
import os
from pathlib import Path

from harness import TAKT, Match
from recordings import RUNS, SOURCE, PlatformTest, output, sample

MODULE = Path(os.environ["TAKT_WASM"])


def node(script: str) -> str:
    Path("script.mjs").write_text(script.replace("takt-client/wasm", str(MODULE / "index.js")))
    return output("node", "script.mjs")


PRELUDE = """
import { readFileSync as read, writeFileSync as write } from 'node:fs';
const takt = await (await import('takt-client/wasm')).load();
"""


class WasmTest(PlatformTest):
    def test_it_records_and_verifies_as_the_native_build_does(self) -> None:
        self.record_natively()
        verdicts = node(
            PRELUDE
            + f"const runs = {json.dumps(RUNS)};"
            + """
            for (const [name, [parameters]] of Object.entries(runs)) {
              const script = name.endsWith('.lua') && { [name]: read(name, 'utf8') };
              const model = script ? takt.script(script) : takt.model(name);
              const sim = model.start({ seed: 5, parameters });
              sim.record();
              sim.run(takt.verify(read(`${name}.takt`)).ticks);
              write(`own ${name}.takt`, sim.stopRecording());
              console.log(JSON.stringify(takt.verify(read(`${name}.takt`), `${name}.takt`)));
            }"""
        )
        for model, verdict in zip(RUNS, verdicts.splitlines(), strict=True):
            self.compare(model, f"own {model}.takt", json.loads(verdict))

    def test_a_served_match_verifies(self) -> None:
        self.start("connect4")
        match = Match(self, model="connect4")
        match.drop("3131313")
        match.verify()
        self.assertEqual(
            json.loads(
                node(
                    PRELUDE
                    + """
                console.log(JSON.stringify(takt.verify(read('match.takt'), 'match.takt')));"""
                )
            ),
            json.loads(output(TAKT, "verify", "--json", "match.takt")),
        )

    def test_its_classes(self) -> None:
        output("node", SOURCE / "tests/frontends/js/wasm_test.mjs")

    def test_the_manual_s_samples(self) -> None:
        for number in range(2):
            script, expected = sample("webassembly.md", "js", number)
            self.assertEqual(node(script), expected)
