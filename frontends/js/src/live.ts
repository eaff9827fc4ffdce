import { TaktError } from './errors.js';
import { Link } from './link.js';
import { patched } from './patch.js';
import type { PatchOperation } from './patch.js';
import { pauseAfter, requestFor, textOf } from './transport.js';
import type { SocketClass, Token, Transport } from './transport.js';
import type { Action, ChatMessage, Receipt, TickEvents, View, World } from './types.js';

export type LiveStatus = 'connecting' | 'live' | 'reconnecting' | 'closed';

export interface LiveOptions {
  /** The tick after which events are wanted. By default, all are. */
  since?: number;
  /** The number of the last chat message that is not wanted. By default, all are. */
  chat?: number;
  /** The silence after which the link is checked, in ms. The default is 5,000. */
  heartbeat?: number;
  /** Whether views say how the game looks, and events come with a story. */
  display?: boolean;
}

export interface LiveEvents<W> {
  /** Each view is a new object, which shares with the one before all that has not changed. */
  view: View<W>;
  /** Each tick's events come once and in order, however often the link is lost. So does chat. */
  events: TickEvents;
  chat: ChatMessage;
  status: LiveStatus;
  /** If the stream cannot go on after the error, the status then becomes "closed". */
  error: TaktError;
}

type Message<W> =
  | ({ type: 'view' } & View<W>)
  | { type: 'patch'; tick: number; patch: PatchOperation[] }
  | ({ type: 'events' } & TickEvents)
  | ({ type: 'chat' } & ChatMessage)
  | ({ type: 'receipt' } & Receipt)
  | { type: 'pong'; time: number }
  | { type: 'error'; status: number; error: string; id?: string };

interface Unanswered {
  text: string;
  failures: number;
  hasRenewedToken?: boolean;
  receipt: Promise<Receipt>;
  resolve(receipt: Receipt): void;
  reject(error: TaktError): void;
}

const LONGEST_MESSAGE = 65_536;

function withoutType<T extends { type: string }>(message: T): Omit<T, 'type'> {
  const copy: Omit<T, 'type'> & { type?: string } = { ...message };
  delete copy.type;
  return copy;
}

/** A match's stream, which reconnects by itself. `Match.watch` returns it. */
export class LiveMatch<W = World> {
  /** The latest view, once there is one. */
  view?: View<W>;
  status: LiveStatus = 'connecting';

  private readonly Socket: SocketClass;
  private readonly listeners: { [K in keyof LiveEvents<W>]: Set<(value: LiveEvents<W>[K]) => void> } = {
    view: new Set(), events: new Set(), chat: new Set(), status: new Set(), error: new Set(),
  };
  private readonly unanswered = new Map<string, Unanswered>();
  private readonly seen: { since: number; chat: number };
  private link?: Link;
  private timer?: ReturnType<typeof setTimeout>;
  private lastError?: TaktError;
  private failures = 0;
  private silences = 0;
  private hasRenewedToken = false;
  private serverAhead = 0;

  constructor(
    private readonly transport: Transport,
    private readonly path: string,
    private readonly token: Token | undefined,
    private readonly options: LiveOptions,
  ) {
    const Socket = transport.options.WebSocket ?? (globalThis as { WebSocket?: SocketClass }).WebSocket;
    if (!Socket) {
      throw new TypeError('there is no WebSocket here: pass the one from the package "ws" to new Client');
    }
    this.Socket = Socket;
    this.seen = { since: options.since ?? 0, chat: options.chat ?? 0 };
    void this.connect();
  }

  /** Adds a listener, and returns a function that removes it. */
  on<K extends keyof LiveEvents<W>>(kind: K, listener: (value: LiveEvents<W>[K]) => void): () => void {
    if (!(kind in this.listeners)) throw new TypeError(`a stream reports ${Object.keys(this.listeners).join(', ')}, not ${kind}`);
    this.listeners[kind].add(listener);
    return () => this.listeners[kind].delete(listener);
  }

  /**
   * Sends an action, and sends it again under its id after each reconnection until it has a receipt.
   * Give it the `tick` of the view that it was chosen in, unless it should be played however late.
   */
  act(action: Action): Promise<Receipt> {
    const request = requestFor(action);
    const { id } = request;
    const text = JSON.stringify(request);
    const size = (part: string) => new TextEncoder().encode(part).length;
    if (this.status === 'closed') return Promise.reject(this.lastError ?? new TaktError(0, 'the stream is closed'));
    if (size(text) > LONGEST_MESSAGE) return Promise.reject(new TaktError(413, 'the action is over the limit of 64 KiB'));
    if (id === '' || size(id) > 128) return Promise.reject(new TaktError(400, "an action's id must have 1 to 128 bytes"));
    let waiting = this.unanswered.get(id);
    if (!waiting) {
      let settle!: Pick<Unanswered, 'resolve' | 'reject'>;
      const receipt = new Promise<Receipt>((resolve, reject) => { settle = { resolve, reject }; });
      this.unanswered.set(id, waiting = { text, failures: 0, receipt, ...settle });
      this.link?.send(text);
    }
    return waiting.receipt;
  }

