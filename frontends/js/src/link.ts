import type { Socket } from './transport.js';

/**
 * One WebSocket, from its opening to its loss. A link that drops packets gives no sign of it, so
 * after `heartbeat` ms of silence this sends a ping, and after as much again it gives up.
 */
export class Link {
  private timer?: ReturnType<typeof setTimeout>;
  private isOpen = false;
  private isClosed = false;

  constructor(
    private readonly socket: Socket,
    private readonly heartbeat: number,
    private readonly listener: { open(): void; message(text: string): void; lost(wasSilent: boolean): void },
  ) {
    socket.addEventListener('open', () => {
      this.isOpen = true;
      if (!this.isClosed) listener.open();
    });
    socket.addEventListener('message', ({ data }) => {
      if (this.isClosed) return;
      this.listen();
      listener.message(String(data));
    });
    socket.addEventListener('close', () => this.lose(false));
    socket.addEventListener('error', () => this.lose(false));
    this.listen();
  }

  /** Does nothing unless the socket is open. */
  send(text: string): void {
    if (this.isOpen && !this.isClosed) this.socket.send(text);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.socket.close();
  }

  private listen(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.send('ping');
      this.timer = setTimeout(() => this.lose(true), this.heartbeat);
    }, this.heartbeat);
  }

  // The loss is reported at once, because closing a dead socket can take minutes.
  private lose(wasSilent: boolean): void {
    if (this.isClosed) return;
    this.close();
    this.listener.lost(wasSilent);
  }
}
