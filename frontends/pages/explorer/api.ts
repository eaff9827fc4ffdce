// What explorer/routes.cpp answers. Values come as text, so they stay exact.

import type { Action, Display, Field, World } from 'takt-client';

import type { Plot, Series } from '../plots/types';

export interface Named { id: string; label: string }
export interface Source { file: string; line: number }

/** Who did something, and for what. */
export interface Deed {
  rule: string;
  system: string;
  stage: string;
  source?: Source;
  actor?: Named;
  cause?: string;
  cause_kind?: string;
  /** Only if it was rejected, or failed. */
  reason?: string;
  result?: string;
}

export interface Changed { before?: string; after?: string }
export interface Change extends Deed { row: string; key: string; entity?: Named; fields: (Changed & { path: string })[] }
export interface Listed<T> { total: number; from: number; items: T[] }
export interface Cell { text: string; entity?: string }

export interface Differences {
  fields: { label: string; row: string; path: string; first: string | null; second: string | null }[];
  unlisted: number;
}
export interface Divergence extends Differences { tick: number; inputs: string; types: string[]; fields_tick: number; author?: Deed; suspects: Deed[] }

export interface Run {
  name: string;
  first: number;
  last: number;
  is_live: boolean;
  has_ended: boolean;
  queued: string[];
  fault: string;
  divergence?: Divergence;
}

export type Box = [left: number, top: number, right: number, bottom: number];
export interface Colors { path: string; choices: string[]; values: (number | null)[]; categories?: string[] }
interface Drawn { map: string; count: number; ids: string[]; colors: Colors }
/** `size` is the side of a cell or a bin, or 0 for points. Bins have no `ids`. */
export interface Positions extends Drawn { kind: 'positions'; whole: Box; window: Box; size: number; places: Series }
export interface Network extends Drawn { kind: 'network'; layer: string; layers: string[]; edges: number; labels: string[]; links: [number, number][] }

export interface System { name: string; kind: string; after: string[]; file: string; line: number }
export interface Conflict { stage: string; first: string; second: string; key: string; kind: string; meaning: string; mend: string }

/** One part of a search. `next` is what to add to the question to get the next part. */
export interface Found<T> { items: T[]; reached: number; next?: Query }

export interface Answers {
  session: { model: string; summary: string; compares: boolean; notice: string; is_bad_notice: boolean; runs: Run[] };
  survey: {
    done: boolean; reached: number; fault: string; accepted: number; rejected: number; failures: number; first_failure: string;
    reasons: { reason: string; count: number; first_tick: number; rule: string }[];
    /** Mean nanoseconds a tick, by stage and then by system or phase. The empty name is the whole stage. */
    times: Record<string, Record<string, number | undefined> | undefined>;
    metrics: { meaning: string; plot: Plot }[];
  };
  schedule: { stages: { name: string; fixed_loop: boolean; systems: System[] }[]; conflicts: Conflict[]; undeclared: { message: string }[]; actions: string[] };
  source: { first: number; lines: string[] };
  divergence: { rules: string[]; builds_differ: boolean; divergence?: Divergence };
  differences: Differences;
  state: {
    hash: string; entities: number; maps: string[]; is_game: boolean;
    types: { name: string; role: string; count: number }[];
    metrics: { name: string; unit: string; text: string }[];
  };
  rows: { total: number; columns: { name: string; path: string }[]; rows: { row: string; entity?: Named; components: string[]; cells: Cell[] }[] };
  entity: { name: string; is_alive: boolean; components: { type: string; cells: (Cell & { name: string; path: string })[] }[] };
  stages: { stages: { name: string; step: number }[] };
  tick: Record<'actions' | 'failures' | 'rejections' | 'events', Listed<Deed>> & { changes: Listed<Change> };
  rejections: Found<Deed & { tick: number }>;
  why: Found<Deed & Changed & { tick: number }> & { value?: string; entity?: Named };
  history: { done: boolean; has_values: boolean; plot: Plot };
  map: Positions | Network;
  game: {
    players: { name: string; facts: string[]; acts: boolean }[]; legal: { label: string; move: Action }[];
    story: string[]; is_over: boolean; bookkeeping: string[]; table: Display['table']; world: World | null;
  };
  controls: { seed: string; parameters: (Field & { value: string; help: string; needs_restart: boolean })[]; actions: { name: string; fields: Field[] }[] };
}

export type Query = Record<string, string | number | boolean | undefined>;

export function queryOf(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

async function request<T>(route: string, query: Query, init?: RequestInit): Promise<T> {
  const reply = await fetch(`api/${route}?${queryOf(query)}`, init).catch(() => {
    throw new Error('The explorer does not answer. Is takt explore still running?');
  });
  const answer = await reply.json() as T & { error?: string };
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

export const ask = <R extends keyof Answers>(route: R, query: Query): Promise<Answers[R]> => request(route, query);

/** Each of these answers with the place to go to. */
export const post = (route: 'step' | 'queue' | 'branch' | 'restart', query: Query, body: object = {}): Promise<{ run: number; tick: number }> =>
  request(route, query, { method: 'POST', body: JSON.stringify(body) });