  /** Returns the ms until the view's deadline, even if this machine's clock is wrong. */
  timeLeft(): number | null {
    const deadline = this.view?.deadline ?? null;
    return deadline === null ? null : Math.max(0, deadline - Date.now() - this.serverAhead);
  }

  /** An action that has no receipt yet is rejected, although it may have been played. */
  close(): void {
    this.end(new TaktError(0, 'the stream is closed'));
  }

  private emit<K extends keyof LiveEvents<W>>(kind: K, value: LiveEvents<W>[K]): void {
    for (const listener of [...this.listeners[kind]]) {
      try {
        listener(value);
      } catch (error) {
        setTimeout(() => { throw error; }); // It is reported as uncaught, and the stream goes on.
      }
    }
  }

  private setStatus(status: LiveStatus): void {
    if (this.status === status || this.status === 'closed') return;
    this.status = status;
    this.emit('status', status);
  }

  private end(reason: TaktError): void {
    this.lastError = reason;
    this.link?.close();
    clearTimeout(this.timer);
    this.unanswered.forEach((action) => action.reject(reason));
    this.unanswered.clear();
    this.setStatus('closed');
  }

  private async connect(): Promise<void> {
    this.lastError = undefined;
    let token: string | undefined;
    try {
      token = await textOf(this.token);
    } catch (error) {
      this.emit('error', new TaktError(0, `there is no token: ${String(error)}`));
      return this.reconnect();
    }
    if (this.status === 'closed') return;
    const url = this.transport.url(this.path, { ...this.seen, patches: true, display: this.options.display }).href.replace(/^http/, 'ws');
    let socket;
    try {
      socket = new this.Socket(url, ['takt', 'takt.explain', ...(token ? [`bearer.${token}`] : [])]);
    } catch {
      // The browser's own message would show the token.
      return this.fail(new TaktError(400, 'the stream cannot be opened: the token is malformed, or an https page is using an http server'));
    }
    // A large view on a slow link is a silence too, so each silence doubles the time allowed.
    const heartbeat = (this.options.heartbeat ?? 5000) * 2 ** Math.min(this.silences, 4);
    const link: Link = new Link(socket, heartbeat, {
      open: () => ['ping', ...Array.from(this.unanswered.values(), ({ text }) => text)].forEach((text) => link.send(text)),
      message: (text) => this.take(JSON.parse(text) as Message<W>),
      lost: (wasSilent) => {
        this.silences += wasSilent && this.status !== 'live' ? 1 : 0;
        this.afterLoss();
      },
    });
    this.link = link;
  }

  private fail(error: TaktError): void {
    this.emit('error', error);
    this.end(error);
  }

  // A server that refuses or ends a stream says why in its last message.
  private afterLoss(): void {
    const error = this.lastError;
    if (error && !error.isTemporary && error.status < 500 && !this.renewsToken(error)) return this.fail(error);
    this.reconnect();
  }

  private renewsToken(error: TaktError): boolean {
    if (error.status !== 401 || typeof this.token !== 'function' || this.hasRenewedToken) return false;
    this.hasRenewedToken = true;
    return true;
  }

  private reconnect(): void {
    if (this.status === 'closed') return;
    this.link?.close();
    this.timer = setTimeout(() => void this.connect(), pauseAfter(this.failures));
    this.failures += 1;
    this.setStatus('reconnecting');
  }

  private take(message: Message<W>): void {
    switch (message.type) {
      case 'view':
        return this.show(withoutType(message));
      case 'patch':
        return this.view && this.show(patched(this.view, message.patch));
      case 'events':
        this.seen.since = message.tick;
        return this.emit('events', withoutType(message));
      case 'chat':
        this.seen.chat = message.number;
        return this.emit('chat', withoutType(message));
      case 'receipt':
        this.unanswered.get(message.id)?.resolve(withoutType(message));
        this.unanswered.delete(message.id);
        return;
      case 'pong':
        this.serverAhead = message.time - Date.now();
        return;
      case 'error':
        return this.takeError(new TaktError(message.status, message.error), message.id);
    }
  }

  private show(view: View<W>): void {
    this.view = view;
    this.seen.since = view.tick;
    this.failures = this.silences = 0;
    this.lastError = undefined;
    this.hasRenewedToken = false;
    this.setStatus('live');
    this.emit('view', view);
  }

  private takeError(error: TaktError, id?: string): void {
    const action = this.unanswered.get(id ?? '');
    if (id === undefined) {
      this.lastError = error;
      if (error.status >= 500) this.emit('error', error);
      if (error.isTemporary) this.reconnect();
    } else if (action && error.isTemporary) {
      setTimeout(() => this.unanswered.has(id) && this.link?.send(action.text), pauseAfter(action.failures));
      action.failures += 1;
      this.emit('error', error);
    } else if (action && !action.hasRenewedToken && this.renewsToken(error)) {
      action.hasRenewedToken = true;
      this.reconnect();
    } else {
      action?.reject(error);
      this.unanswered.delete(id);
    }
  }
}
