/** A request or a stream has failed. An action that the rules reject gets a receipt instead. */
export class TaktError extends Error {
  /** `status` is the HTTP status, or 0 if the server gave none. */
  constructor(readonly status: number, message: string) {
    super(message);
    this.name = 'TaktError';
  }

  /** Whether the same request may succeed later. */
  get isTemporary(): boolean {
    return [0, 429, 502, 503, 504, 507].includes(this.status);
  }
}
