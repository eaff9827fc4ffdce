export { Client } from './client.js';
export { TaktError } from './errors.js';
export type { LiveEvents, LiveMatch, LiveOptions, LiveStatus } from './live.js';
export type { Match } from './match.js';
export type { ClientOptions, Socket, SocketClass, Token } from './transport.js';
export * from './types.js';
