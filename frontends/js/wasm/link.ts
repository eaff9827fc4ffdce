import type { Peer } from './session.js';
import { TaktError } from './types.js';

export interface LinkOptions {
  /** Called when a message has come. A hidden tab's timers are slowed, but this is not. */
  onMessage?: () => void;
  /** For a Node.js that has no WebSocket of its own. */
  WebSocket?: new (url: string) => unknown;
}

/** A room of `takt serve --relay`. A connection that is lost is made again. */
export class Link {
  private socket: WebSocket;
  private inbox: Uint8Array[] = [];
  private isClosed = false;

  /** `server` is the server's address, such as "https://games.example.org". */
  constructor(private readonly server: string, private readonly room: string, private readonly options: LinkOptions = {}) {
    if (typeof room !== 'string' || !/^[\w-]{1,64}$/.test(room)) throw new TaktError('a room has a name of 1 to 64 ASCII letters, digits, "-" and "_"');
    if (!options.WebSocket && typeof WebSocket === 'undefined') throw new TaktError('this Node.js has no WebSocket: give that of the package ws as an option');
    this.socket = this.connect();
  }

  get isOpen(): boolean {
    return this.socket.readyState === 1;
  }

  /** Passes on all that has come. Returns why messages were refused, such as another version. */
  deliverTo(peer: Peer): string[] {
    return this.inbox.splice(0).flatMap((message) => {
      try {
        peer.receive(message);
        return [];
      } catch (error) {
        if (error instanceof TaktError) return [error.message];
        throw error;
      }
    });
  }

  /** A later message holds all that an earlier one did, so none is queued behind a slow connection. */
  sendFrom(peer: Peer): void {
    if (this.isOpen && this.socket.bufferedAmount < 65536) peer.messages().forEach((message) => this.socket.send(message));
  }

  close(): void {
    this.isClosed = true;
    this.socket.close();
  }

  private connect(): WebSocket {
    const url = `${this.server.replace(/^http/, 'ws').replace(/\/$/, '')}/v1/relay/${this.room}`;
    const socket = new (this.options.WebSocket ?? WebSocket)(url) as WebSocket;
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => {
      if (!(data instanceof ArrayBuffer)) return;
      if (this.inbox.push(new Uint8Array(data)) > 4096) this.inbox.shift();
      this.options.onMessage?.();
    };
    socket.onerror = () => undefined;
    socket.onclose = () => this.isClosed || setTimeout(() => this.isClosed || (this.socket = this.connect()), 500);
    return socket;
  }
}
