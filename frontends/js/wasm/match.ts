import { RESULT, stringify } from './calls.js';
import { Handle } from './handle.js';
import type { Entity, Fields, Json, MatchStatus, Move, Outcome, Report } from './types.js';
import { World } from './world.js';

export const nanoseconds = (milliseconds: number) => BigInt(Math.round(milliseconds * 1e6));

/** A turn-based game, which plays one action in each tick. */
export class Match extends Handle {
  readonly world = new World(this);

  get status(): MatchStatus {
    return this.c.json('match_status', this.handle);
  }

  /** Returns the action's receipt, with the events that followed. */
  act(player: Entity, action: string, fields: Fields = {}): Outcome & Pick<Report, 'events' | 'failures'> {
    this.c.call('act', this.handle, this.world.bitsOf(player), action, stringify(fields));
    const { receipts, events, failures } = this.report();
    return { ...(receipts[0] as Outcome), events, failures };
  }

  undo(player: Entity): Outcome {
    this.c.call('undo', this.handle, this.world.bitsOf(player));
    return this.report().receipts[0] as Outcome;
  }

  /** Lets time pass, for deadlines. */
  wait(milliseconds: number): Report {
    this.c.call('wait', this.handle, nanoseconds(milliseconds));
    return this.report();
  }

  /** Returns the world as a player may know it, or for null a spectator. */
  view(player: Entity | null): Json {
    return this.c.json('view', this.handle, this.world.bitsOf(player));
  }

  legalActions(player: Entity): Move[] {
    return this.c.json('legal_actions', this.handle, this.world.bitsOf(player));
  }

  /** Returns a bot's move, which with no `playouts` is a random one. */
  choose(player: Entity, { playouts = 0, seed = 0 }: { playouts?: number; seed?: number | bigint } = {}): Move | null {
    return this.c.json('choose', this.handle, this.world.bitsOf(player), playouts, BigInt(seed));
  }

  fork(): Match {
    return new Match(this.c, this.c.u32(this.c.call('fork', this.handle, RESULT)));
  }

  save(): Uint8Array {
    return this.c.bytes(this.c.call('save', this.handle, RESULT));
  }

  stopRecording(): Uint8Array {
    return this.c.bytes(this.c.call('stop_recording', this.handle, RESULT));
  }
}
