// Times `verify` in the WebAssembly module beside the native command, on the same replays.
// usage: wasm.mjs TAKT MODULE_FOLDER

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { URL, fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const [takt, folder] = process.argv.slice(2);
const runs = {
  wealth: ['wealth', '--set', 'agents=10000', '--ticks', '500'],
  schelling: ['schelling', '--ticks', '100'],
  market: ['market', '--set', 'periods=100', '--ticks', '200000'],
  baseline: ['baseline', '--ticks', '1000'],
  bumpers: ['bumpers', '--set', 'players=8', '--ticks', '100000'],
  'predation, in Lua': [fileURLToPath(new URL('../models/predation/predation.lua', import.meta.url)), '--ticks', '300'],
};

// The pieces of work take turns, so that a busy spell of the machine slows each of them.
function medianTimes(...works) {
  const rounds = Array.from({ length: 21 }, () => works.map((work) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  }));
  return works.map((_, i) => rounds.map((round) => round[i]).sort((a, b) => a - b)[10]);
}

import(join(folder, 'index.js')).then(({ load }) => load()).then((engine) => {
  const files = readdirSync(folder).filter((name) => /\.(js|wasm)$/.test(name));
  console.log(`gzipped: ${files.reduce((sum, name) => sum + gzipSync(readFileSync(join(folder, name))).length, 0)} bytes`);
  const work = mkdtempSync(join(tmpdir(), 'takt-'));
  const replay = join(work, 'run.takt');
  for (const [name, options] of Object.entries(runs)) {
    execFileSync(takt, ['run', ...options, '--record', replay]);
    const bytes = readFileSync(replay);
    const [startUp, command, wasm] = medianTimes(
      () => execFileSync(takt, ['--version']),
      () => execFileSync(takt, ['verify', '--threads', '1', replay]),
      () => {
        if (!engine.verify(bytes).ok) throw new Error(`${name} does not verify`);
      },
    );
    const native = command - startUp;
    console.log(`${name}: native ${native.toFixed(0)} ms, WebAssembly ${wasm.toFixed(0)} ms, ${(wasm / native).toFixed(2)}x`);
  }
  rmSync(work, { recursive: true });
});
