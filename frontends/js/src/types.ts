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
  fields?: object;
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
  /** Only if it was asked for. */
  display?: Display;
}

export type Color = 'red' | 'orange' | 'yellow' | 'green' | 'blue' | 'purple' | 'brown' | 'black' | 'white';

export interface Spot {
  text?: string;
  note?: string;
  /** The seats that have a piece here. */
  pieces?: string[];
  owner?: string;
  color?: Color;
  highlight?: 'last' | 'win';
  face_down?: true;
  move?: { action: string; fields: Fields };
  /** The words for the move. */
  label?: string;
}

export interface Area {
  layout: 'grid' | 'track' | 'cards' | 'dice';
  title: string;
  columns: number;
  color?: Color;
  spots: Spot[];
}

/** How the game looks to this viewer. */
export interface Display {
  /** Null if the game declares no table. */
  table: { areas: Area[]; caption: string } | null;
  /** The lines for each of the view's `players`. Null if the game declares none. */
  facts: string[][] | null;
  /** The words for each of the view's `legal` actions. */
  labels: string[];
  out: string[];
  can_resign: boolean;
  /** What is wrong with the game's rules, in words for a player. */
  problems: string[];
}

export interface TickEvents {
  tick: number;
  events: { event: string; fields: Fields }[];
  /** The tick's sentences, if the display was asked for. */
  story?: string[];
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
  /** The owner's subject. */
  owner: string | null;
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
  goal: string;
  rules: string;
  /** The types that a page should not show by default. */
  bookkeeping: string[];
  parameters: (Field & { default: Json; help: string; secret?: true })[];
  actions: { name: string; label: string | null; fields: Field[] }[];
}
