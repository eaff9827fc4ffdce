// Where the page is, and the seats that this browser remembers.
//
// A link has a seat's token in its fragment, which a browser sends to nobody. Once the token has
// proved good and is stored, the address loses it, so that the address is safe to pass on.

export interface Place {
  id: string;
  token?: string;
}

export interface Remembered {
  id: string;
  model: string;
  /** The seats that this browser plays, with their tokens. */
  seats: [string, string][];
  /** The links that this browser was given to hand out. */
  links?: [string, string][];
  owner?: string;
  /** The address of the seat in the match that this is a rematch of. */
  follows?: string;
}

const MOST_REMEMBERED = 200;

function read<T>(key: string, otherwise: T): T {
  try {
    return (JSON.parse(localStorage.getItem(key) ?? 'null') as T | null) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** Returns false if the browser stores nothing. */
function write(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export const playerName = (): string => read('takt.name', '');
export const setPlayerName = (name: string): boolean => write('takt.name', name);

export const remembered = (): Remembered[] => read('takt.matches', []);
export const recall = (id: string): Remembered | undefined => remembered().find((each) => each.id === id);
export const forget = (id: string): boolean => write('takt.matches', remembered().filter((each) => each.id !== id));

export function remember(id: string, model: string, more: Partial<Remembered>): boolean {
  const known = recall(id);
  const seats = [...new Map([...known?.seats ?? [], ...more.seats ?? []])];
  const others = remembered().filter((each) => each.id !== id);
  return write('takt.matches', [{ ...known, ...more, id, model, seats }, ...others].slice(0, MOST_REMEMBERED));
}

export function linkTo(id: string, rest: { token?: string | null; seat?: string } = {}): string {
  const given = Object.entries(rest).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return new URL(`#${new URLSearchParams([['match', id], ...given]).toString()}`, location.href).href;
}

export function placeInAddress(): Place | undefined {
  const link = new URLSearchParams(location.hash.slice(1));
  const id = link.get('match');
  if (id === null) return undefined;
  return { id, token: link.get('token') ?? new Map(recall(id)?.seats).get(link.get('seat') ?? '') };
}
