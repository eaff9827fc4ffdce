import { TaktError } from './errors.js';
import { Match } from './match.js';
import { sleep, Transport } from './transport.js';
import type { ClientOptions, Token } from './transport.js';
import type {
  Created, ListQuery, MatchPage, Model, NewMatch, Result, Seated, World,
} from './types.js';

/** Returns a secret with which a request to join can be repeated. Node.js 18 cannot make one. */
function newKey(): string | undefined {
  return typeof crypto === 'undefined' ? undefined
    : crypto.getRandomValues(new Uint32Array(5)).map((word) => word | 2 ** 31).join('');
}

/**
 * The lobby of a Takt server. A method that fails rejects with a `TaktError`.
 *
 *     const takt = new Client('https://games.example.org');
 *     const { id } = await takt.create({ model: 'connect4', open: true });
 *     const { token } = await takt.join(id, { name: 'Ann' });
 *     takt.match(id, token).watch().on('view', draw);
 */
export class Client {
  private readonly transport: Transport;

  constructor(server: string, options: ClientOptions = {}) {
    this.transport = new Transport(server, options);
  }

  async models(): Promise<Model[]> {
    return (await this.transport.json<{ models: Model[] }>({ path: 'models' })).models;
  }

  /** Returns a page of the open matches and the caller's own, newest first. */
  list(query: ListQuery = {}): Promise<MatchPage> {
    return this.transport.json({ path: 'matches', query });
  }

  /** This is never sent twice, because that could create two matches. */
  create(match: NewMatch = {}): Promise<Created> {
    return this.transport.json({ method: 'POST', path: 'matches', body: match });
  }

  /** Takes a free seat. Only a player who is signed in can leave out `name`. */
  join(id: string, request: { name?: string; seat?: string } = {}): Promise<Seated> {
    const body = { key: newKey(), ...request };
    const path = `matches/${encodeURIComponent(id)}/join`;
    return this.transport.json({ method: 'POST', path, body, isRepeatable: body.key !== undefined });
  }

  /** Returns a match as the holder of `token` uses it, or else as this client's own token does. */
  match<W = World>(id: string, token?: Token | null): Match<W> {
    return new Match(this.transport, id, token ?? this.transport.options.token);
  }

  /**
   * Yields each result after the one with the cursor `after`, and then waits for more, through any
   * outage. It needs the admin token.
   */
  async* results(after = 0, options: { signal?: AbortSignal } = {}): AsyncGenerator<Result> {
    let cursor = after;
    while (!options.signal?.aborted) {
      let results: Result[] = [];
      try {
        ({ results } = await this.transport.json<{ results: Result[] }>(
          { path: 'results', query: { after: cursor }, isRepeatable: false }));
      } catch (error) {
        if (!(error instanceof TaktError && error.isTemporary)) throw error;
      }
      for (const result of results) {
        cursor = result.cursor;
        yield result;
      }
      if (results.length === 0) await sleep(1000);
    }
  }
}
