// Takt's engine, for browsers and Node.js.

import { Calls, RESULT, stringify } from './calls.js';
import { Handle } from './handle.js';
import { Simulation } from './simulation.js';
import instantiate from './takt.js';
import type { Json, Start, Verdict } from './types.js';

export { Link } from './link.js';
export type { LinkOptions } from './link.js';
export type { Match } from './match.js';
export type { Peer, Session, Spectator } from './session.js';
export type { Simulation } from './simulation.js';
export * from './types.js';
export type { Snapshot, World } from './world.js';
export type { Engine, Model };

const bytesOf = (given: Uint8Array | ArrayBuffer) => (given instanceof ArrayBuffer ? new Uint8Array(given) : given);

class Model extends Handle {
  /** Returns its name, summary, parameters, actions and metrics, and `step_ns`. */
  describe(): Record<string, Json> {
    return this.c.json('describe', this.handle);
  }

  start({ seed = 0, parameters = {} }: Start = {}): Simulation {
    return new Simulation(this.c, this.c.u32(this.c.call('start', this.handle, BigInt(seed), stringify(parameters), RESULT)));
  }

  /** Goes on from a save, or from the end of a replay. */
  load(bytes: Uint8Array | ArrayBuffer): Simulation {
    return new Simulation(this.c, this.c.u32(this.c.call('load', this.handle, bytesOf(bytes), RESULT)));
  }

  /** Verifies a stranger's replay, which must start from this model, these parameters and any `seed`. */
  judge(bytes: Uint8Array | ArrayBuffer, { seed, parameters = {} }: Start = {}, name = 'replay'): Verdict {
    const { c } = this;
    const address = seed === undefined ? 0 : c.exports._malloc(8) >>> 0;
    try {
      if (seed !== undefined) c.memory.setBigUint64(address, BigInt(seed), true);
      return c.json('judge', bytesOf(bytes), name, this.handle, address, stringify(parameters));
    } finally {
      c.exports._free(address);
    }
  }
}

class Engine {
  /** @internal */
  constructor(private readonly c: Calls) {}

  get version(): string {
    return this.c.textFrom(this.c.raw('version'));
  }

  /** Returns a bundled model. */
  model(name: string): Model {
    return new Model(this.c, this.c.u32(this.c.call('model_named', name, RESULT)));
  }

  /** Loads a model in Lua, from the names and texts of its files. The first file is the one run. */
  script(files: Record<string, string>): Model {
    return new Model(this.c, this.c.u32(this.c.call('model_from_scripts', stringify(files), RESULT)));
  }

  /** Returns what `takt verify --json` prints for a file of this name, even if it is damaged. */
  verify(bytes: Uint8Array | ArrayBuffer, name = 'replay'): Verdict {
    return this.c.json('verify', bytesOf(bytes), name);
  }
}

/** `wasm` is the address or path of takt.wasm, if that is not beside this file. */
export async function load({ wasm }: { wasm?: string } = {}): Promise<Engine> {
  return new Engine(new Calls(await instantiate(wasm === undefined ? {} : { locateFile: () => wasm })));
}
