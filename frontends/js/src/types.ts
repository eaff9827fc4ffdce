// What the server sends and takes. Its OpenAPI file, at /v1/openapi.json, describes the same.

/** A number that a double would change arrives as a string. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Fields = { [name: string]: Json };

export type Bot = 'random' | 'search';
export type MatchState = 'open' | 'playing' | 'over';

export interface Seat {
  name: string;
  bot: Bot | null;
  /** The name that the seat's holder joined with. */
  player?: string;
  free?: true;
  /** The seat of a rematch that its player has not accepted yet. */
  invited?: true;
}

export interface NewMatch {
  model?: string;
  parameters?: Fields;
  players?: string[];
  bots?: Bot | { [seat: string]: Bot };
  open?: boolean;
  private?: boolean;
  subjects?: { [seat: string]: string };
  takeover?: { seconds: number; bot?: Bot };
}

export interface Created {
  id: string;
  /** The token of each seat that has one. */
  players: { [seat: string]: string };
  /** The owner's token. */
  owner: string;
}

export interface Seated {
  /** The match. */
  id: string;
  seat: string;
  /** Null if the seat is played with a login's token. */
  token: string | null;
}

export interface Summary {
  id: string;
  model: string;
  state: MatchState;
  created: number;
  private: boolean;
  parameters: Fields;
  players: Seat[];
  rematch: string | null;
  you: string | null;
}

export interface ListQuery {
  model?: string;
  state?: MatchState;
  mine?: boolean;
  limit?: number;
  /** The `next` of the previous page. */
  after?: string;
}

export interface MatchPage {
  matches: Summary[];
  next: string | null;
}

export interface Action {
  /** It can be left out if the model has only one type of action. */
  action?: string;
  fields?: Fields;
  /** The action is refused, with the code "stale", unless the match is still at this tick. */
  tick?: number;
  /** By default, a random id. */
  id?: string;
}

export interface Receipt {
  accepted: boolean;
  reason: string;
  tick: number;
  id: string;
  code?: string;
  result?: Json;
}

export interface World {
  resources: { [type: string]: Json };
  entities: { id: string; name: string; components: { [type: string]: Json } }[];
  tables: { [type: string]: [key: Json, row: Json][] };
}

/** Give `W` the shape of your game's world to have its rows typed. */
export interface View<W = World> {
  id: string;
  model: string;
  tick: number;
  over: boolean;
  state: MatchState;
  you: string | null;
  /** The id of the rematch, once a player has asked for one. */
  rematch?: string;
  players: Seat[];
  to_act: string[];
  /** In milliseconds since 1970, by the server's clock. */
  deadline: number | null;
  legal: { action: string; fields: Fields }[];
  metrics: Fields;
  world: W;
}

export interface TickEvents {
  tick: number;
  events: { event: string; fields: Json }[];
}

export interface ChatMessage {
  number: number;
  seat: string;
  player: string | null;
  time: number;
  text: string;
}

export interface Result {
  cursor: number;
  id: string;
  model: string;
  ended: number;
  /** False if the match was deleted while it was being played. */
  finished: boolean;
  reason: string;
  parameters: Fields;
  rematch_of: string | null;
  players: (Seat & { subject: string | null; won: boolean; score: number | string | null })[];
  metrics: Fields;
}

export interface Field {
  name: string;
  type: string;
  /** Those of an enumeration. */
  values?: string[];
}

export interface Model {
  name: string;
  summary: string;
  parameters: (Field & { default: Json; help: string; secret?: true })[];
  actions: { name: string; fields: Field[] }[];
}
