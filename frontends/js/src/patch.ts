import type { Json } from './types.js';

export interface PatchOperation {
  op: 'add' | 'remove' | 'replace';
  path: string;
  value?: Json;
}

type Container = Record<string, unknown>;

/**
 * Applies a JSON Patch of the server's. `document` is not changed, and shares with the result every
 * part that the patch leaves alone, so a user interface can skip those by comparing with `===`.
 */
export function patched<T>(document: T, operations: PatchOperation[]): T {
  const copies = new Set<unknown>();
  const own = (part: unknown): Container => {
    const copy = copies.has(part) ? part
      : Array.isArray(part) ? [...(part as unknown[])] : { ...(part as Container) };
    copies.add(copy);
    return copy as Container;
  };
  // An assignment would not make a key of "__proto__".
  const put = (parent: Container, key: string, value: unknown): void => {
    Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
  };

  const root = own(document);
  for (const { op, path, value } of operations) {
    const keys = path.split('/').slice(1).map((key) => key.replace(/~1/g, '/').replace(/~0/g, '~'));
    const last = keys.pop() ?? '';
    let parent = root;
    for (const key of keys) {
      const child = own(parent[key]);
      put(parent, key, child);
      parent = child;
    }
    if (Array.isArray(parent)) {
      parent.splice(Number(last), op === 'add' ? 0 : 1, ...(op === 'remove' ? [] : [value]));
    } else if (op === 'remove') {
      delete parent[last];
    } else {
      put(parent, last, value);
    }
  }
  return root as T;
}
