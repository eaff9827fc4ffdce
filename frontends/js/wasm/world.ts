import { NO_ENTITY, RESULT, hashText, idOf } from './calls.js';
import { Handle } from './handle.js';
import { TaktError } from './types.js';
import type { Entity, Json } from './types.js';

type Read = (memory: DataView, at: number) => number;

const readers: Record<string, Read | undefined> = {
  bool: (memory, at) => memory.getUint8(at),
  i8: (memory, at) => memory.getInt8(at),
  u8: (memory, at) => memory.getUint8(at),
  i16: (memory, at) => memory.getInt16(at, true),
  u16: (memory, at) => memory.getUint16(at, true),
  i32: (memory, at) => memory.getInt32(at, true),
  u32: (memory, at) => memory.getUint32(at, true),
  i64: (memory, at) => memory.getInt32(at + 4, true) * 2 ** 32 + memory.getUint32(at, true),
  u64: (memory, at) => memory.getUint32(at + 4, true) * 2 ** 32 + memory.getUint32(at, true),
  f32: (memory, at) => memory.getFloat32(at, true),
  f64: (memory, at) => memory.getFloat64(at, true),
  fixed: (memory, at) => memory.getInt32(at + 4, true) + memory.getUint32(at, true) / 2 ** 32,
};

function readerFor(type: string): Read | undefined {
  const places = /^decimal<(\d+)>$/.exec(type)?.[1];
  if (places === undefined) return readers[type];
  return (memory, at) => Number((memory.getBigInt64(at + 8, true) << 64n) | memory.getBigUint64(at, true)) / 10 ** Number(places);
}

/** The present world of a simulation, a match, a session or a spectator, or of a `Snapshot`. */
export class World {
  /** @internal */
  constructor(private readonly owner: Pick<Handle, 'c' | 'handle'>) {}

  get tick(): number {
    const { c, handle } = this.owner;
    return c.i64(c.call('clock', handle, RESULT, null));
  }

  get hash(): string {
    const { c, handle } = this.owner;
    return hashText(c.u64(c.call('clock', handle, null, RESULT)));
  }

  /** Returns the id of a living entity, or null. */
  find(entity: Entity): Entity | null {
    const { c, handle } = this.owner;
    return idOf(c.u64(c.call('find', handle, entity, RESULT)));
  }

  nameOf(entity: Entity): string {
    const { c, handle } = this.owner;
    return c.text(c.call('name', handle, this.bitsOf(entity), RESULT));
  }

  /** Both return null if there is no such row. */
  get<Row = Json>(entity: Entity, component: string): Row | null {
    return this.owner.c.json<Row | null>('get', this.owner.handle, this.bitsOf(entity), component);
  }

  resource<Row = Json>(type: string): Row | null {
    return this.owner.c.json<Row | null>('get', this.owner.handle, NO_ENTITY, type);
  }

  /** Returns one field of all rows, such as "Purse.coins", as the nearest doubles. */
  column(path: string): Float64Array {
    const { c, handle } = this.owner;
    const at = c.call('read_column', handle, path, RESULT);
    const [read, first, stride, memory] = [readerFor(c.text(at + 16)), c.u32(at + 8), c.u32(at + 12), c.memory];
    if (!read) throw new TaktError(`${path} holds entities and not numbers: use get`);
    return new Float64Array(c.u32(at)).map((_, row) => read(memory, first + row * stride));
  }

  /** Returns the entities of the rows of that `column`. */
  entities(path: string): Entity[] {
    const { c, handle } = this.owner;
    const at = c.call('read_column', handle, path, RESULT);
    return Array.from({ length: c.u32(at) }, (_, row) => idOf(c.u64(c.u32(at + 4) + 8 * row)) as Entity);
  }

  metrics(): Record<string, Json> {
    return this.owner.c.json('metrics', this.owner.handle);
  }

  /** Returns the whole world, as `takt inspect` prints it. */
  dump(): Json {
    return this.owner.c.json('dump', this.owner.handle);
  }

  snapshot(): Snapshot {
    const { c, handle } = this.owner;
    return new Snapshot(c, c.u32(c.call('world', handle, RESULT)));
  }

  /** @internal */
  bitsOf(entity: Entity | null): bigint {
    if (entity === null) return NO_ENTITY;
    if (typeof entity !== 'string') throw new TaktError('an entity is a name or an id, as a string');
    const { c, handle } = this.owner;
    const bits = c.u64(c.call('find', handle, entity, RESULT));
    if (idOf(bits) === null) throw new TaktError(`there is no entity ${JSON.stringify(entity)}`);
    return bits;
  }
}

/** Keeps a world that never changes. */
export class Snapshot extends Handle {
  readonly world = new World(this);
}
