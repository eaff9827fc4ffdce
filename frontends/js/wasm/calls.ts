// Calls the functions of takt.h, and reads what they give. All offsets are those of wasm32.

import { TaktError } from './types.js';
import type { Entity, Json } from './types.js';

export interface Exports {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  addFunction(callback: (...given: never[]) => number, signature: string): number;
  removeFunction(address: number): void;
  [name: `_takt_${string}`]: (...given: (number | bigint)[]) => number;
}

/** Stands for the address of a result. A second result is `SECOND` bytes after the first. */
export const RESULT = Symbol();
export const SECOND = 8;
export const NO_ENTITY = 0xffffffffn;

/** Bytes are passed as their address and their size. */
export type Argument = number | bigint | string | Uint8Array | null | typeof RESULT;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function isInexact(number: string): boolean {
  if (number.length < 16 || /[e"]/i.test(number)) return false;
  return number.includes('.') ? String(Number(number)) !== number.replace(/\.?0+$/, '') : !Number.isSafeInteger(Number(number));
}

export function parse<T = Json>(json: string): T {
  const exact = /[\d.]{16}/.test(json) ? json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi, (token) => (isInexact(token) ? `"${token}"` : token)) : json;
  return JSON.parse(exact) as T;
}

export function stringify(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? String(part) : part));
}

export function idOf(bits: bigint): Entity | null {
  const [index, generation] = [BigInt.asUintN(32, bits), BigInt.asUintN(32, bits >> 32n)];
  return index === NO_ENTITY ? null : generation === 0n ? `#${index}` : `#${index}.${generation}`;
}

export const hashText = (hash: bigint) => hash.toString(16).padStart(16, '0');

export class Calls {
  /** Frees the handles of objects that were not freed by hand. */
  readonly unfreed = new FinalizationRegistry<() => void>((free) => free());

  /** What a callback threw during the present call. */
  thrown?: { error: unknown };

  private depth = 0;
  private readonly results: number;
  private view = new DataView(new ArrayBuffer(0));

  constructor(readonly exports: Exports) {
    this.results = exports._malloc(128) >>> 0;
  }

  /** The buffer is replaced whenever the memory grows. */
  get memory(): DataView {
    if (this.view.buffer !== this.exports.HEAPU8.buffer) this.view = new DataView(this.exports.HEAPU8.buffer);
    return this.view;
  }

  /** Returns the address of the results. Throws `TaktError` if the function fails. */
  call(name: string, ...given: Argument[]): number {
    const copies: number[] = [];
    const copy = (bytes: Uint8Array) => {
      const address = this.exports._malloc(bytes.length + 1) >>> 0;
      if (address === 0) throw new TaktError('out of memory');
      copies.push(address);
      this.exports.HEAPU8.set(bytes, address);
      this.exports.HEAPU8[address + bytes.length] = 0;
      return address;
    };
    ++this.depth;
    try {
      let results = 0;
      const raw = given.flatMap((each): (number | bigint)[] => {
        if (each === RESULT) return [this.results + SECOND * results++];
        if (typeof each === 'string' && each.includes('\0')) throw new TaktError('a name cannot hold U+0000');
        if (typeof each === 'string') return [copy(encoder.encode(each))];
        if (each instanceof Uint8Array) return [copy(each), each.length];
        if (each === null) return [0];
        if (typeof each === 'bigint' || (Number.isInteger(each) && each >= 0)) return [each];
        throw new TaktError(`${name} cannot take ${String(each)}: give text as a string, bytes as a Uint8Array, and a player as a number`);
      });
      const status = this.raw(name, ...raw);
      const { thrown } = this;
      if (thrown && this.depth === 1) {
        this.thrown = undefined;
        throw thrown.error;
      }
      if (status !== 0) throw new TaktError(this.textFrom(this.raw('error')));
      return this.results;
    } finally {
      --this.depth;
      copies.forEach((address) => this.exports._free(address));
    }
  }

  raw(name: string, ...given: (number | bigint)[]): number {
    return (this.exports[`_takt_${name}`] as Exports['_takt_'])(...given) >>> 0;
  }

  u32 = (at: number) => this.memory.getUint32(at, true);
  u64 = (at: number) => this.memory.getBigUint64(at, true);
  i64 = (at: number) => Number(this.memory.getBigInt64(at, true));
  f64 = (at: number) => this.memory.getFloat64(at, true);
  text = (at: number) => this.textFrom(this.u32(at));
  bytes = (at: number) => this.exports.HEAPU8.slice(this.u32(at), this.u32(at) + this.u32(at + 4));

  textFrom(start: number): string {
    return decoder.decode(this.exports.HEAPU8.subarray(start, this.exports.HEAPU8.indexOf(0, start)));
  }

  /** Calls a function whose last argument is for JSON. */
  json<T = Json>(name: string, ...given: Argument[]): T {
    return parse<T>(this.text(this.call(name, ...given, RESULT)));
  }

  /** Calls a function that gives an array of structs of `size` bytes. */
  list<T>(name: string, handle: number, size: number, read: (at: number) => T): T[] {
    const at = this.call(name, handle, RESULT, RESULT);
    return Array.from({ length: this.u32(at + SECOND) }, (_, i) => read(this.u32(at) + i * size));
  }
}
