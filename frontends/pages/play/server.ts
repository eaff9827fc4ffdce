import { Client, TaktError } from 'takt-client';

/** Returns a client of the server that this page came from, under whatever path a proxy gave it. */
export function client(token?: string): Client {
  return new Client(new URL('.', location.href).href, { token, patience: 3000 });
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…。！？]["'”’]?$/.test(text) || text === '' ? '' : '.');
}

export function inPlainWords(error: unknown): string {
  if (!(error instanceof TaktError)) return sentence(error instanceof Error ? error.message : 'something went wrong');
  if (error.status === 404) return 'This match does not exist. It may have been deleted or declined, or the link may be cut short.';
  if (/not one of this match|token is malformed/.test(error.message)) {
    return 'This link is not good for a seat. It may be cut short, or have been replaced. Ask for it again.';
  }
  if ([0, 502, 503, 504].includes(error.status)) return 'The server cannot be reached just now. Please try again in a moment.';
  return sentence(error.message);
}
