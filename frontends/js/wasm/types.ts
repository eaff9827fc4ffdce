import type { World } from './world.js';

/** A number that JavaScript cannot hold exactly is a string. */
export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };

/** An action's fields, or a model's parameters. An entity is a name or an id. */
export type Fields = { [name: string]: Json | bigint };

/** A name, or an id such as "#3". */
export type Entity = string;

export class TaktError extends Error {
  override name = 'TaktError';
}

export interface Outcome {
  actor: Entity | null;
  accepted: boolean;
  /** Such as "invariant". It is "none" for an accepted action. */
  code: string;
  reason: string;
  rule: string;
  /** The rule's file and line. */
  source: string;
  result: Json;
  /** The text of an exception. */
  detail: string;
}

export interface GameEvent {
  type: string;
  fields: Json;
  actor: Entity | null;
  tick: number;
  /** A session tells of a predicted event once more, with the same `id`, as confirmed or withdrawn. */
  state: 'predicted' | 'confirmed' | 'withdrawn';
  id: number;
  /** True exactly once for each event, which is when to play its sound. */
  isNew: boolean;
}

/** What happened in one call. For a session, all but the events are of confirmed ticks. */
export interface Report {
  receipts: Outcome[];
  rejections: Outcome[];
  failures: Outcome[];
  events: GameEvent[];
}

/** What `takt verify --json` prints. */
export interface Verdict {
  file: string;
  ok: boolean;
  [member: string]: Json;
}

export interface Start {
  seed?: number | bigint;
  parameters?: Fields;
}

export interface Move {
  action: string;
  fields: Fields;
}

export interface MatchStatus {
  players: Entity[];
  scores: number[];
  to_act: Entity[];
  over: boolean;
  time_left_ns: number | null;
}

export interface SessionOptions {
  player: number;
  /** A late player need not give it. */
  players?: number;
  inputDelay?: number;
  prediction?: number;
  predictsRepeats?: boolean;
  session?: number | bigint;
  /**
   * Must give the same answers on every peer. `actor` is a name, or the id of an entity with none.
   * `world` is that before the action's tick, and lasts only for the call.
   */
  allows?: (player: number, actor: Entity | null, action: string, fields: Json, world: World) => boolean;
  /** For joining a session that is running. */
  invitation?: Uint8Array;
}

export interface SpectatorOptions {
  spectator: number;
  host?: number;
  session?: number | bigint;
}

export interface Progress {
  tick: number;
  /** For a spectator, that of its host. */
  confirmedTick: number;
  /** For a spectator, that of its own tick. */
  confirmedHash: string;
  agreedTick: number | null;
  desync: { tick: number; player: number } | null;
  rollbacks: { count: number; lastDepth: number; deepest: number };
  ticksToWait: number;
  isDropped: boolean;
  isDelivered: boolean;
}

export interface PeerStatus {
  player: number;
  /** The next tick cannot be confirmed without it. */
  isAwaited: boolean;
  roundTripMs: number;
  silenceMs: number;
  loss: number;
  ticksAhead: number;
  refused: number;
}
