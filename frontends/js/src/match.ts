import { LiveMatch } from './live.js';
import type { LiveOptions } from './live.js';
import { newId, requestFor } from './transport.js';
import type { Call, Token, Transport } from './transport.js';
import type { Action, Bot, ChatMessage, Receipt, Seated, View, World } from './types.js';

/** One match, as the holder of one token uses it. `Client.match` returns it. */
export class Match<W = World> {
  private readonly path: string;

  constructor(private readonly transport: Transport, readonly id: string, private readonly token?: Token) {
    this.path = `matches/${encodeURIComponent(id)}`;
  }

  /** Opens a stream that keeps a view up to date. Close it when you are done. */
  watch(options: LiveOptions = {}): LiveMatch<W> {
    return new LiveMatch(this.transport, `${this.path}/stream`, this.token, options);
  }

  view(options: { display?: boolean } = {}): Promise<View<W>> {
    return this.call('', { query: options });
  }

  /** Sends an action until the server answers. However often it is sent, it is played once. */
  act(action: Action): Promise<Receipt> {
    return this.post('/actions', requestFor(action));
  }

  resign(): Promise<Receipt> {
    return this.post('/resign', { id: newId() });
  }

  /** Asks for a rematch or accepts one, and returns this player's seat in it. */
  rematch(): Promise<Seated> {
    return this.post('/rematch', {});
  }

  /** Deletes a rematch that has not started. */
  async declineRematch(): Promise<void> {
    await this.call('/rematch', { method: 'DELETE' });
  }

  chat(text: string): Promise<ChatMessage> {
    return this.post('/chat', { text, id: newId() });
  }

  /** Returns up to 100 messages after the one with the number `after`. */
  async chatHistory(after = 0): Promise<ChatMessage[]> {
    return (await this.call<{ messages: ChatMessage[] }>('/chat', { query: { after } })).messages;
  }

  /** Returns the file for `takt verify`, once the match is over. */
  replay(part?: number): Promise<Uint8Array> {
    return this.transport.bytes({ path: `${this.path}/replay`, query: { part }, token: this.token });
  }

  /** Frees one's own seat before the start. The owner and the admin name a seat. */
  async leave(seat?: string): Promise<void> {
    await this.call('/leave', { method: 'POST', body: { seat } });
  }

  async delete(): Promise<void> {
    await this.call('', { method: 'DELETE' });
  }

  /** Gives a seat a new token, and revokes its old one. */
  reissueToken(seat: string): Promise<Seated> {
    return this.call(`/seats/${encodeURIComponent(seat)}/token`, { method: 'POST' });
  }

  async revokeToken(seat: string): Promise<void> {
    await this.call(`/seats/${encodeURIComponent(seat)}/token`, { method: 'DELETE' });
  }

  /** Has a bot play a seat or, with null, gives the seat back to its player. */
  async setBot(seat: string, bot: Bot | null): Promise<void> {
    await this.call(`/seats/${encodeURIComponent(seat)}/bot`,
      bot === null ? { method: 'DELETE' } : { method: 'POST', body: { bot } });
  }

  private post<T>(route: string, body: object): Promise<T> {
    return this.call(route, { method: 'POST', body, isRepeatable: true });
  }

  private call<T>(route: string, call: Omit<Call, 'path'> = {}): Promise<T> {
    return this.transport.json({ ...call, path: this.path + route, token: this.token });
  }
}
