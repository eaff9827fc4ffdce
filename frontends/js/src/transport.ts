// Requests over HTTP, and how they are sent again.

import { TaktError } from './errors.js';
import type { Action } from './types.js';

/** A token, or a function that is asked for one before each request and connection. */
export type Token = string | (() => string | Promise<string>);

/** The part of a WebSocket that the client uses. */
export interface Socket {
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  send(text: string): void;
  close(): void;
}

export type SocketClass = new (url: string, protocols: string[]) => Socket;

export interface ClientOptions {
  /** A login's token or the admin token. A match uses it unless it is given a token of its own. */
  token?: Token;
  /** How long a request that is safe to repeat is sent again for, in ms. The default is 30,000. */
  patience?: number;
  /** Called each time that a request finds the server unavailable, even if it is sent again. */
  onTrouble?: (error: TaktError) => void;
  /** Node.js before version 22 has no WebSocket, so pass the class from the package `ws`. */
  WebSocket?: SocketClass;
}

export interface Call {
  method?: 'GET' | 'POST' | 'DELETE';
  path: string;
  query?: object;
  body?: object;
  token?: Token;
  /** By default, only a GET is safe to repeat. */
  isRepeatable?: boolean;
}

const LONGEST_SILENCE = 10_000;

export async function textOf(token: Token | undefined): Promise<string | undefined> {
  return typeof token === 'function' ? token() : token;
}

/** Returns the pause before a try. It is partly random, so that clients do not return together. */
export function pauseAfter(failures: number): number {
  return Math.min(100 * 2 ** failures, 5000) * (0.5 + Math.random() / 2);
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Returns an id that no other action of the seat has. It need not be secret. */
export function newId(): string {
  return [Date.now(), Math.random() * 2 ** 52, Math.random() * 2 ** 52]
    .map((part) => Math.floor(part).toString(36)).join('-');
}

/** Fields may also stand beside `action`, as they may in a request. */
export function requestFor({ action, tick, id = newId(), fields, ...beside }: Action): Action & { id: string } {
  return { action, tick, id, fields: { ...beside, ...fields } };
}

export class Transport {
  private readonly base: URL;

  constructor(server: string, readonly options: ClientOptions) {
    if (!/^https?:\/\//i.test(server)) {
      throw new TypeError(`the server's address must start with http:// or https://, unlike "${server}"`);
    }
    this.base = new URL(server.endsWith('/') ? server : `${server}/`);
  }

  url(path: string, query: object = {}): URL {
    const url = new URL(`v1/${path}`, this.base);
    for (const [name, value] of Object.entries({ ...query, numbers: 'exact' })) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    return url;
  }

  async json<T>(call: Call): Promise<T> {
    return JSON.parse(new TextDecoder().decode(await this.bytes(call))) as T;
  }

  async bytes(call: Call): Promise<Uint8Array> {
    const giveUp = Date.now() + (this.options.patience ?? 30_000);
    for (let failures = 0; ; failures += 1) {
      try {
        return await this.once(call);
      } catch (error) {
        const pause = pauseAfter(failures);
        if (error instanceof TaktError && error.isTemporary) this.options.onTrouble?.(error);
        const isRepeatable = call.isRepeatable ?? call.method === undefined;
        if (!(error instanceof TaktError && error.isTemporary && isRepeatable)
            || Date.now() + pause > giveUp) throw error;
        await sleep(pause);
      }
    }
  }

  private async once(call: Call): Promise<Uint8Array> {
    const token = await textOf(call.token ?? this.options.token);
    const headers = new Headers(token ? { 'Takt-Token': token } : {});
    // Another site's page cannot send this, so the server knows its own behind any proxy.
    const isOwnPage = typeof location === 'undefined' || location.origin === this.base.origin;
    if (isOwnPage) headers.set('Takt-Page', '1');
    const body = call.body && JSON.stringify(call.body);
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), LONGEST_SILENCE);
    let response: Response;
    let bytes: Uint8Array;
    try {
      response = await fetch(this.url(call.path, call.query).href,
        { method: call.method, headers, body, signal: silence.signal });
      clearTimeout(timer); // A large view may take any time to arrive.
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch {
      const hint = isOwnPage ? ''
        : `, or was not started with --allow-origin ${location.origin}`;
      throw new TaktError(0, `the server at ${this.base.origin} cannot be reached${hint}`);
    } finally {
      clearTimeout(timer);
    }
    if (response.ok) return bytes;
    // A proxy answers with a page of its own.
    throw new TaktError(response.status, response.headers.get('Content-Type') === 'application/json'
      ? (JSON.parse(new TextDecoder().decode(bytes)) as { error: string }).error
      : `the server at ${this.base.origin} is ${response.status < 500 ? "not Takt's" : 'unavailable'} (status ${response.status})`);
  }
}
