import { idOf, parse } from './calls.js';
import type { Calls } from './calls.js';
import { TaktError } from './types.js';
import type { Report } from './types.js';

const states = ['predicted', 'confirmed', 'withdrawn'] as const;

/** Holds memory inside the engine. The garbage collector frees it in time, and `free` at once. */
export abstract class Handle {
  /** @internal */
  constructor(/** @internal */ readonly c: Calls, private number: number, private readonly alsoFree?: () => void) {
    c.unfreed.register(this, Handle.freeing(c, number, alsoFree), this);
  }

  private static freeing(c: Calls, number: number, alsoFree?: () => void) {
    return () => {
      c.call('free', number);
      alsoFree?.();
    };
  }

  free(): void {
    if (this.number !== 0) Handle.freeing(this.c, this.release(), this.alsoFree)();
  }

  /** @internal */
  get handle(): number {
    if (this.number === 0) throw new TaktError('this has been freed, or has become a match, a session or a spectator');
    return this.number;
  }

  /** @internal Gives the handle away. */
  release(): number {
    const number = this.handle;
    this.c.unfreed.unregister(this);
    this.number = 0;
    return number;
  }

  /** @internal */
  report(): Report {
    const { c, handle } = this;
    const outcomes = (name: string) =>
      c.list(name, handle, 40, (at) => ({
        actor: idOf(c.u64(at)), accepted: c.u32(at + 8) !== 0, code: c.text(at + 16), reason: c.text(at + 20),
        rule: c.text(at + 24), source: c.text(at + 28), result: parse(c.text(at + 32)), detail: c.text(at + 36),
      }));
    const events = c.list('events', handle, 40, (at) => ({
      actor: idOf(c.u64(at)), tick: c.i64(at + 8), id: c.i64(at + 16), state: states[c.u32(at + 24) as 0 | 1 | 2],
      isNew: c.u32(at + 28) !== 0, type: c.text(at + 32), fields: parse(c.text(at + 36)),
    }));
    return { receipts: outcomes('receipts'), rejections: outcomes('rejections'), failures: outcomes('failures'), events };
  }
}
