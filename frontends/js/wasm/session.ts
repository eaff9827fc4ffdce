import { RESULT, hashText, stringify } from './calls.js';
import { Handle } from './handle.js';
import type { Entity, Fields, PeerStatus, Progress, Report } from './types.js';
import { World } from './world.js';

/** A player or a spectator of a lockstep session. The members do what those of C++ do. */
export abstract class Peer extends Handle {
  readonly world = new World(this);

  /** `hasRun` is false if the peer must wait. */
  advance(): Report & { hasRun: boolean } {
    const hasRun = this.c.u32(this.c.call('advance', this.handle, RESULT)) !== 0;
    return { hasRun, ...this.report() };
  }

  /** Returns all that is to be sent, to every other peer. */
  messages(): Uint8Array[] {
    return this.c.list('messages', this.handle, 8, this.c.bytes);
  }

  receive(message: Uint8Array): void {
    this.c.call('receive', this.handle, message);
  }

  get progress(): Progress {
    const { c } = this;
    const at = c.call('session_progress', this.handle, RESULT);
    return {
      tick: c.i64(at), confirmedTick: c.i64(at + 8), confirmedHash: hashText(c.u64(at + 16)),
      agreedTick: c.i64(at + 24) < 0 ? null : c.i64(at + 24),
      desync: c.i64(at + 32) < 0 ? null : { tick: c.i64(at + 32), player: c.u32(at + 60) },
      rollbacks: { count: c.i64(at + 40), lastDepth: c.u32(at + 48), deepest: c.u32(at + 52) },
      ticksToWait: c.u32(at + 56), isDropped: c.u32(at + 64) !== 0, isDelivered: c.u32(at + 68) !== 0,
    };
  }
}

export class Spectator extends Peer {}

export class Session extends Peer {
  submit(actor: Entity | null, action: string, fields: Fields = {}): void {
    this.c.call('submit', this.handle, this.world.bitsOf(actor), action, stringify(fields));
  }

  settle(): Report {
    this.c.call('settle', this.handle);
    return this.report();
  }

  get peers(): PeerStatus[] {
    const { c } = this;
    return c.list('peers', this.handle, 48, (at) => ({
      player: c.u32(at), isAwaited: c.u32(at + 4) !== 0, roundTripMs: c.i64(at + 8) / 1e6, silenceMs: c.i64(at + 16) / 1e6,
      loss: c.f64(at + 24), ticksAhead: c.f64(at + 32), refused: c.i64(at + 40),
    }));
  }

  drop(player: number): void {
    this.c.call('drop', this.handle, player);
  }

  leave(): void {
    this.c.call('leave', this.handle);
  }

  admit(player: number, grace = 30): void {
    this.c.call('admit', this.handle, player, grace);
  }

  invitation(player: number): Uint8Array | null {
    const bytes = this.c.bytes(this.c.call('invitation', this.handle, player, RESULT));
    return bytes.length === 0 ? null : bytes;
  }

  desyncReplay(): Uint8Array {
    return this.c.bytes(this.c.call('desync_replay', this.handle, RESULT));
  }

  /** A late player records from here, since joining replaces its simulation's world. */
  record(): void {
    this.c.call('record', this.handle, null);
  }

  stopRecording(): Uint8Array {
    return this.c.bytes(this.c.call('stop_recording', this.handle, RESULT));
  }
}
