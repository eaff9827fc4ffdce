import { RESULT, idOf, parse, stringify } from './calls.js';
import type { Calls } from './calls.js';
import { Handle } from './handle.js';
import { Match, nanoseconds } from './match.js';
import { Session, Spectator } from './session.js';
import { TaktError } from './types.js';
import type { Entity, Fields, Report, SessionOptions, SpectatorOptions } from './types.js';
import { World } from './world.js';

// An exception must not pass through the engine, so it refuses the action and is thrown afterwards.
function callbackFor(c: Calls, allows: NonNullable<SessionOptions['allows']>): number {
  return c.exports.addFunction((_: number, request: number) => {
    const at = request >>> 0;
    try {
      const world = new World({ c, handle: c.u32(at + 12) });
      const answer = allows(c.u32(at + 8), c.text(at + 16) || idOf(c.u64(at)), c.text(at + 20), parse(c.text(at + 24)), world);
      if (typeof answer !== 'boolean') throw new TaktError('allows must return true or false');
      return Number(answer);
    } catch (error) {
      c.thrown ??= { error };
      return 0;
    }
  }, 'iii');
}

function checkOptions(options: object, known: string[]): void {
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name)) throw new TaktError(`there is no option ${name}: choose from ${known.join(', ')}`);
    if (value === null) throw new TaktError(`the option ${name} is null`);
  }
  if (!(known[0] as string in options)) throw new TaktError(`the option ${known[0]} is missing`);
}

const remover = (c: Calls, callback: number) => () => (callback === 0 ? undefined : c.exports.removeFunction(callback));

export class Simulation extends Handle {
  readonly world = new World(this);

  /** Queues an action for the next tick. */
  submit(actor: Entity | null, action: string, fields: Fields = {}): void {
    this.c.call('submit', this.handle, this.world.bitsOf(actor), action, stringify(fields));
  }

  /** Runs a tick, by default of one fixed step. */
  tick(milliseconds?: number): Report {
    this.c.call('tick', this.handle, milliseconds === undefined ? -1n : nanoseconds(milliseconds));
    return this.report();
  }

  /** Runs ticks of one step without building their reports, which is quicker. */
  run(ticks: number): void {
    for (let done = 0; done < ticks; ++done) this.c.call('tick', this.handle, -1n);
  }

  fork(): Simulation {
    return new Simulation(this.c, this.c.u32(this.c.call('fork', this.handle, RESULT)));
  }

  save(): Uint8Array {
    return this.c.bytes(this.c.call('save', this.handle, RESULT));
  }

  /** Starts a replay in memory. A match or a session that this becomes goes on recording. */
  record(): void {
    this.c.call('record', this.handle, null);
  }

  stopRecording(): Uint8Array {
    return this.c.bytes(this.c.call('stop_recording', this.handle, RESULT));
  }

  /** These three use up the simulation. */
  becomeMatch(): Match {
    this.c.call('become_match', this.handle);
    return new Match(this.c, this.release());
  }

  becomeSession(given: SessionOptions): Session {
    checkOptions(given, ['player', 'players', 'inputDelay', 'prediction', 'predictsRepeats', 'session', 'allows', 'invitation']);
    const { allows, invitation, inputDelay, predictsRepeats, ...rest } = given;
    const { c, handle } = this;
    const options = stringify({ ...rest, input_delay: inputDelay, predicts_repeats: predictsRepeats });
    const callback = allows ? callbackFor(c, allows) : 0;
    try {
      c.call('become_session', handle, options, callback, null, ...(invitation ? [invitation] : [null, 0]));
    } catch (error) {
      remover(c, callback)();
      throw error;
    }
    return new Session(c, this.release(), remover(c, callback));
  }

  becomeSpectator(options: SpectatorOptions): Spectator {
    checkOptions(options, ['spectator', 'host', 'session']);
    this.c.call('become_spectator', this.handle, stringify(options));
    return new Spectator(this.c, this.release());
  }
}
